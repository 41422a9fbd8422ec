"""Policies made to keep exactly as many blocks as the one that they are compared with."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

Kept = dict[str, tuple[int, ...]]
"""The indices of the blocks kept, by recording."""


def random_blocks(counts: Mapping[str, int], total: int, seed: int) -> Kept:
    """Every first block, and a seeded draw from all the others."""
    return _first_by_rank(counts, total, seed, lambda _, index: min(index, 1))


def opening_blocks(counts: Mapping[str, int], total: int, seed: int) -> Kept:
    """The first k blocks. With k = 2.3, a seeded 30% of recordings keep a third block."""
    return _first_by_rank(counts, total, seed, lambda _, index: index)


def best_blocks(relevance: Mapping[str, Sequence[float]], total: int) -> Kept:
    """Each recording's most relevant block, and the most relevant of all the others."""
    best = {name: values.index(max(values)) for name, values in relevance.items()}
    counts = {name: len(values) for name, values in relevance.items()}
    return _first_by_rank(
        counts, total, 0, lambda name, index: (index != best[name]) * (2 - relevance[name][index])
    )


def fractional_k(counts: Sequence[int], total: int) -> float:
    """The k at which recordings of these lengths keep `total` blocks."""
    k = 0
    while (reaching := sum(count > k for count in counts)) < total:
        total -= reaching
        k += 1
    return k + total / reaching


def _first_by_rank(
    counts: Mapping[str, int], total: int, seed: int, rank: Callable[[str, int], float]
) -> Kept:
    order = []
    for recording, count in counts.items():
        random = Random(f"{seed} {recording}")
        order += [
            (rank(recording, index), random.random(), recording, index) for index in range(count)
        ]
    kept: dict[str, list[int]] = {recording: [] for recording in counts}
    for *_, recording, index in sorted(order)[:total]:
        kept[recording].append(index)
    return {recording: tuple(sorted(indices)) for recording, indices in kept.items()}
