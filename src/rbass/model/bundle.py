"""A trained model as a self-contained folder of safetensors and JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from rbass.model.backbone import Backbone
from rbass.model.description import DESCRIPTION, FORMAT, read_description
from rbass.model.gate import Gate
from rbass.model.memory import Memory
from rbass.model.scout import Scout
from rbass.model.stopper import Stopper
from rbass.nn.runtime import Runtime
from rbass.params import (
    DEFAULT_GATE_THRESHOLD,
    DEFAULT_MEMORY_SIZE,
    BlockParams,
    InferencePrecision,
    SearchParams,
)
from rbass.storage.files import write_json

if TYPE_CHECKING:
    from rbass.model.retrieval import Library

WEIGHTS = "model.safetensors"
_POLICIES: dict[str, type[Gate | Scout]] = {"gate": Gate, "scout": Scout}
Lookout = Callable[..., tuple[list[list[float]], Sequence[Any]]]
"""From recordings' next blocks, and the contexts that it last gave, to relevance and contexts."""


@dataclass
class Bundle:
    backbone: Backbone
    blocks: BlockParams
    memory_size: int = DEFAULT_MEMORY_SIZE
    gate: Gate | None = None
    scout: Scout | None = None
    threshold: float = DEFAULT_GATE_THRESHOLD
    search: SearchParams = field(default_factory=SearchParams)
    library: "Library | None" = None
    stopper: Stopper | None = None
    precision: InferencePrecision = "auto"

    @property
    def lookout(self) -> Lookout | None:
        """The policy that judges blocks before the encoder."""
        if self.stopper and self.library:
            return partial(self.stopper.relevance, self.library)
        return partial(self.scout.relevance, self.backbone) if self.scout else None

    def without_policy(self) -> Self:
        """The same model, keeping every block."""
        return replace(self, gate=None, scout=None, stopper=None)

    def empty_memory(self) -> Memory:
        return self.backbone.empty_memory(self.memory_size)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        save_weights(self.backbone, folder / WEIGHTS)
        policies = {name: getattr(self, name) for name in _POLICIES}
        for name, policy in policies.items():
            if policy:
                save_weights(policy, folder / f"{name}.safetensors")
        for part in (self.library, self.stopper):
            if part:
                part.save(folder)
        description = {
            "format": FORMAT,
            "backbone": self.backbone.kind,
            "setup": self.backbone.save_setup(folder),
            "blocks": self.blocks.model_dump(),
            "memory_size": self.memory_size,
            **{name: policy and policy.setup for name, policy in policies.items()},
            "threshold": self.threshold,
            "updater": self.backbone.updater,
            "library": self.library is not None,
            "search": self.search.model_dump(),
            "precision": self.precision,
        }
        write_json(folder / DESCRIPTION, description)
        # With this, `mlflow.pyfunc.load_model` opens the folder. JSON is YAML too.
        flavor = {"loader_module": "rbass.api.pyfunc"}
        write_json(folder / "MLmodel", {"flavors": {"python_function": flavor}})

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        description = read_description(folder)
        backbone = _backbone_type(description["backbone"]).from_setup(folder, description["setup"])
        backbone.use_updater(description.get("updater", backbone.updater))
        load_weights(backbone, folder / WEIGHTS)
        library = None
        if description.get("library"):
            from rbass.model.retrieval import Library

            library = Library.load(folder)
        return cls(
            backbone.to(runtime.device).eval(),
            BlockParams(**description["blocks"]),
            description["memory_size"],
            **load_policies(folder, runtime),
            threshold=description.get("threshold", DEFAULT_GATE_THRESHOLD),
            search=SearchParams(**description.get("search", {})),
            library=library,
            precision=description.get("precision", "auto"),
        )


def load_policies(folder: Path, runtime: Runtime) -> dict[str, Any]:
    """The bundle's `gate`, `scout` or `stopper`, if it has one."""
    description = read_description(folder)
    policies: dict[str, Any] = {"stopper": stopper} if (stopper := Stopper.load(folder)) else {}
    for name, kind in _POLICIES.items():
        if setup := description.get(name):
            policies[name] = kind(**setup).to(runtime.device).eval()
            load_weights(policies[name], folder / f"{name}.safetensors")
    return policies


def save_weights(module: nn.Module, path: Path) -> None:
    save_file({name: tensor.contiguous() for name, tensor in weights_of(module).items()}, path)
    # safetensors writes files that only their owner can read.
    path.chmod(path.parent.stat().st_mode & 0o666)


def load_weights(module: nn.Module, path: Path) -> None:
    set_weights(module, load_file(path))


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    """The module's state, with each tied tensor under its first name only."""
    first_names: dict[int, tuple[str, Tensor]] = {}
    for name, tensor in module.state_dict(keep_vars=True).items():
        first_names.setdefault(id(tensor), (name, tensor.detach()))
    return dict(first_names.values())


def set_weights(module: nn.Module, weights: dict[str, Tensor]) -> None:
    for name, tensor in weights_of(module).items():
        tensor.copy_(weights[name])


def _backbone_type(kind: str) -> type[Backbone]:
    # Each takes seconds to import.
    if kind == "conformer":
        from rbass.model.conformer import Conformer

        return Conformer
    if kind == "whisper":
        from rbass.model.whisper import Whisper

        return Whisper
    from rbass.model.pretrained import Pretrained

    return Pretrained
