"""TextRank with BM25 between sentences (Barrios et al. 2016), in time linear in the text."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rbass.text.language import terms

Floats = NDArray[np.float64]
_K1, _B = 1.5, 0.75
_COMMON_TERM_SHARE = 0.25
_LEAST_IDF = 0.001
_DAMPING = 0.85
# The error shrinks by the damping factor or more each time: to under 1e-10.
_ITERATIONS = 150


def textrank(sentences: Sequence[str], language: str = "en") -> Floats:
    """Each sentence's score. One that shares no term, or repeats an earlier one, scores 0."""
    first: dict[tuple[str, ...], int] = {}
    for position, sentence in enumerate(sentences):
        first.setdefault(tuple(sorted(terms(sentence, language))), position)
    first.pop((), None)
    scores = np.zeros(len(sentences))
    if first:
        scores[list(first.values())] = _pagerank(_Graph([Counter(bag) for bag in first]))
    return scores


def ranking(sentences: Sequence[str], language: str = "en") -> list[int]:
    """Positions, best first. Of equal sentences the earlier wins."""
    return np.argsort(-textrank(sentences, language).round(12), kind="stable").tolist()


class _Graph:
    """An edge weighs the later sentence's BM25 score, with the earlier as the query.

    Edges are never listed, as their number is quadratic. An edge is a sum over shared terms, so
    running sums along each term's sentences give a product with the whole matrix.
    """

    def __init__(self, bags: Sequence[Counter[str]]) -> None:
        self.size = len(bags)
        numbers: dict[str, int] = {}
        postings = sorted(
            (numbers.setdefault(term, len(numbers)), sentence, count)
            for sentence, bag in enumerate(bags)
            for term, count in bag.items()
        )
        term, sentence, count = np.array(postings).T
        holders = np.bincount(term)
        idf = np.log((self.size - holders + 0.5) / (holders + 0.5))
        idf[idf < 0] = _COMMON_TERM_SHARE * idf.mean()
        lengths = np.bincount(sentence, count)
        damper = _K1 * (1 - _B + _B * lengths / lengths.mean())
        weight = idf[term] * count * (_K1 + 1) / (count + damper[sentence])

        links = (holders[term] > 1) & (idf[term] >= _LEAST_IDF)
        term = term[links]
        self._sentence, self._count, self._weight = sentence[links], count[links], weight[links]
        self._start, self._end = term.searchsorted(term), term.searchsorted(term, "right")

    def times(self, vector: Floats) -> Floats:
        values = vector[self._sentence]
        queries = np.cumulative_sum(self._count * values, include_initial=True)
        answers = np.cumulative_sum(self._weight * values, include_initial=True)
        earlier = queries[:-1] - queries[self._start]
        later = answers[self._end] - answers[1:]
        sums = self._weight * earlier + self._count * later
        return np.bincount(self._sentence, sums, self.size)


def _pagerank(graph: _Graph) -> Floats:
    degrees = graph.times(np.ones(graph.size))
    linked = degrees > 0
    scores = start = linked / (linked.sum() or 1)
    for _ in range(_ITERATIONS):
        shares = scores / np.where(linked, degrees, 1)
        scores = (1 - _DAMPING) * start + _DAMPING * graph.times(shares)
    return scores
