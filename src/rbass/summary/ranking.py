"""Which sentences make the summary: those that add most of what a summary is likely to say."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from math import inf

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from rbass.summary.phrases import Floats, Phrases, Weights
from rbass.text.tokens import words, written_words

WEIGHTS = files("rbass.summary") / "ranking.json"
"""As the ranking recipe fits them."""
_SHORTEST_DEFAULT, _LONGEST_DEFAULT = 3, 20
_FAVOUR, _LEAST_SPELLING_MATCH, _SHORTEST_FUZZY = 4, 80, 6
_FRAGMENT_WORDS = 5
_MOST_MISSES, _MOST_TRIED = 10, 500
# Shares of the input's greatest substance, below which a sentence or a phrase is partly filler.
_FILLER_SENTENCE, _FILLER_PHRASE = 0.06, 0.2
# So that a summary spans its input, sentences within this share of it from a chosen one lose.
_NEIGHBOURHOOD, _CROWDING = 0.1, 0.3
# Chosen on validation data: a term's worth beside a pair's, and a sentence's cost beyond its words.
_TERM_WORTH, _SENTENCE_COST = 0.3, 8


def default_length(passage_count: int) -> int:
    """In passages: 3 for a few minutes of speech, 8 for twenty, 14 for an hour."""
    return min(max(round(0.6 * passage_count**0.5), _SHORTEST_DEFAULT), _LONGEST_DEFAULT)


class Ranking:
    longest_default = _LONGEST_DEFAULT

    def __init__(
        self,
        sentences: Sequence[str],
        language: str,
        favoured: Sequence[str] = (),
        recognised: bool = False,
        weights: Mapping[str, Weights] | None = None,
    ) -> None:
        self._sentences = sentences
        spoken = [words(sentence) for sentence in sentences]
        self._said = [" ".join(each) for each in spoken]
        self._phrases = phrases = Phrases(spoken, language)
        weights = weights or _weights()
        self._worth = phrases.probabilities(weights["phrases"])
        self._worth *= np.where(phrases.kind == 0, _TERM_WORTH, 1)
        wanted = [" ".join(words(term)) for term in favoured]
        mentions = [any(_mentions(said, term) for term in wanted) for said in self._said]
        substance = phrases.substance(weights["sentences"])
        substance = np.where(mentions, 1, substance / substance.max())
        # What recurs in filler, such as "sounds good", is no subject, wherever else it stands.
        around = np.exp(phrases.mean_over_holders(np.log(substance)))
        self._worth *= np.minimum(around / _FILLER_PHRASE, 1)
        self._cost = np.array([len(each) + _SENTENCE_COST for each in spoken], float)
        if recognised:
            # A recogniser writes capitals, so a small letter shows a cut inside a sentence.
            cut = np.array([*(sentence[0].islower() for sentence in sentences), False])
            self._cost *= 1.0 + cut[:-1] + cut[1:]
        # A factor, so that a favoured sentence that adds nothing still gains nothing.
        self._cost /= np.where(mentions, _FAVOUR, np.minimum(substance / _FILLER_SENTENCE, 1))

    @property
    def relevance(self) -> Floats:
        """From 0 to 1, which is the best sentence's."""
        scores = self._scores(self._worth)
        return scores / max(scores.max(), 1e-12)

    def __iter__(self) -> Iterator[int]:
        """Positions, best first. A phrase counts for the first sentence that brings it."""
        worth, room = self._worth.copy(), np.ones(count := len(self._said))
        for _ in range(count):
            yield (best := int(np.where(room > 0, room * self._scores(worth), -1).argmax()))
            worth[self._phrases.phrase[self._phrases.sentence == best]] = 0
            nearness = 1 - np.abs(np.arange(count) - best) / (_NEIGHBOURHOOD * count)
            room = np.minimum(room, 1 - _CROWDING * nearness)
            room[best] = 0

    def _scores(self, worth: Floats) -> Floats:
        phrases = self._phrases
        return np.bincount(phrases.sentence, worth[phrases.phrase], len(self._cost)) / self._cost

    def choose(
        self,
        sentences: int | None = None,
        words: int | None = None,
        sizes: Sequence[float] | None = None,
    ) -> list[int]:
        """Positions, best first. Under a limit, the best alone if none fits.

        `sizes` are in the limit's unit. Whatever has an infinite one is never chosen.
        """
        sizes = sizes or [len(written_words(each)) if words else 1 for each in self._sentences]
        allowed: Iterator[int] = (position for position in self if sizes[position] < inf)
        if not (limit := words or sentences):
            allowed = islice(allowed, min(default_length(len(sizes)), self.longest_default))
        room: float = limit or inf
        chosen: dict[str, int] = {}
        misses: list[int] = []
        for position in allowed:
            if self._said[position] not in chosen and sizes[position] <= room:
                chosen[self._said[position]] = position
                room -= sizes[position]
            else:
                misses.append(position)
            # Far down the ranking, only fragments would fit.
            if chosen and (len(misses) > _MOST_MISSES or room < (_FRAGMENT_WORDS if words else 1)):
                break
            if len(misses) > _MOST_TRIED:
                break
        return list(chosen.values()) or misses[:1]


@cache
def _weights() -> dict[str, Weights]:
    return json.loads(WEIGHTS.read_bytes())


def _mentions(said: str, term: str) -> bool:
    """A draft misspells names, so a long term need only be nearly there."""
    if len(term) < _SHORTEST_FUZZY or len(said) < len(term):
        return bool(term) and f" {term} " in f" {said} "
    return partial_ratio(term, said) >= _LEAST_SPELLING_MATCH
