"""Percentile bootstrap over recordings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike


def intervals(
    columns: Sequence[ArrayLike], resamples: int, seed: int, groups: Sequence[str] | None = None
) -> list[list[float]]:
    """The 95% interval of each column's mean. Give differences for a paired one.

    Items of one group, such as a recording's queries, are drawn together.
    """
    values, numbers = np.column_stack(columns), dict[object, int]()
    owners = [numbers.setdefault(each, len(numbers)) for each in groups or range(len(values))]
    count, sizes = len(numbers), np.bincount(owners)
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, owners, values)
    sums = np.column_stack([sums, sizes])
    draws = np.array_split(_draws(count, resamples, seed), 1 + count * resamples // 2**20)
    means = np.concatenate([some @ sums for some in draws])
    return np.percentile(means[:, :-1] / means[:, -1:], [2.5, 97.5], axis=0).T.tolist()


@lru_cache(maxsize=4)
def _draws(count: int, resamples: int, seed: int) -> np.ndarray:
    """How often each resample holds each group. A table's many columns share them."""
    random = np.random.default_rng(seed)
    drawn = (random.integers(count, size=count) for _ in range(resamples))
    return np.array([np.bincount(each, minlength=count).astype(np.uint8) for each in drawn])
