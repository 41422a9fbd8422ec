"""Policies that ignore content, made to keep exactly as many blocks as the one they control for."""

from collections.abc import Callable, Mapping
from random import Random

Kept = dict[str, tuple[int, ...]]
"""The indices of the blocks kept, by recording."""


def random_blocks(counts: Mapping[str, int], total: int, seed: int) -> Kept:
    """Every first block, and a seeded draw from all the others."""
    return _first_by_rank(counts, total, seed, lambda index: min(index, 1))


def opening_blocks(counts: Mapping[str, int], total: int, seed: int) -> tuple[Kept, float]:
    """The first k blocks, and k. With k = 2.3, a seeded 30% of recordings keep a third block."""
    kept = _first_by_rank(counts, total, seed, lambda index: index)
    deepest = max(map(len, kept.values()))
    reached = sum(len(blocks) == deepest for blocks in kept.values())
    return kept, deepest - 1 + reached / sum(count >= deepest for count in counts.values())


def _first_by_rank(
    counts: Mapping[str, int], total: int, seed: int, rank: Callable[[int], int]
) -> Kept:
    order = []
    for recording, count in counts.items():
        random = Random(f"{seed} {recording}")
        order += [(rank(index), random.random(), recording, index) for index in range(count)]
    kept: dict[str, list[int]] = {recording: [] for recording in counts}
    for *_, recording, index in sorted(order)[:total]:
        kept[recording].append(index)
    return {recording: tuple(sorted(indices)) for recording, indices in kept.items()}
