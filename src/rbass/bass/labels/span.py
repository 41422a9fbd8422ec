"""The blocks that people marked as bearing on a query."""

from collections.abc import Sequence

import numpy as np

from rbass.bass.blocks import Example
from rbass.bass.labels.lexical import lexical_scores

_UNMARKED_SHARE = 0.1


def span_scores(examples: Sequence[Example]) -> list[list[float]]:
    """1 or 0. Without marks, the tenth of the blocks that has most of the summary's words."""
    scores = []
    for example in examples:
        marked, count = example.marked, len(example.blocks)
        if not marked:
            order = np.argsort(np.negative(lexical_scores([example])[0]), kind="stable")
            marked = order[: 1 + int(_UNMARKED_SHARE * count)].tolist()
        scores.append(np.isin(range(count), marked).astype(float).tolist())
    return scores
