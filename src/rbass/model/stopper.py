"""Stops reading once the neighbours of what was heard are not expected to get better."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from rbass.likeness import rouge_l_table
from rbass.model.copies import Query, checksum
from rbass.records import Block, Example
from rbass.storage.files import read_json, write_json

if TYPE_CHECKING:
    from rbass.model.retrieval import Library, Neighbours

FILE = "stopper.json"
_RANKS = [0, 1, 4, 29]
_SIGNS = len(_RANKS) + 5
# It looks again when this much more has been heard, so that its time is linear in the length.
_GROWTH = 1.1
_LOOKS_AHEAD = 2
# In ROUGE-L points a block: the gain whose relevance is 0.75. No gain is 0.5.
_FAIR_GAIN = 0.25
_RIDGE = 1.0
_AT_ONCE = 250


@dataclass
class Heard:
    """How far a recording has been read."""

    whole: int | None = None
    """The checksum of its transcript, unless that is still arriving."""
    texts: list[str] = field(default_factory=list)
    looked_at: int = 0
    elected: str = ""
    relevance: float = 1.0

    @classmethod
    def start(cls, recording: Sequence[Block]) -> Self:
        return cls(checksum(block.text for block in recording))

    def look(
        self, block: Block, library: "Library"
    ) -> "tuple[NDArray[np.floating], Neighbours] | None":
        """Adds the block. If a look is due: the signs of whether to go on, and the neighbours."""
        self.texts.append(block.text)
        if len(self.texts) < _GROWTH * self.looked_at:
            return None
        own = checksum(self.texts) if self.whole is None else self.whole
        (voters,) = library.neighbours([Query(self.texts, own)])
        elected, agreement = voters.ballot()
        cosines = np.pad(voters.cosines, (0, max(_RANKS) + 1))[_RANKS]
        constancy = rouge_l_table([elected], [self.elected])[0, 0]
        self.looked_at, self.elected = len(self.texts), elected
        lead = voters.votes.max(initial=0)
        return np.array([1, 1 / len(self.texts), *cosines, lead, agreement, constancy]), voters


@dataclass
class Stopper:
    """A linear estimate of the ROUGE-L that each further block would add to the neighbours'."""

    weights: list[float]

    @classmethod
    def fit(cls, library: "Library", examples: Sequence[Example]) -> Self:
        from joblib import Parallel, delayed

        groups = list(batched(examples, _AT_ONCE))
        parallel = Parallel(-1 if len(groups) > 1 else 1)
        cases = np.concatenate(parallel(delayed(_case_table)(library, each) for each in groups))
        signs, gains = cases[:, :-1], cases[:, -1]
        weights = np.linalg.solve(signs.T @ signs + _RIDGE * np.eye(_SIGNS), signs.T @ gains)
        return cls(weights.tolist())

    def relevance(
        self,
        library: "Library",
        recordings: Sequence[Sequence[Block]],
        contexts: Sequence[Heard] | None = None,
    ) -> tuple[list[list[float]], Sequence[Heard]]:
        """A block is judged by those before it. Relevance never rises, so a stop is final.

        Without `contexts`, the recordings are whole.
        """
        contexts = contexts or list(map(Heard.start, recordings))
        pairs = zip(recordings, contexts, strict=True)
        return [[*self._judge(library, blocks, heard)] for blocks, heard in pairs], contexts

    def _judge(self, library: "Library", blocks: Sequence[Block], heard: Heard) -> Iterator[float]:
        for block in blocks:
            yield heard.relevance
            if looked := heard.look(block, library):
                gain = float(looked[0] @ self.weights)
                # Under a sigmoid, large gains would all tie at 1.
                heard.relevance = min(heard.relevance, (1 + gain / (_FAIR_GAIN + abs(gain))) / 2)

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, self.weights)

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        return cls(read_json(folder / FILE)) if (folder / FILE).exists() else None


def _case_table(library: "Library", examples: Sequence[Example]) -> NDArray[np.floating]:
    """A row for each look but a recording's last: its signs, then the gain that followed."""
    rows = []
    for example in examples:
        heard, looks = Heard.start(example.blocks), []
        for block in example.blocks:
            if looked := heard.look(block, library):
                signs, voters = looked
                likeness = rouge_l_table(example.summaries, voters.summaries).max(axis=0)
                looks.append((signs, block.index, 100 * likeness @ voters.votes))
        for number, (signs, index, score) in enumerate(looks[:-1]):
            _, later_index, later_score = looks[min(number + _LOOKS_AHEAD, len(looks) - 1)]
            rows.append([*signs, (later_score - score) / (later_index - index)])
    return np.array(rows).reshape(-1, _SIGNS + 1)
