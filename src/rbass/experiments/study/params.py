"""Typed settings of a study: the contents of its params.yaml. docs/study.md explains each."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from rbass.params import Section, Share, TrainingParams
from rbass.workflow.pipeline import Pipeline

Name = Annotated[str, Field(min_length=1)]
LEAST_TRAINING_WORDS = 1000
_ENCODERS = {"en": "FacebookAI/roberta-large"}
_MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"


class StudyCorpusParams(Section):
    path: Name
    train_share: Annotated[float, Field(ge=0, lt=1)] = 0.0
    include: list[str] = Field(default_factory=list)


class DocumentParams(Section):
    limit: PositiveInt | None = None
    sentences: PositiveInt = 90


class RecognitionParams(Section):
    model: Name = "openai/whisper-small"
    voice: Annotated[str, Field(pattern=r"^[\w+-]+$")] | None = None


class TextParams(Section):
    extra: list[Name] = Field(default_factory=list)
    extra_words: PositiveInt | None = None
    validation_words: Annotated[int, Field(ge=100)] = 6000


class PunctuatorParams(TrainingParams):
    encoder: Name | None = None
    start_from: Name | None = None
    layers: PositiveInt = 16
    frozen_layers: NonNegativeInt = 4
    word_noise: Annotated[float, Field(ge=0, le=0.5)] = 0.08
    steps: PositiveInt = 700
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 5e-5
    validate_every: PositiveInt = 175

    def encoder_for(self, language: str) -> str:
        return self.encoder or _ENCODERS.get(language, _MULTILINGUAL_ENCODER)


class PunctuationParams(Section):
    bundle: Name | None = None
    pause_weight: NonNegativeFloat = 1.0


class SimilarityParams(Section):
    vectors: Name | None = None
    encoder: Name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class TextRankParams(Section):
    sentences: PositiveInt = 11
    ratio: Annotated[Share, Field(gt=0)] | None = None


class SummaryParams(Section):
    textrank: TextRankParams = TextRankParams()
    bundles: dict[Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")], Name] = Field(
        default_factory=dict
    )


class RougeParams(Section):
    stem: bool = False
    references: Literal["human", "MT-MP"] = "human"
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 2000


class StudyParams(Pipeline):
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
    corpus: StudyCorpusParams
    documents: DocumentParams
    recognition: RecognitionParams
    text: TextParams | None = None
    punctuator: PunctuatorParams | None = None
    punctuation: PunctuationParams
    similarity: SimilarityParams
    summaries: SummaryParams
    rouge: RougeParams

    @model_validator(mode="after")
    def _has_punctuator(self) -> Self:
        missing = [name for name in ("text", "punctuator") if not getattr(self, name)]
        if missing and not self.punctuation.bundle:
            raise ValueError(
                f"{' and '.join(missing)}: missing; needed to train a punctuator, unless "
                "punctuation.bundle names one"
            )
        return self
