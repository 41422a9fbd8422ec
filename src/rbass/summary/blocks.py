"""Which stretches of an input were kept, and how relevant each is."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

from rbass.summary.result import JudgedBlock
from rbass.text.transcript import Word

BLOCK_SECONDS = 10
# In blocks. A longer silence is one block, so that a late caption costs no more than an early one.
_LONGEST_SILENCE = 60


def blocks_of(
    sentences: Sequence[Sequence[Word]],
    relevance: Sequence[float],
    kept: set[int] | None,
    span: tuple[float, float] | None,
) -> list[JudgedBlock]:
    """A block is as relevant as the best sentence in it. Without times, it is one sentence.

    `kept` has the positions of the sentences that were kept, or is None if nothing was dropped.
    """
    verdicts = [(kept is None or n in kept, round(value, 3)) for n, value in enumerate(relevance)]
    if span is None:
        return [JudgedBlock(None, None, *verdict) for verdict in verdicts]
    start, end = span
    count = max(ceil((end - start) / BLOCK_SECONDS), 1)
    spoken: dict[int, tuple[bool, float]] = {}
    for words, (keep, value) in zip(sentences, verdicts, strict=True):
        times = (time for word in words for time in (word.start, max(word.end - 1e-3, word.start)))
        for number, _ in groupby(int((time - start) // BLOCK_SECONDS) for time in times):
            was_kept, best = spoken.get(number := min(max(number, 0), count - 1), (False, 0))
            spoken[number] = was_kept or keep, max(best, value)

    def block(first: int, last: int) -> JudgedBlock:
        edges = (round(float(min(start + n * BLOCK_SECONDS, end)), 3) for n in (first, last))
        return JudgedBlock(next(edges), next(edges), *spoken.get(first, (kept is None, 0.0)))

    blocks, done = [], 0
    for number in [*sorted(spoken), count]:
        if number - done > _LONGEST_SILENCE:
            blocks.append(block(done, done := number))
        blocks += [block(n, n + 1) for n in range(done, min(number + 1, count))]
        done = number + 1
    return blocks
