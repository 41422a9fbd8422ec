"""The stages, declared once.

A stage's `run` gets its inputs and parameters as keyword arguments and nothing else, so it cannot
depend on something that is not declared here.
"""

from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.params import LABEL_KINDS, Params

WORK = Path("work")
RESULTS = Path("results")


@dataclass(frozen=True)
class Resources:
    """What a stage's pod asks for, at the paper's size."""

    gpus: int = 0
    cpus: int = 2
    memory: str = "4Gi"
    shared_memory: str = "256Mi"


_EVERY_CORE = Resources(cpus=8, memory="8Gi", shared_memory="1Gi")
_INFERENCE = Resources(gpus=1, cpus=4, memory="16Gi", shared_memory="1Gi")
_TRAINING = Resources(gpus=1, cpus=8, memory="32Gi", shared_memory="8Gi")
_RESOURCES = {
    "corpus": _EVERY_CORE,
    "features": _EVERY_CORE,
    "labels_semantic": _INFERENCE,
    "decode": _INFERENCE,
    "evaluate": _INFERENCE,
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
    constants: dict[str, bool] = field(default_factory=dict)

    @property
    def trains(self) -> bool:
        return self.module in ("asr", "bass", "adapt", "gate")

    @property
    def registers_model(self) -> bool:
        return self.module in ("bass", "gate")

    @property
    def fans_out(self) -> bool:
        """Its module's `run` can take a shard of the work, and has a `merge` to finish it."""
        return self.module in ("features", "labels", "decode")

    @property
    def resources(self) -> Resources:
        return _TRAINING if self.trains else _RESOURCES.get(self.name, Resources())

    @property
    def output(self) -> Path:
        return RESULTS if self.name == "report" else WORK / self.name

    def settings(self, params: Params) -> dict[str, Any]:
        values = {
            key.split(".")[-1]: reduce(getattr, key.split("."), params) for key in self.params
        }
        return values | self.constants


def build_graph(params: Params) -> dict[str, Stage]:
    """The stages that these parameters call for, each after those that it needs."""
    audio = params.pretrained is None
    features = _same("features") if audio else {}
    recogniser = _same("asr") if audio else {}
    examples = _same("blocks") | features
    labels = _same(*(f"labels_{kind}" for kind in LABEL_KINDS))
    common = ("seed", "precision")

    corpus_params = ("corpus",) if params.corpus.path else ("corpus", "seed")
    stages = [Stage("corpus", "corpus", params=corpus_params, constants={"needs_media": audio})]
    if audio:
        stages += [
            Stage("features", "features", _same("corpus"), ("features", "part_size")),
            Stage(
                "asr", "asr", _same("corpus", "features"), ("blocks", "conformer", "asr", *common)
            ),
        ]
    stages += [
        Stage("blocks", "blocks", _same("corpus") | features, ("blocks",)),
        Stage(
            "labels_lexical",
            "labels",
            _same("blocks"),
            ("labels.lexical", "labels.train_recordings", "part_size"),
        ),
        Stage(
            "labels_semantic",
            "labels",
            _same("blocks"),
            ("labels.semantic", "labels.train_recordings", "part_size", "precision"),
        ),
        Stage(
            "bass",
            "bass",
            examples | recogniser,
            ("bass", *common) if audio else ("pretrained", "bass", *common),
        ),
    ]
    for kind in LABEL_KINDS:
        inputs = examples | {"labels": f"labels_{kind}", "summarizer": "bass"}
        if params.adapt:
            stages.append(Stage(f"adapt_{kind}", "adapt", inputs, ("adapt", *common)))
            inputs = inputs | {"summarizer": f"adapt_{kind}"}
        stages.append(Stage(f"gate_{kind}", "gate", inputs, ("gate", *common)))
    stages += [
        Stage("baselines", "baselines", _same("blocks"), ("decode.split",)),
        Stage(
            "decode",
            "decode",
            examples | labels | _same("bass", "gate_lexical", "gate_semantic"),
            ("decode", "search", "part_size", *common),
        ),
        Stage(
            "evaluate",
            "evaluate",
            _same("blocks", "decode", "baselines"),
            ("evaluate", "decode.split", *common),
        ),
        Stage(
            "report",
            "report",
            _same("blocks", "evaluate", "decode", "baselines") | labels | recogniser,
            ("decode.split",),
        ),
    ]
    return {stage.name: stage for stage in stages}


def find_stage(graph: dict[str, Stage], name: str) -> Stage:
    if name not in graph:
        raise InputError(f"no stage {name!r}; this project has {', '.join(graph)}")
    return graph[name]


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}
