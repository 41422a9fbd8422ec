"""How alike two sentences are, from static word vectors."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain

import numpy as np
import ot
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from rbass.metrics.word_vectors import Vector

Words = Sequence[str]
Floats = NDArray[np.float64]
_SIF_SMOOTHING = 0.001
_USIF_COMPONENTS = 5
_NEGLIGIBLE = 1e-9
_MOST_SIMPLEX_STEPS = 10**7


class Embeddings:
    """A row for each sentence. Words without a vector are left out."""

    def __init__(
        self,
        sentences: Sequence[Words],
        vectors: Mapping[str, Vector],
        frequencies: Mapping[str, float],
    ) -> None:
        self._sentences = [[word for word in each if word in vectors] for each in sentences]
        self._vectors, self._frequencies = vectors, frequencies

    def bow(self, stop_words: frozenset[str] = frozenset()) -> Floats:
        """A sentence of stop words alone keeps them."""
        content = self._means(lambda word: word not in stop_words)
        return np.where(content.any(axis=1)[:, None], content, self._means(lambda _: 1))

    def sif(self) -> Floats:
        """Arora, Liang and Ma 2017."""
        a = _SIF_SMOOTHING
        return _without_common(self._means(lambda word: a / (a + self._frequency(word))), 1)

    def usif(self) -> Floats:
        """Ethayarajh 2018."""
        size = len(self._frequencies)
        length = sum(map(len, self._sentences)) / len(self._sentences)
        by_chance = 1 - (1 - 1 / size) ** length
        # With no word above chance, `a` would be infinite.
        share = max(1, sum(each > by_chance for each in self._frequencies.values())) / size
        a = max((1 - share) / (share * size / 2), _NEGLIGIBLE)
        means = self._means(lambda word: a / (self._frequency(word) + a / 2))
        return _without_common(means, _USIF_COMPONENTS)

    def _frequency(self, word: str) -> float:
        return self._frequencies.get(word, 0.0)

    def _means(self, weight: Callable[[str], float]) -> Floats:
        means = np.zeros((len(self._sentences), len(next(iter(self._vectors.values())))))
        for mean, words in zip(means, self._sentences, strict=True):
            if words:
                weights = np.array([weight(word) for word in words]) / len(words)
                mean[:] = weights @ np.array([self._vectors[word] for word in words])
        return means


def cosines(first: Floats, second: Floats) -> Floats:
    """Of each row with its partner; 0 where one is zero."""
    return (_unit(first) * _unit(second)).sum(axis=1).clip(-1, 1)


def word_movers_distance(first: Words, second: Words, vectors: Mapping[str, Vector]) -> float:
    """Exact, between vectors of unit length, as gensim's is. Infinite if a side has no vector."""
    bags = [Counter(word for word in words if word in vectors) for words in (first, second)]
    if not all(bags):
        return np.inf
    points = [_unit(np.array([vectors[word] for word in bag], np.float64)) for bag in bags]
    masses = [np.array(list(bag.values())) / bag.total() for bag in bags]
    return float(ot.emd2(*masses, cdist(*points), numItermax=_MOST_SIMPLEX_STEPS))


def word_frequencies(language: str, sentences: Sequence[Words]) -> Mapping[str, float]:
    """wordfreq's or, in a language that it lacks, the sentences' own."""
    import wordfreq

    if language in wordfreq.available_languages():
        return wordfreq.get_frequency_dict(language)
    counts = Counter(chain(*sentences))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def _unit(rows: Floats) -> Floats:
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(norms > _NEGLIGIBLE, norms, np.inf)


def _without_common(rows: Floats, count: int) -> Floats:
    """Less the projections on the first singular vectors, each by its share of their energy."""
    energies, directions = np.linalg.eigh(rows.T @ rows)
    energies, directions = energies[-count:], directions[:, -count:]
    shares = energies / max(energies.sum(), _NEGLIGIBLE)
    return rows - (rows @ directions * shares) @ directions.T
