"""The sections of params.yaml that several packages take. docs/parameters.md explains each."""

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
    model_validator,
)

from rbass.errors import InputError, describe

Share = Annotated[float, Field(ge=0, le=1)]
OpenShare = Annotated[float, Field(gt=0, lt=1)]
Quantity = Annotated[str, Field(pattern=r"^[1-9]\d*[MG]i$")]
ObjectName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9.-]*$")]
Label = Annotated[str, Field(pattern=r"^[\w./-]+$")]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]
Precision = Literal["auto", "bf16", "fp32"]
InferencePrecision = Literal[Precision, "int8"]
Updater = Literal["concatenation", "gated", "hierarchical"]
DEFAULT_THRESHOLD = 0.5
DEFAULT_MEMORY_SIZE = 4096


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
    include: list[str] = []

    @model_validator(mode="after")
    def _demo_has_sizes(self) -> Self:
        if self.path is None and None in (self.train, self.val, self.test):
            raise ValueError("give a path, or train, val and test sizes for the demo corpus")
        return self


class BlockParams(Section):
    seconds: Annotated[float, Field(ge=1, le=120)] = 10.0
    words: PositiveInt = 28
    speakers: bool = False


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


class SearchParams(Section):
    beam: PositiveInt = 4
    length_bonus: float = 0.1
    max_tokens: Annotated[int, Field(ge=1, le=1000)] = 200
    min_tokens: NonNegativeInt = 0
    no_repeat_ngram: NonNegativeInt = 0
    own_vote: Share = 0.1


class EvaluateParams(Section):
    stem: bool = False
    bert_model: str | None = "roberta-large"
    bert_layer: PositiveInt | None = None
    unieval_model: Annotated[str, Field(min_length=1)] | None = None
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 2000


class TrackingParams(Section):
    experiment: Annotated[str, Field(pattern=r"^\w[\w. -]*$")] = "rbass"
    results: bool = True


class Toleration(Section):
    key: Label
    value: Label | None = None
    effect: Literal["NoSchedule", "PreferNoSchedule", "NoExecute"] | None = None

    def as_kubernetes(self) -> dict[str, Any]:
        operator = "Exists" if self.value is None else "Equal"
        return {"operator": operator} | self.model_dump(exclude_none=True)


class PodParams(Section):
    gpus: NonNegativeInt | None = None
    cpus: PositiveInt | None = None
    memory: Quantity | None = None
    shared_memory: Quantity | None = None
    disk: Quantity | None = None
    node_selector: dict[Label, Label] = {}
    tolerations: list[Toleration] = []
    priority_class: ObjectName | None = None
    service_account: ObjectName | None = None
    pull_secrets: list[ObjectName] = []
    deadline_hours: Annotated[float, Field(ge=0.01)] | None = None
    scratch_class: ObjectName | None = None
    model_volume: ObjectName | None = None
    env: dict[Variable, str | int] = {}
    secrets: dict[Variable, Annotated[str, Field(pattern=r"^[a-z0-9.-]+/[\w.-]+$")]] = {}

    @model_validator(mode="after")
    def _nothing_to_expand(self) -> Self:
        for name, value in self.env.items():
            if "{{" in str(value):
                raise ValueError(f"env.{name}: Argo would expand `{{{{`; put the value in a secret")
        return self


class ClusterParams(Section):
    namespace: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$")] = "rbass"
    store: Annotated[str, Field(pattern=r"^s3://[\w.-]+(/[\w./-]*)?$")] = "s3://rbass/store"
    registry: Annotated[str, Field(pattern=r"^[\w.:/-]+$")] = "localhost/rbass"
    mlflow_url: Annotated[str, Field(pattern=r"^https?://[^@\s]+$")] = "http://127.0.0.1:5000"
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    gpus: NonNegativeInt | None = None
    gpu_type: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")] = "nvidia.com/gpu"
    models_in_store: bool = False
    resources: dict[str, PodParams] = {}


def parse_as[S: BaseModel](kind: type[S], settings: Any, source: str | Path) -> S:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{source}: {describe(error, 'unknown parameter')}") from None
