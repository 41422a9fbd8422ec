"""What a stage declares.

A stage's `run` gets its inputs and parameters as keyword arguments and nothing else, so it cannot
depend on something that is not declared here.
"""

from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from rbass.workflow.settings import AnyParams, user_paths

WORK = Path("work")
RESULTS = Path("results")


@dataclass(frozen=True)
class Resources:
    """What a stage's pod asks for, at the paper's size."""

    gpus: int = 0
    cpus: int = 2
    memory: str = "4Gi"
    shared_memory: str = "256Mi"


_TRAINING_MODULES = (
    "asr",
    "bass",
    "adapt",
    "retrieval",
    "fnet",
    "gate",
    "scout",
    "study.punctuator",
)
_EVERY_CORE = Resources(cpus=8, memory="8Gi", shared_memory="1Gi")
_INFERENCE = Resources(gpus=1, cpus=4, memory="16Gi", shared_memory="1Gi")
_TRAINING = Resources(gpus=1, cpus=8, memory="32Gi", shared_memory="8Gi")
_RESOURCES = {
    "corpus": _EVERY_CORE,
    "features": _EVERY_CORE,
    "labels_semantic": _INFERENCE,
    "labels_gain": _INFERENCE,
    "calibrate": _INFERENCE,
    "decode": _INFERENCE,
    "evaluate": _INFERENCE,
    "punctuate": _INFERENCE,
    "similarity": _INFERENCE,
    "summaries": _INFERENCE,
}


@dataclass(frozen=True)
class Stage:
    name: str
    module: str
    """In `rbass.stages`."""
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

    @property
    def tracked(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.params + self.decoding))

    @property
    def trains(self) -> bool:
        return self.module in _TRAINING_MODULES

    @property
    def has_bundle(self) -> bool:
        return self.trains or self.module == "calibrate"

    @property
    def registers_model(self) -> bool:
        """A recogniser, a half-way step and a baseline are not for use."""
        return self.has_bundle and self.module not in ("asr", "adapt", "fnet")

    @property
    def is_report(self) -> bool:
        """It ends a run, and its output is for people."""
        return self.name == "report"

    @property
    def fans_out(self) -> bool:
        """Its module's `run` can take a shard of the work, and has a `merge` to finish it."""
        return self.module in ("features", "labels", "calibrate", "decode")

    @property
    def resources(self) -> Resources:
        return _TRAINING if self.trains else _RESOURCES.get(self.name, Resources())

    @property
    def output(self) -> Path:
        return RESULTS if self.is_report else WORK / self.name

    def settings(self, params: AnyParams) -> dict[str, Any]:
        values = {
            key.split(".")[-1]: reduce(getattr, key.split("."), params) for key in self.params
        }
        return values | self.constants

    def decoding_settings(self, params: AnyParams) -> dict[str, Any]:
        return {key: reduce(getattr, key.split("."), params) for key in self.decoding}

    def path_keys(self, params: AnyParams) -> list[str]:
        """Those of its parameters that name a user's file or folder."""
        prefixes = tuple(f"{key}." for key in self.params)
        return [key for key in user_paths(params) if f"{key}.".startswith(prefixes)]


def same(*names: str) -> dict[str, str]:
    return {name: name for name in names}
