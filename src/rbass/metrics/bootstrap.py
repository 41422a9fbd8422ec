"""Percentile bootstrap over recordings."""

import numpy as np
from numpy.typing import ArrayLike


class Bootstrap:
    """One set of resamples for every row, so that intervals of differences are paired."""

    def __init__(self, count: int, resamples: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._shares = random.multinomial(count, np.full(count, 1 / count), resamples) / count

    def interval(self, values: ArrayLike) -> tuple[float, float]:
        """The 95% interval of the mean."""
        low, high = np.percentile(self._shares @ np.asarray(values), [2.5, 97.5])
        return float(low), float(high)
