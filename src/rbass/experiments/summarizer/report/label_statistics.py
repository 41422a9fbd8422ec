"""How many blocks each kind of label drops, where they lie, and how far the kinds agree."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from statistics import fmean
from typing import Any

import numpy as np

from rbass.bass.labels import Labels


def label_statistics(
    labels: Mapping[str, Iterable[Labels]], thresholds: Mapping[str, float]
) -> dict[str, Any]:
    statistics: dict[str, Any] = {}
    kinds = {kind: [each.relevant for each in recordings] for kind, recordings in labels.items()}
    for kind, flags in kinds.items():
        statistics[kind] = {
            "threshold": thresholds[kind],
            "dropped_pct": 100 * (1 - float(np.concatenate(flags).mean())),
            "relevant_by_index": [
                fmean(flag for flag in column if flag is not None) for column in zip_longest(*flags)
            ],
        }
    pairs = [(np.array(one), np.array(other)) for one, other in zip(*kinds.values(), strict=True)]
    statistics["agreement"] = {
        "share_of_blocks": float(np.concatenate([one == other for one, other in pairs]).mean()),
        "cosine": fmean(_cosine(one, other) for one, other in pairs),
    }
    counts = [len(one) for one, _ in pairs]
    statistics["recordings_by_index"] = np.bincount(counts)[::-1].cumsum()[::-1][1:].tolist()
    return statistics


def _cosine(one: np.ndarray, other: np.ndarray) -> float:
    """Where a kind keeps nothing: 1 if the other keeps nothing too, else 0."""
    if not (one.any() and other.any()):
        return float(one.any() == other.any())
    return float((one & other).sum() / np.sqrt(one.sum() * other.sum()))
