"""Stops reading once the neighbours of what was read are not expected to get better."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from rbass.bass.blocks import Block, Example
from rbass.bass.bundle import Bundle
from rbass.bass.loop import RecordingState
from rbass.bass.policies.base import BeforeEncoder
from rbass.bass.retrieval.copies import Lookup, checksum
from rbass.nn.device import Runtime
from rbass.storage.files import read_json, write_json
from rbass.text.lcs import rouge_l_table

if TYPE_CHECKING:
    from rbass.bass.retrieval.consensus import Neighbours
    from rbass.bass.retrieval.index import Index

FILE = "stopper.json"
_RANKS = [0, 1, 4, 29]
_FEATURES = len(_RANKS) + 5
# It searches again when this much more has been read, so that its time is linear in the length.
_GROWTH = 1.1
_SEARCHES_AHEAD = 2
# In ROUGE-L points a block: the gain whose relevance is 0.75. No gain is 0.5.
_FAIR_GAIN = 0.25
_RIDGE = 1.0
_AT_ONCE = 250


@dataclass
class _Progress:
    """How far a recording has been read."""

    texts: list[str] = field(default_factory=list)
    searched_at: int = 0
    consensus: str = ""
    relevance: float = 1.0

    def add(self, block: Block) -> bool:
        """Whether it is time to search again."""
        self.texts.append(block.text)
        return len(self.texts) >= _GROWTH * self.searched_at

    def search(self, index: Index, own: int) -> tuple[NDArray[np.floating], Neighbours]:
        """The features that tell whether to go on, and the neighbours."""
        (neighbours,) = index.neighbours([Lookup(self.texts, own)])
        consensus, agreement = neighbours.consensus()
        cosines = np.pad(neighbours.cosines, (0, max(_RANKS) + 1))[_RANKS]
        constancy = rouge_l_table([consensus], [self.consensus])[0, 0]
        self.searched_at, self.consensus = len(self.texts), consensus
        lead = neighbours.votes.max(initial=0)
        return np.array([1, 1 / len(self.texts), *cosines, lead, agreement, constancy]), neighbours


class Stopper(BeforeEncoder):
    """A linear estimate of the ROUGE-L that each further block would add to the neighbours'."""

    kind = "stopper"

    def __init__(self, weights: list[float]) -> None:
        self.weights = weights

    @classmethod
    def fit(cls, index: Index, examples: Sequence[Example]) -> Self:
        from joblib import Parallel, delayed

        groups = list(batched(examples, _AT_ONCE))
        parallel = Parallel(-1 if len(groups) > 1 else 1)
        cases = np.concatenate(parallel(delayed(_case_table)(index, each) for each in groups))
        features, gains = cases[:, :-1], cases[:, -1]
        ridge = _RIDGE * np.eye(_FEATURES)
        return cls(np.linalg.solve(features.T @ features + ridge, features.T @ gains).tolist())

    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        """A block is judged by those before it. Relevance never rises, so a stop is final."""
        assert bundle.retrieval
        return [list(self._relevance(bundle.retrieval, each)) for each in recordings]

    def _relevance(self, index: Index, recording: RecordingState) -> Iterator[float]:
        read = recording.context = recording.context or _Progress()
        for block in recording.blocks:
            yield read.relevance
            if read.add(block):
                gain = float(read.search(index, recording.checksum)[0] @ self.weights)
                # Under a sigmoid, large gains would all tie at 1.
                read.relevance = min(read.relevance, (1 + gain / (_FAIR_GAIN + abs(gain))) / 2)

    def save(self, folder: Path) -> dict[str, Any]:
        write_json(folder / FILE, self.weights)
        return {}

    @classmethod
    def load(cls, folder: Path, setup: dict[str, Any] | None, runtime: Runtime) -> Self | None:
        return cls(read_json(folder / FILE)) if (folder / FILE).exists() else None


def _case_table(index: Index, examples: Sequence[Example]) -> NDArray[np.floating]:
    """A row for each search but a recording's last: its features, then the gain that followed."""
    rows = []
    for example in examples:
        read, own, searches = _Progress(), checksum([example.text]), []
        for block in filter(read.add, example.blocks):
            features, neighbours = read.search(index, own)
            scores = rouge_l_table(example.summaries, neighbours.summaries).max(axis=0)
            searches.append((features, block.index, 100 * scores @ neighbours.votes))
        for number, (features, place, score) in enumerate(searches[:-1]):
            _, later_place, later_score = searches[min(number + _SEARCHES_AHEAD, len(searches) - 1)]
            rows.append([*features, (later_score - score) / (later_place - place)])
    return np.array(rows).reshape(-1, _FEATURES + 1)
