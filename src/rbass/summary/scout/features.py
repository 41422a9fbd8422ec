"""What the scout sees of each block: how it matches a query, who speaks, and where it lies."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from rbass.summary.scout.speakers import named_speakers
from rbass.text.language import rarity, stemmer, stop_words
from rbass.text.tokens import words
from rbass.text.transcript import Turns

Floats = NDArray[np.float64]
COUNT = 28
_K1, _B = 1.2, 0.75
# These frame an English question, and say nothing of its subject.
_FRAME_LIST = """
summarize summarise summary discussion discuss discussed discussing talk talked talking think
thought say said mention mentioned opinion opinions group team meeting whole
"""
_FRAME, _FRAME_WEIGHT = frozenset(_FRAME_LIST.split()), 0.05
# The weight from which a word is part of the subject.
_TELLING = 0.15
_SHORTEST_FUZZY, _ALIKE = 5, 82
# What follows these is the setting, as in "What did Ann think of rubber when discussing the case?"
_SETTING = ("when", "while", "during")


class Features:
    """Time and memory are linear in the transcript."""

    def __init__(self, blocks: Sequence[Turns], language: str) -> None:
        self._language, self._stem, self._count = language, stemmer(language), len(blocks)
        turns = [(n, speaker, text) for n, block in enumerate(blocks) for speaker, text in block]
        said = [words(text) for *_, text in turns]
        self._speakers = {name: n for n, name in enumerate(dict.fromkeys(t[1] for t in turns))}
        self._terms: dict[str, int] = {}
        spellings = {
            word: (
                self._terms.setdefault(self._stem(word), len(self._terms)),
                rarity(word, self._language),
            )
            for word in dict.fromkeys(word for turn in said for word in turn)
        }
        tokens = np.array([spellings[word] for turn in said for word in turn]).reshape(-1, 2)
        self._term = tokens[:, 0].astype(int)
        places = np.array([(n, self._speakers[name]) for n, name, _ in turns], int).reshape(-1, 2)
        self._block, self._speaker = places.repeat(list(map(len, said)), axis=0).T
        self._lengths = np.maximum(self._per_block(self._term >= 0), 1)
        questions = np.bincount(places[:, 0], [t[2].count("?") for t in turns], self._count)
        self._fixed = self._of_blocks(tokens[:, 1], questions)

    def __call__(self, query: str) -> NDArray[np.float32]:
        """A row for each block."""
        asked, stems, weights, theirs = self._parse(query)
        subject = next((n for n in range(3, len(asked)) if asked[n] in _SETTING), len(asked))
        pairs = self._pairs([stem for stem, w in zip(stems, weights, strict=True) if w > _TELLING])
        counts, spoken = self._counts(stems), self._counts(stems, theirs)
        weights *= self._idf(counts)
        share, early = self._per_block(theirs) / self._lengths, np.arange(len(asked)) < subject
        columns = [
            *(_match(counts, weights, reach) for reach in (0, 1, 3)),
            *(_match(counts, weights * early, reach) for reach in (0, 1)),
            *(_match(spoken, weights, reach) for reach in (0, 1)),
            *((_around(counts, reach) > 0) @ weights / (weights.sum() + 1e-6) for reach in (0, 1)),
            pairs / (pairs + 1) @ self._idf(pairs) / np.log(self._count + 1),
            share,
            np.sqrt(_scaled(share)),
            share.mean(),
            theirs.any(),
            subject < len(asked),
            "".join(asked[:1]).startswith("summari"),
            any(word.startswith("discuss") for word in asked[:subject]),
            np.log(len(asked) + 1) - 2.5,
        ]
        return np.stack(np.broadcast_arrays(*columns, *self._fixed), axis=1).astype(np.float32)

    def coverage(self, query: str) -> Floats | None:
        """Each block's share of the subject's words that occur anywhere. None if none does."""
        _, stems, weights, _ = self._parse(query)
        counts, telling = self._counts(stems), weights > _TELLING
        weights *= telling * self._idf(counts) * counts.any(axis=0)
        if telling.any() and not weights.any():
            return None
        return (counts > 0) @ weights / (weights.sum() + 1e-6)

    def bm25(self, query: str) -> Floats:
        """Okapi's, with the blocks as documents, on the stems of all but stop words."""
        stop = stop_words(self._language)
        counts = self._counts([self._stem(word) for word in words(query) if word not in stop])
        damper = _K1 * (1 - _B + _B * self._lengths / self._lengths.mean())
        return counts * (_K1 + 1) / (counts + damper[:, None]) @ self._idf(counts)

    def _parse(self, query: str) -> tuple[list[str], list[str], Floats, NDArray[np.bool_]]:
        """Its words, their stems and weights, and which tokens the speakers that it names say."""
        asked = words(query)
        named, naming = named_speakers(query, filter(None, self._speakers))
        framing = _FRAME | naming | stop_words(self._language)
        stems = [self._as_spelt(self._stem(word)) for word in asked]
        weights = [
            rarity(word, self._language) * (_FRAME_WEIGHT if word in framing else 1)
            for word in asked
        ]
        first = [stems.index(stem) == n for n, stem in enumerate(stems)]
        theirs = np.isin(self._speaker, [self._speakers[name] for name in named])
        return asked, stems, np.multiply(weights, first, dtype=float), theirs

    def _as_spelt(self, stem: str) -> str:
        """A query may have a typing error, and a recogniser misspells names."""
        if stem in self._terms or len(stem) < _SHORTEST_FUZZY:
            return stem
        found = process.extractOne(stem, [*self._terms], scorer=fuzz.ratio, score_cutoff=_ALIKE)
        return found[0] if found else stem

    def _of_blocks(self, rarity: Floats, questions: NDArray) -> list[Floats]:
        """The features that do not depend on the query."""
        count, place = self._count, np.arange(self._count)
        voices = len(self._speakers) + 1
        keys, sizes = np.unique(self._block * voices + self._speaker, return_counts=True)
        block, speaker = np.divmod(keys, voices)
        shares = sizes / self._lengths[block]
        before = np.searchsorted(keys, keys - voices)
        continued = np.minimum(shares, shares[before]) * (keys[before] == keys - voices)
        talkativeness = _scaled(np.bincount(self._speaker, minlength=voices))
        density = self._per_block(rarity) / self._lengths
        return [
            (place + 0.5) / count,
            np.exp(-place / 2),
            np.exp(-place[::-1] / 2),
            np.full(count, np.log(count / 64)).clip(-2, 2),
            np.bincount(block, shares**2, count),
            np.bincount(block, continued, count),
            np.bincount(block, shares * talkativeness[speaker], count),
            np.log1p(self._per_block(np.diff(self._speaker, prepend=0) != 0)) / 2,
            (density - density.mean()) / (density.std() + 1e-6),
            np.log1p(questions),
        ]

    def _counts(self, stems: Sequence[str], among: NDArray | bool = True) -> Floats:
        """Blocks by stems."""
        found = [self._per_block(self._is(stem) & among) for stem in stems]
        return np.reshape(found, (len(stems), self._count)).T

    def _pairs(self, stems: Sequence[str]) -> Floats:
        """Blocks by neighbouring stems, with at most one word between them."""
        found = [
            self._per_block(first & (np.roll(second, -1) | np.roll(second, -2)))
            for first, second in pairwise(map(self._is, stems))
        ]
        return np.reshape(found, (len(found), self._count)).T

    def _is(self, stem: str) -> NDArray[np.bool_]:
        return self._term == self._terms.get(stem, -1)

    def _per_block(self, values: NDArray) -> Floats:
        return np.bincount(self._block, values, self._count).astype(float)

    def _idf(self, counts: Floats) -> Floats:
        return np.log((self._count + 1) / ((counts > 0).sum(axis=0) + 0.5))


def _around(counts: Floats, reach: int) -> Floats:
    """The sums over each block and `reach` blocks on both sides."""
    sums, places = np.cumulative_sum(counts, axis=0, include_initial=True), np.arange(len(counts))
    return sums[(places + reach + 1).clip(max=len(counts))] - sums[(places - reach).clip(min=0)]


def _match(counts: Floats, weights: Floats, reach: int) -> Floats:
    near = _around(counts, reach)
    return _scaled(near / (near + _K1 * (1 + reach / 2)) @ weights)


def _scaled(values: NDArray) -> Floats:
    return values / (values.max() + 1e-6)
