"""How large a corpus is, for a pod's disk and for a pilot's slice and projections."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from rbass.corpus.records import SPLITS, Split

WORDS_PER_SECOND = 2.8
# The most recordings, and hours of them, in a pilot's slice of each split.
_SLICE: dict[Split, tuple[int, int]] = {"train": (256, 8), "val": (64, 2), "test": (64, 2)}


class Extent(NamedTuple):
    """Of one recording."""

    id: str
    split: Split
    seconds: float
    examples: int = 1
    """Its queries, if it has any."""
    summary_words: float = 0


Limits = Mapping[Split, int | None]
"""The most examples that a stage reads of each split."""


def seconds_read(extents: Sequence[Extent], limits: Limits) -> dict[Split, float]:
    read = {}
    for split in SPLITS:
        own = [each for each in extents if each.split == split]
        share = (limits.get(split) or float("inf")) / max(1, sum(each.examples for each in own))
        read[split] = sum(each.seconds for each in own) * min(1, share)
    return read


def slice_sizes(extents: Sequence[Extent]) -> dict[Split, int]:
    sizes = {}
    for split, (most, hours) in _SLICE.items():
        if own := [each.seconds for each in extents if each.split == split]:
            sizes[split] = min(len(own), most, max(2, int(3600 * hours / max(1, fmean(own)))))
    return sizes


def longest(extents: Sequence[Extent]) -> list[str]:
    """The id of each split's."""
    splits = ([each for each in extents if each.split == split] for split in SPLITS)
    return [max(own, key=lambda each: each.seconds).id for own in splits if own]
