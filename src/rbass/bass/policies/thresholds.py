"""What a threshold keeps, and the threshold that a drop rate or a quality budget calls for."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression


class DropRates:
    """The share of blocks that each threshold drops."""

    def __init__(self, recordings: Iterable[Sequence[float]]) -> None:
        # A recording's best block is kept at any threshold.
        others = [np.sort(relevance)[:-1] for relevance in recordings]
        self._droppable = np.sort(np.concatenate(others))
        self._blocks = len(self._droppable) + len(others)

    def at(self, threshold: float) -> float:
        """In percent."""
        return 100 * int(self._droppable.searchsorted(threshold, "right")) / self._blocks

    def threshold(self, drop_pct: float) -> float:
        """Halfway between the last block that this rate drops and the first that it keeps."""
        edges = np.concatenate([[0.0], self._droppable, [1.0]])
        dropped = min(round(drop_pct / 100 * self._blocks), len(self._droppable))
        return float(edges[dropped : dropped + 2].mean()) if dropped else 0.0


def smoothed_losses(scores: Sequence[float], full_score: float) -> NDArray[np.float64]:
    """The loss at rising drop rates, made to rise too, so that no lucky dip is taken for a gain."""
    return isotonic_regression(full_score - np.asarray(scores)).x


def accepted(relevance: Sequence[float], threshold: float) -> tuple[int, ...]:
    """The blocks above the threshold, or failing any, the best."""
    above = tuple(index for index, value in enumerate(relevance) if value > threshold)
    return above or (relevance.index(max(relevance)),)
