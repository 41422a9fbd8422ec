"""Where sentences are likely to end in unpunctuated words: by pauses, or by a language model."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

from rbass.text.language import NEGATIONS, is_unfinished, stop_words
from rbass.text.transcript import Word

_USUAL_WORDS, _LONGEST_PIECE = 14, 40
_LENGTH_WEIGHT, _CLAUSE_BONUS = 1.0, 2.0
# A pause of 0.25 s makes a sentence's end as likely as not. One of over a second says no more.
_TELLING_PAUSE, _LONGEST_PAUSE = 0.25, 1.0
_SHORTEST_PAUSE, _WORDS_A_PAUSE = 0.15, 30
# In log odds: more than any pause gives, so that "I would never" keeps what follows it.
_UNFINISHED_COST, _NEGATED_COST = 12, 2
_CLAUSE_END = regex.compile(r"[,;:，、；.?!]\W*$")


def estimated_cuts(run: Sequence[Word], language: str | None, recognised: bool) -> list[int]:
    """Counts of words, from 0 to all of them."""
    texts = [word.text.strip() for word in run]
    pauses = np.array([*(b.start - a.end for a, b in pairwise(run)), 0]).clip(0, _LONGEST_PAUSE)
    clauses = clause_ends(run)
    if recognised or (clauses | (pauses > _SHORTEST_PAUSE)).sum() * _WORDS_A_PAUSE > len(run):
        cues = clauses + _grammar(texts, stop_words(language or "en"))
        odds = 2 * np.log((pauses + 0.05) / (_TELLING_PAUSE + 0.05)) + _CLAUSE_BONUS * cues
    else:
        from rbass.text.masked_lm import odds_of_ends

        odds = odds_of_ends(texts, language)
    unfinished = np.array([is_unfinished(text) for text in texts]) & ~clauses
    negated = np.array([False, *(text.lower() in NEGATIONS for text in texts[:-1])])
    return _best_cuts(odds - _UNFINISHED_COST * unfinished - _NEGATED_COST * negated)


def clause_ends(run: Sequence[Word]) -> np.ndarray:
    return np.array([bool(_CLAUSE_END.search(word.text)) for word in run])


def _grammar(texts: Sequence[str], stop: frozenset[str]) -> np.ndarray:
    """Few sentences end on a bare stop word, and one with a capital most likely opens the next."""
    opens = [text != "I" and text.istitle() and text.lower() in stop for text in texts[1:]]
    return 2 * np.array([*opens, False]) - np.array([text in stop for text in texts]) / 2


def _best_cuts(odds: np.ndarray) -> list[int]:
    """Counts of words at which to cut, given the log odds of an end after each word."""
    lengths = np.arange(_LONGEST_PIECE, 0, -1)
    prior = -_LENGTH_WEIGHT * np.log(lengths / _USUAL_WORDS) ** 2
    best, previous = np.zeros(len(odds) + 1), [0]
    for end in range(1, len(odds) + 1):
        first = max(end - _LONGEST_PIECE, 0)
        totals = best[first:end] + prior[first - end :]
        previous.append(first + int(totals.argmax()))
        best[end] = totals.max() + odds[end - 1]
    cuts = [len(odds)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]
