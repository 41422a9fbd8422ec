"""What a stage declares.

A stage's `run` gets its inputs and parameters as keyword arguments and nothing else, so it cannot
depend on something that is not declared here.
"""

from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

WORK = Path("work")
RESULTS = Path("results")
CORPUS, REPORT = "corpus", "report"
"""Every pipeline's first and last stages. The report ends a run, and its output is for people."""


@dataclass(frozen=True)
class Resources:
    """What a stage's pod asks for, at the paper's size."""

    gpus: int = 0
    cpus: int = 2
    memory: str = "4Gi"
    shared_memory: str = "256Mi"
    disk: str = "5Gi"
    """For models and checkpoints. `rbass submit` adds what the corpus needs."""


EVERY_CORE = Resources(cpus=8, memory="8Gi", shared_memory="1Gi", disk="10Gi")
INFERENCE = Resources(gpus=1, cpus=4, memory="16Gi", shared_memory="1Gi", disk="20Gi")
TRAINING = Resources(gpus=1, cpus=8, memory="32Gi", shared_memory="8Gi", disk="30Gi")


@dataclass(frozen=True)
class Stage:
    name: str
    module: str
    """The one with its `run`."""
    inputs: dict[str, str] = field(default_factory=dict)
    """Argument name to the stage whose output folder it receives."""
    params: tuple[str, ...] = ()
    """Keys of params.yaml. The last part of each is its argument's name."""
    constants: dict[str, Any] = field(default_factory=dict)
    decoding: tuple[str, ...] = ()
    """The keys of the search and of the precision that a bundle is to decode with.

    They are only written into it, so when they alone change, the last output is reused.
    """
    preflight: bool = False
    """Its `run` also gets all parameters as `project`, to check the corpus against later stages."""
    trains: bool = False
    """It can run in several processes, one for each GPU."""
    scales: bool = False
    """Its model is large enough to gain from several GPUs."""
    fans_out: bool = False
    """Its `run` can take a shard of the work, and its module has a `merge` to finish it."""
    has_bundle: bool = False
    registers_model: bool = False
    resources: Resources = Resources()
    extra: str = "pipeline"
    """The extra of rbass that it needs, which also names its image."""
    models: tuple[str, ...] = ()
    """The pretrained models that it may load, by hub name or folder."""
    results: tuple[str, ...] = ()
    """The report's files."""

    @property
    def tracked(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.params + self.decoding))

    @property
    def is_report(self) -> bool:
        return self.name == REPORT

    @property
    def output(self) -> Path:
        return RESULTS if self.is_report else WORK / self.name

    @property
    def outputs(self) -> list[Path]:
        # DVC refuses metrics and plots inside an output folder, so the report lists its files.
        return [self.output / name for name in self.results] or [self.output]

    def settings(self, params: object) -> dict[str, Any]:
        return {key.split(".")[-1]: _value(params, key) for key in self.params} | self.constants

    def decoding_settings(self, params: object) -> dict[str, Any]:
        return {key: _value(params, key) for key in self.decoding}


# The traits that stages with a model have in common.
RUNS_MODEL: dict[str, Any] = {"resources": INFERENCE, "extra": "train"}
TRAINS_MODEL: dict[str, Any] = RUNS_MODEL | {
    "resources": TRAINING,
    "trains": True,
    "scales": True,
    "has_bundle": True,
}


def recognises(*models: str) -> dict[str, Any]:
    """The traits of a stage that transcribes. To convert a model not OpenAI's may take torch."""
    plain = all(model.startswith("openai/whisper") for model in models)
    return {"resources": EVERY_CORE, "extra": "pipeline" if plain else "train", "models": models}


def declare(package: str, name: str, inputs: str, keys: str, **traits: Any) -> Stage:
    """`inputs` and `keys` are names with spaces between them.

    `name` and each input may be `A=B`: the stage B, as run by the module A or as the argument A.
    """
    module, _, alias = name.partition("=")
    sources = {each.split("=")[0]: each.split("=")[-1] for each in inputs.split()}
    return Stage(
        alias or name, f"{package}.stages.{module}", sources, tuple(keys.split()), **traits
    )


def _value(params: object, key: str) -> Any:
    return reduce(getattr, key.split("."), params)
