"""Typed settings: the contents of params.yaml. docs/parameters.md explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from ruamel.yaml import YAML, YAMLError

from rbass.errors import InputError, describe
from rbass.storage.files import read_lines

Share = Annotated[float, Field(ge=0, le=1)]
OpenShare = Annotated[float, Field(gt=0, lt=1)]
Quantity = Annotated[str, Field(pattern=r"^[1-9]\d*[MG]i$")]
Precision = Literal["auto", "bf16", "fp32"]
InferencePrecision = Literal[Precision, "int8"]
Updater = Literal["concatenation", "gated", "hierarchical"]
LABEL_KINDS = ("lexical", "semantic")
DEFAULT_GATE_THRESHOLD = 0.5
DEFAULT_MEMORY_SIZE = 4096
WHISPER_MOST_TOKENS = 446
# With a tail joined to it, a block still fits Whisper's 30 seconds.
_WHISPER_MOST_SECONDS = 27
_BACKBONE_SECTIONS = ({"features", "conformer", "asr"}, {"pretrained"}, {"features", "pretrained"})
_OPTIONAL_SYSTEMS = (
    r"^((oracle|gate|scout)_(lexical|semantic|gain)|stopper|first_block|selected|fnet)$"
)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class CorpusParams(Section):
    path: Annotated[str, Field(min_length=1)] | None = None
    train: PositiveInt | None = None
    val: PositiveInt | None = None
    test: PositiveInt | None = None
    recogniser: Annotated[str, Field(min_length=1)] | None = None
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] | None = None
    align: bool = True
    run_commands: bool = False

    @model_validator(mode="after")
    def _demo_has_sizes(self) -> Self:
        if self.path is None and None in (self.train, self.val, self.test):
            raise ValueError("give a path, or train, val and test sizes for the demo corpus")
        return self


class BlockParams(Section):
    seconds: Annotated[float, Field(ge=1, le=120)] = 10.0
    words: PositiveInt = 28


class FeatureParams(Section):
    kind: Literal["kaldi", "whisper"] = "kaldi"
    mel_bins: Annotated[int, Field(ge=8, le=128)] = 40
    pitch: bool = False

    @model_validator(mode="after")
    def _kind_allows(self) -> Self:
        if self.kind == "whisper" and self.pitch:
            raise ValueError("Whisper's features have no pitch")
        if self.kind == "kaldi" and self.mel_bins > 126:
            raise ValueError("Kaldi's filterbank has at most 126 mel_bins")
        return self


class ConformerParams(Section):
    width: PositiveInt = 512
    encoder_layers: PositiveInt = 12
    encoder_heads: PositiveInt = 8
    decoder_layers: PositiveInt = 6
    decoder_heads: PositiveInt = 4
    feed_forward: PositiveInt = 2048
    kernel: PositiveInt = 31
    dropout: Share = 0.2
    spec_augment: bool = True
    vocabulary: PositiveInt = 1000

    @model_validator(mode="after")
    def _shapes_fit(self) -> Self:
        if self.width % 2 or self.width % self.encoder_heads or self.width % self.decoder_heads:
            raise ValueError("width must be even, and divisible by both numbers of heads")
        if self.kernel % 2 == 0:
            raise ValueError("kernel must be odd")
        return self


class PretrainedParams(Section):
    name: str = "facebook/bart-base"
    dropout: Share = 0.1


class TrainingParams(Section):
    steps: PositiveInt = 1000
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 1e-3
    warmup_share: Share = 0.1
    weight_decay: NonNegativeFloat = 0.01
    validate_every: PositiveInt = 200


class SequenceTrainingParams(TrainingParams):
    label_smoothing: Share = 0.1
    validation_size: PositiveInt = 200


class AsrParams(SequenceTrainingParams):
    ctc_weight: Share = 0.3
    max_seconds: PositiveFloat = 30.0
    checkpoint: Annotated[str, Field(min_length=1)] | None = None


class SummaryTrainingParams(SequenceTrainingParams):
    schedule: Literal["sampled", "every_block"] = "sampled"
    last_block_share: Share = 0.5


class BassParams(SummaryTrainingParams):
    freeze_encoder: bool = False
    memory_size: Annotated[int, Field(ge=16)] = DEFAULT_MEMORY_SIZE
    updater: Updater = "concatenation"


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


class GateParams(TrainingParams):
    train_recordings: PositiveInt | None = None
    width: PositiveInt = 128
    heads: PositiveInt = 4
    dropout: Share = 0.0
    exploration: Share = 0.1
    draft_tokens: PositiveInt = 60
    validation_size: PositiveInt = 200

    @model_validator(mode="after")
    def _heads_fit(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be divisible by heads")
        return self


class ScoutParams(TrainingParams):
    width: PositiveInt = 64
    layers: PositiveInt = 2
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    opening_bonus: float = 0.0
    validation_size: PositiveInt = 200


class SelectParams(Section):
    drop_pct: Annotated[float, Field(ge=0, lt=100)] | None = None
    rouge_l_budget: NonNegativeFloat | None = None

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if (self.drop_pct is None) == (self.rouge_l_budget is None):
            raise ValueError("give either drop_pct or rouge_l_budget")
        return self


class SearchParams(Section):
    beam: PositiveInt = 4
    length_bonus: float = 0.1
    max_tokens: Annotated[int, Field(ge=1, le=1000)] = 200
    no_repeat_ngram: NonNegativeInt = 0
    own_vote: Share = 0.1


class DecodeParams(Section):
    split: Literal["val", "test"] = "test"
    batch_size: PositiveInt = 64
    thresholds: list[OpenShare] = [0.3, 0.5, 0.7]
    precision: InferencePrecision | None = None
    systems: list[Annotated[str, Field(pattern=_OPTIONAL_SYSTEMS)]] | None = None

    @field_validator("thresholds")
    @classmethod
    def _with_default(cls, thresholds: list[float]) -> list[float]:
        return sorted({*thresholds, DEFAULT_GATE_THRESHOLD})


class EvaluateParams(Section):
    stem: bool = False
    bert_model: str | None = "roberta-large"
    bert_layer: PositiveInt | None = None
    unieval_model: Annotated[str, Field(min_length=1)] | None = None
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 2000


class TrackingParams(Section):
    experiment: Annotated[str, Field(pattern=r"^\w[\w. -]*$")] = "rbass"


class ResourceParams(Section):
    gpus: NonNegativeInt | None = None
    cpus: PositiveInt | None = None
    memory: Quantity | None = None
    shared_memory: Quantity | None = None


class ClusterParams(Section):
    namespace: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$")] = "rbass"
    store: Annotated[str, Field(pattern=r"^s3://[\w.-]+(/[\w./-]*)?$")] = "s3://rbass/store"
    registry: Annotated[str, Field(pattern=r"^[\w.:/-]+$")] = "localhost/rbass"
    mlflow_url: Annotated[str, Field(pattern=r"^https?://[^@\s]+$")] = "http://127.0.0.1:5000"
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    gpus: NonNegativeInt | None = None
    gpu_type: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")] = "nvidia.com/gpu"
    resources: dict[str, ResourceParams] = {}


class Params(Section):
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    precision: Precision
    part_size: PositiveInt
    corpus: CorpusParams
    blocks: BlockParams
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
    tracking: TrackingParams = TrackingParams()
    cluster: ClusterParams = ClusterParams()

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


def read_yaml(path: Path) -> Any:
    try:
        # YAML 1.2, as DVC reads it: PyYAML would take 1e-4 for a string.
        return YAML(typ="safe", pure=True).load("\n".join(read_lines(path)))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else path
        cause = " ".join(str(getattr(error, "problem", error)).split())
        raise InputError(f"{place}: {cause}") from None
    except (ValueError, KeyError, OverflowError, AssertionError, RecursionError) as error:
        # ruamel passes these on from dates, tags, escapes, versions and deep nesting.
        raise InputError(f"{path}: not valid YAML ({error})") from None


def parse_as[S: BaseModel](kind: type[S], settings: Any, source: str | Path) -> S:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{source}: {describe(error, 'unknown parameter')}") from None


def parse_params(settings: Any, source: str | Path) -> Params:
    return parse_as(Params, settings, source)


def load_params(path: Path) -> Params:
    return parse_params(read_yaml(path), path)
