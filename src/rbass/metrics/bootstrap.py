"""Percentile bootstrap over recordings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def intervals(columns: Sequence[ArrayLike], resamples: int, seed: int) -> list[list[float]]:
    """The 95% interval of each column's mean. Give per-recording differences for a paired one."""
    values = np.column_stack(columns)
    random = np.random.default_rng(seed)
    count = len(values)
    means = [
        np.bincount(random.integers(count, size=count), minlength=count) @ values / count
        for _ in range(resamples)
    ]
    return np.percentile(means, [2.5, 97.5], axis=0).T.tolist()
