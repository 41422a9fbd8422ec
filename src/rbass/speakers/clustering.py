"""Groups speaker embeddings into voices, and finds how many there are."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rbass.speakers.embedding import Embeddings, unit

# Two groups are one voice if they are this alike, as a share of how alike each is within itself.
# Unlike a cosine, that share allows for noise and for the pieces' lengths.
_SAME_VOICE = 0.84
# A voice needs this much speech, or this share of a short recording. Less is usually noise.
_LEAST_SECONDS, _LEAST_SHARE = 6, 0.1
_LEAST_WITHIN = 0.3
_REFINEMENTS = 2


def voices(embeddings: Embeddings, seconds: NDArray, count: int | None) -> Embeddings:
    """Each voice's mean embedding. There are `count`, if it is given and the speech allows."""
    least, best = min(_LEAST_SECONDS, _LEAST_SHARE * seconds.sum()), None
    for groups, likeness in _merges(embeddings):
        sizes = np.bincount(groups, seconds)
        largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        large = int(np.count_nonzero(sizes >= least)) or 1
        if not count and likeness < _SAME_VOICE:
            best = groups == largest[:large, None]
            break
        # The last grouping with so many voices. Failing that, the longest pieces.
        if count and (best is None or large >= count):
            best = groups == largest[:count, None]
    assert best is not None
    means = unit(best * seconds @ embeddings)
    for _ in range(_REFINEMENTS):
        nearest = (embeddings @ means.T).argmax(1)
        means = unit((nearest == np.unique(nearest)[:, None]) * seconds @ embeddings)
    return means


def _merges(embeddings: Embeddings) -> Iterator[tuple[NDArray, float]]:
    """Before each merge, every embedding's group, and the likeness of the two that are next."""
    groups, sizes = np.arange(len(embeddings)), np.ones(len(embeddings))
    between = embeddings @ embeddings.T
    np.fill_diagonal(between, -np.inf)
    # What a group of one is taken to have. It counts as one pair, and fades as a group grows.
    usual = float(np.median(between.max(1).clip(min=_LEAST_WITHIN)))
    within, pairs = np.full(len(sizes), usual), np.ones(len(sizes))
    likeness = between / usual
    for _ in range(len(groups) - 1):
        a, b = np.unravel_index(likeness.argmax(), likeness.shape)
        yield groups, float(likeness[a, b])
        across = sizes[a] * sizes[b]
        total = within[a] * pairs[a] + within[b] * pairs[b] + between[a, b] * across - usual
        pairs[a] += pairs[b] + across - 1
        within[a] = max(total / pairs[a], _LEAST_WITHIN)
        between[a] = between[:, a] = np.average(between[[a, b]], 0, sizes[[a, b]])
        between[b] = between[:, b] = likeness[b] = likeness[:, b] = -np.inf
        likeness[a] = likeness[:, a] = between[a] / np.sqrt(within[a] * within)
        sizes[a] += sizes[b]
        groups = np.where(groups == b, a, groups)
    yield groups, -np.inf
