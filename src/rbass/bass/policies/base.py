"""A policy gives each block a relevance from 0 to 1, and blocks above a threshold are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from torch import Tensor, nn

from rbass.bass.blocks import Example
from rbass.bass.loop import RecordingState
from rbass.nn.device import Runtime
from rbass.nn.weights import load_weights, save_weights

if TYPE_CHECKING:
    from rbass.bass.bundle import Bundle


class Policy:
    kind: ClassVar[str]
    """Its key in `POLICIES`, and in a bundle's description."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Writes any files that it needs, and returns its constructor's arguments."""
        return {}

    @classmethod
    def load(cls, folder: Path, setup: dict[str, Any] | None, runtime: Runtime) -> Self | None:
        """None if the folder holds no policy of this kind."""
        return None if setup is None else cls(**setup)


class BeforeEncoder(Policy, ABC):
    """What it drops is never encoded. If it would drop every block, the best one is kept."""

    reads_ahead: ClassVar[bool] = False
    """It must be given all of a recording's blocks at once."""

    @abstractmethod
    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        """Of each recording's `blocks`. Its `context` may hold what the next ones will need."""

    def judge(self, bundle: Bundle, examples: Iterable[Example]) -> list[list[float]]:
        """The relevance of the blocks of whole recordings."""
        empty = bundle.empty_memory()
        return self.relevance(bundle, [RecordingState.of(each, empty) for each in examples])


class AfterEncoder(Policy, ABC):
    """Compares an encoded block with a draft of the summary so far. The first block is kept."""

    draft_tokens: int

    @abstractmethod
    def relevance(self, drafts: Sequence[Tensor], blocks: Sequence[Tensor]) -> list[float]: ...


class Network(Policy, nn.Module):
    """A policy with weights."""

    setup: dict[str, Any]

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self, folder / f"{self.kind}.safetensors")
        return self.setup

    @classmethod
    def load(cls, folder: Path, setup: dict[str, Any] | None, runtime: Runtime) -> Self | None:
        if policy := super().load(folder, setup, runtime):
            load_weights(policy.to(runtime.device).eval(), folder / f"{cls.kind}.safetensors")
        return policy
