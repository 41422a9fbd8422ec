"""The summarizer pipeline's params.yaml. docs/parameters.md explains each setting."""

import re
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator, model_validator

from rbass.bass.policies import POLICIES, TRAINED
from rbass.params import (
    DEFAULT_MEMORY_SIZE,
    DEFAULT_THRESHOLD,
    AsrParams,
    BlockParams,
    ConformerParams,
    CorpusParams,
    EvaluateParams,
    FeatureParams,
    GateParams,
    InferencePrecision,
    OpenShare,
    PretrainedParams,
    SearchParams,
    Section,
    SequenceTrainingParams,
    SummaryTrainingParams,
    TrainingParams,
    Updater,
)
from rbass.workflow.pipeline import Pipeline

LabelKind = Literal["lexical", "semantic", "gain", "span"]
Percent = Annotated[float, Field(ge=0, lt=100)]
WHISPER_MOST_TOKENS = 446
# With a tail joined to it, a block still fits Whisper's 30 seconds.
_WHISPER_MOST_SECONDS = 27
_BACKBONE_SECTIONS = ({"features", "conformer", "asr"}, {"pretrained"}, {"features", "pretrained"})
_OPTIONAL_SYSTEMS = (
    r"(oracle|gate|scout)_(lexical|semantic|gain|span)|stopper|first_block|selected|fnet"
)


class QueryParams(Section):
    general: Annotated[str, Field(min_length=1)] = "Summarize the whole meeting."


class BassParams(SummaryTrainingParams):
    freeze_encoder: bool = False
    memory_size: Annotated[int, Field(ge=16)] = DEFAULT_MEMORY_SIZE
    updater: Updater = "concatenation"
    scout: LabelKind | None = None
    drop_pct: Percent = 86.0


class RetrievalParams(SummaryTrainingParams):
    shown: PositiveInt = 3
    stopper_recordings: PositiveInt = 5000


class LexicalParams(Section):
    threshold: float = 0.0
    drop_share: OpenShare | None = None


class SemanticParams(LexicalParams):
    threshold: float = 0.4
    model: str = "sentence-transformers/all-MiniLM-L6-v2"


class LabelParams(Section):
    train_recordings: PositiveInt | None = None
    lexical: LexicalParams = LexicalParams()
    semantic: SemanticParams = SemanticParams()
    gain: LexicalParams | None = None
    span: LexicalParams | None = None

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in get_args(LabelKind) if getattr(self, kind)]


class ScoutParams(TrainingParams):
    labels: list[LabelKind] | None = None
    width: PositiveInt = 64
    layers: PositiveInt = 2
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    opening_bonus: float = 0.0
    validation_size: PositiveInt = 200


class SelectParams(Section):
    drop_pct: Percent | None = None
    rouge_l_budget: NonNegativeFloat | None = None
    validation_size: PositiveInt | None = None

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if (self.drop_pct is None) == (self.rouge_l_budget is None):
            raise ValueError("give either drop_pct or rouge_l_budget")
        return self


class DecodeParams(Section):
    split: Literal["val", "test"] = "test"
    batch_size: PositiveInt = 64
    thresholds: list[OpenShare] = Field([0.3, 0.5, 0.7])
    precision: InferencePrecision | None = None
    systems: list[str] | None = None

    @field_validator("thresholds")
    @classmethod
    def _with_default(cls, thresholds: list[float]) -> list[float]:
        return sorted({*thresholds, DEFAULT_THRESHOLD})

    @model_validator(mode="after")
    def _known_systems(self) -> Self:
        for name in self.systems or ():
            if not (re.fullmatch(_OPTIONAL_SYSTEMS, name) or name in self.untrained_policies):
                raise ValueError(f"systems: no system {name!r}")
        return self

    @property
    def untrained_policies(self) -> list[str]:
        """Those that no stage trains. They run only if they are listed."""
        return [n for n in self.systems or () if n in POLICIES.keys() - TRAINED]

    def wants(self, system: str) -> bool:
        return self.systems is None or system in self.systems


class Params(Pipeline):
    part_size: PositiveInt
    corpus: CorpusParams
    blocks: BlockParams
    queries: QueryParams | None = None
    features: FeatureParams | None = None
    conformer: ConformerParams | None = None
    asr: AsrParams | None = None
    pretrained: PretrainedParams | None = None
    bass: BassParams
    labels: LabelParams
    adapt: SummaryTrainingParams | None = None
    retrieval: RetrievalParams | None = None
    fnet: SequenceTrainingParams | None = None
    gate: GateParams | None = None
    scout: ScoutParams | None = None
    select: SelectParams | None = None
    search: SearchParams
    decode: DecodeParams
    evaluate: EvaluateParams

    @property
    def scout_kinds(self) -> list[str]:
        """The labels on each of which a scout is trained."""
        wanted = (self.scout.labels or self.labels.kinds) if self.scout else []
        return [kind for kind in self.labels.kinds if kind in wanted]

    @model_validator(mode="after")
    def _queries_fit(self) -> Self:
        if self.queries and (self.features or self.retrieval):
            raise ValueError("`queries` need a model of transcripts, without `retrieval`")
        if not self.queries and (self.labels.span or self.bass.scout):
            raise ValueError("labels.span and bass.scout need a `queries` section")
        if self.scout and (missing := set(self.scout.labels or ()) - set(self.labels.kinds)):
            raise ValueError(f"scout.labels: `labels` has no section {min(missing)!r}")
        if self.bass.scout == "gain":
            raise ValueError("bass.scout: gain labels are made with this model, so they come after")
        if self.bass.scout not in (None, *self.scout_kinds):
            raise ValueError(f"bass.scout: no scout is trained on {self.bass.scout} labels")
        return self

    @model_validator(mode="after")
    def _sections_fit(self) -> Self:
        given = {name for name in set().union(*_BACKBONE_SECTIONS) if getattr(self, name)}
        if given not in _BACKBONE_SECTIONS:
            raise ValueError(
                "give either `features`, `conformer` and `asr` (audio), `pretrained` "
                "(transcripts), or `features` and `pretrained` (Whisper)"
            )
        if self.features and self.pretrained:
            if self.features.kind != "whisper":
                raise ValueError("with `pretrained`, features.kind must be whisper")
            if self.blocks.seconds > _WHISPER_MOST_SECONDS:
                raise ValueError(f"Whisper takes blocks.seconds up to {_WHISPER_MOST_SECONDS}")
            if (
                max(self.search.max_tokens, self.gate.draft_tokens if self.gate else 0)
                > WHISPER_MOST_TOKENS
            ):
                raise ValueError(f"Whisper writes at most {WHISPER_MOST_TOKENS} tokens")
        if (self.fnet or self.bass.updater == "hierarchical") and not self.conformer:
            raise ValueError("`fnet` and the hierarchical updater need the conformer")
        if self.retrieval and self.features:
            raise ValueError("`retrieval` compares words, so it needs a model of transcripts")
        if self.select and not (self.scout or self.retrieval):
            raise ValueError(
                "`select` sets a policy's threshold, so it needs a `scout` section, or `retrieval`"
            )
        return self
