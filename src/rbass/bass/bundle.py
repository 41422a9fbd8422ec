"""A trained model as a self-contained folder of safetensors and JSON."""

from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from rbass.bass.backbones import BACKBONES
from rbass.bass.backbones.base import Backbone
from rbass.bass.description import DESCRIPTION, FORMAT, read_description
from rbass.bass.memory import Memory
from rbass.bass.policies import POLICIES
from rbass.bass.policies.base import Policy
from rbass.nn.device import Runtime
from rbass.nn.weights import load_weights, save_weights
from rbass.params import (
    DEFAULT_MEMORY_SIZE,
    DEFAULT_THRESHOLD,
    BlockParams,
    InferencePrecision,
    SearchParams,
)
from rbass.storage.files import write_json

if TYPE_CHECKING:
    from rbass.bass.retrieval.index import Index

WEIGHTS = "model.safetensors"


@dataclass
class Bundle:
    backbone: Backbone
    blocks: BlockParams
    memory_size: int = DEFAULT_MEMORY_SIZE
    policy: Policy | None = None
    """Without one, every block is kept."""
    threshold: float = DEFAULT_THRESHOLD
    search: SearchParams = field(default_factory=SearchParams)
    retrieval: Index | None = None
    precision: InferencePrecision = "auto"
    query: str | None = None
    """If it was trained on queries: the one to ask where none is given."""

    def empty_memory(self) -> Memory:
        return self.backbone.empty_memory(self.memory_size)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        save_weights(self.backbone, folder / WEIGHTS)
        if self.retrieval:
            self.retrieval.save(folder)
        description = {
            "format": FORMAT,
            "backbone": self.backbone.kind,
            "setup": self.backbone.save_setup(folder),
            "blocks": self.blocks.model_dump(),
            "memory_size": self.memory_size,
            **({self.policy.kind: self.policy.save(folder)} if self.policy else {}),
            "threshold": self.threshold,
            "updater": self.backbone.updater,
            "library": self.retrieval is not None,
            "search": self.search.model_dump(),
            "precision": self.precision,
            "query": self.query,
        }
        write_json(folder / DESCRIPTION, description)
        # With this, `mlflow.pyfunc.load_model` opens the folder. JSON is YAML too.
        flavor = {"loader_module": "rbass.api.pyfunc"}
        write_json(folder / "MLmodel", {"flavors": {"python_function": flavor}})

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        description = read_description(folder)
        kind = resolve_name(BACKBONES[description["backbone"]])
        backbone = kind.from_setup(folder, description["setup"])
        backbone.use_updater(description["updater"])
        load_weights(backbone, folder / WEIGHTS)
        bundle = cls(
            backbone.to(runtime.device).eval(),
            BlockParams(**description["blocks"]),
            description["memory_size"],
            load_policy(folder, description, runtime),
            description["threshold"],
            SearchParams(**description["search"]),
            precision=description.get("precision", "auto"),
            query=description.get("query"),
        )
        if description["library"]:
            from rbass.bass.retrieval.index import Index

            bundle.retrieval = Index.load(folder)
        return bundle


def load_policy(folder: Path, setups: dict[str, Any], runtime: Runtime) -> Policy | None:
    """`setups` is a bundle's description, or empty where a policy saved itself alone."""
    found = (
        resolve_name(name).load(folder, setups.get(kind), runtime)
        for kind, name in POLICIES.items()
    )
    return next(filter(None, found), None)
