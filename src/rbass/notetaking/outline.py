"""An input's passages, and the ways to choose those that a language model is to read."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise

from rbass.notetaking.segmentation import chapter_starts
from rbass.summary.ranking import Ranking
from rbass.summary.scout.ranking import QueryRanking
from rbass.text.transcript import Word, join

Reading = list[int]
"""The positions of passages that are read together, in order."""
# In UTF-8, as that goes with the number of tokens in any script: about 3,000 of them.
_MOST_BYTES = 12_000


def runs(reading: Reading) -> list[Reading]:
    """Its stretches of neighbouring passages."""
    groups = groupby(enumerate(reading), lambda pair: pair[1] - pair[0])
    return [[position for _, position in group] for _, group in groups]


class Outline:
    def __init__(
        self,
        passages: Sequence[Sequence[Word]],
        language: str,
        favoured: Sequence[str],
        keep_all: bool,
    ) -> None:
        self.passages, self.language, self.keep_all = passages, language, keep_all
        self.texts, self._favoured = list(map(join, passages)), favoured
        self.sizes = [len(text.encode()) + 1 for text in self.texts]
        self.everything = list(range(len(passages)))
        self.fits = sum(self.sizes) <= _MOST_BYTES

    @cached_property
    def relevance(self) -> list[float]:
        return self.ranking(self.everything).relevance.tolist()

    @cached_property
    def chapters(self) -> list[Reading]:
        starts = chapter_starts(self.passages, self.language)
        return [self.everything[first:last] for first, last in pairwise([*starts, None])]

    def ranking(self, among: Reading) -> Ranking:
        return Ranking([self.texts[n] for n in among], self.language, self._favoured)

    def size(self, reading: Iterable[int]) -> int:
        return sum(self.sizes[n] for n in reading)

    def best(self, ranked: Iterable[int], size: float, around: Sequence[int] = ()) -> Reading:
        """The leaders that fill `size` bytes, with the passages at the distances `around` them."""
        chosen: set[int] = set()
        for position in ranked:
            near = (position + step for step in (0, *around))
            chosen.update(n for n in near if 0 <= n < len(self.sizes))
            if self.size(chosen) >= size:
                break
        return sorted(chosen)

    def about(self, question: str, size: float) -> Reading:
        """What the scout finds, with the passages beside it. Empty if the subject never came up."""
        found = QueryRanking(self.texts, self.passages, question, self.language, self._favoured)
        return self.best(found, size, (-1, 1))

    def parts(self, reading: Reading) -> list[Reading]:
        """Even parts of it, each of which the model can read at once."""
        total, done = self.size(reading), 0
        parts: list[Reading] = [[] for _ in range(-(-total // _MOST_BYTES))]
        for position in reading:
            parts[done * len(parts) // total].append(position)
            done += self.sizes[position]
        return list(filter(None, parts))

    def whole(self) -> list[Reading]:
        """Cut as the chapters are, so that one reading serves every section."""
        chapters = [self.everything] if self.fits else self.chapters
        return list(chain.from_iterable(map(self.parts, chapters)))
