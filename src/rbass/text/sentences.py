"""Splits words into sentences: by their marks, else by pauses, else by a language model."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import regex
import sentencex

from rbass.text.language import stop_words
from rbass.text.transcript import Transcript, Word

_LONGEST_BARE, _LONGEST_MARKED, _LONGEST_HEARD = 60, 120, 50
_USUAL_WORDS, _LONGEST_PIECE = 14, 40
_LENGTH_WEIGHT, _CLAUSE_BONUS = 1.0, 2.0
# A pause of this length makes a sentence's end as likely as not.
_TELLING_PAUSE = 0.25
_SHORTEST_PAUSE, _WORDS_A_PAUSE = 0.15, 30
_SILENCE_THAT_ENDS = 3.0
_WINDOW = 400
_CLAUSE_END = regex.compile(r"[,;:，、；.?!]\W*$")
_LETTER = regex.compile(r"[\p{L}\p{N}]")


def split(document: Transcript, heard: bool = False) -> list[list[Word]]:
    """No word is changed. `heard` words are a recogniser's, whose pauses can be trusted."""
    said, sentences = document.words, []
    ends = _marked_ends(document)
    if heard:
        # Whisper closes a clip with a full stop even where the sentence goes on in the next.
        ends = [
            end for end in ends if end in (0, len(said)) or not _goes_on(said[end - 1], said[end])
        ]
    # In text that has its marks, a long sentence is taken to be one.
    marked = len(said) < _LONGEST_BARE * (len(ends) - 2)
    for start, end in pairwise(ends):
        run = said[start:end]
        longest = _LONGEST_HEARD if heard else _LONGEST_BARE
        if not heard and len(run) > longest and (marked or _clause_ends(run).sum() > 2):
            longest = _LONGEST_MARKED
        cuts = best_cuts(_odds(run, document, heard)) if len(run) > longest else [0, len(run)]
        sentences += [run[first:last] for first, last in pairwise(cuts)]
    return [each for each in sentences if any(_LETTER.search(word.text) for word in each)]


def without_stubs(said: list[Word], language: str) -> list[Word]:
    """A draft's sentence may turn out to carry a few words of its neighbours."""
    if not (ends := _ends_among(said, language)):
        return said
    opens_late = said[0].text[0].islower() and 3 * ends[0] < len(said)
    breaks_off = not _CLAUSE_END.search(said[-1].text) and 3 * ends[-1] > 2 * len(said)
    return said[ends[0] if opens_late else 0 : ends[-1] if breaks_off else None]


def best_cuts(odds: np.ndarray) -> list[int]:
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


def _marked_ends(document: Transcript) -> list[int]:
    said, start = document.words, 0
    ends = {0, len(said), *document.breaks}
    # sentencex takes time quadratic in a paragraph's length, so it gets a window at a time.
    while start < len(said):
        found = _ends_among(said[start : start + _WINDOW], document.language or "en")
        ends.update(start + end for end in found)
        start += max(found, default=_WINDOW - 1)
    if document.timed:
        ends.update(np.flatnonzero(_pauses(said) > _SILENCE_THAT_ENDS) + 1)
    return sorted(ends)


def _ends_among(said: Sequence[Word], language: str) -> list[int]:
    """Only between words: a mark inside one, as in a web address, ends nothing."""
    offsets = list(accumulate(len(word.text) for word in said))
    text, ends = "".join(word.text for word in said), []
    for sentence in sentencex.get_sentence_boundaries(language, text):
        mark = sentence["start_index"] + len(sentence["text"].rstrip())
        holder = bisect_left(offsets, mark)
        if holder < len(said) - 1 and not _LETTER.search(text[mark : offsets[holder]]):
            ends.append(holder + 1)
    return ends


def _odds(run: Sequence[Word], document: Transcript, heard: bool) -> np.ndarray:
    pauses, clauses = _pauses(run), _clause_ends(run)
    if heard or (clauses | (pauses > _SHORTEST_PAUSE)).sum() * _WORDS_A_PAUSE > len(run):
        cues = clauses + _grammar(run, stop_words(document.language or "en"))
        return 2 * np.log((pauses + 0.05) / (_TELLING_PAUSE + 0.05)) + _CLAUSE_BONUS * cues

    from rbass.text.masked_lm import odds_of_ends

    return odds_of_ends([word.text.strip() for word in run], document.language)


def _goes_on(word: Word, following: Word) -> bool:
    return following.text[0].islower() and following.start - word.end < _SILENCE_THAT_ENDS / 3


def _grammar(run: Sequence[Word], stop: frozenset[str]) -> np.ndarray:
    """Few sentences end on a bare stop word, and one with a capital most likely opens the next."""
    texts = [word.text.strip() for word in run]
    opens = [text != "I" and text.istitle() and text.lower() in stop for text in texts[1:]]
    return 2 * np.array([*opens, False]) - np.array([text in stop for text in texts]) / 2


def _clause_ends(run: Sequence[Word]) -> np.ndarray:
    return np.array([bool(_CLAUSE_END.search(word.text)) for word in run])


def _pauses(said: Sequence[Word]) -> np.ndarray:
    return np.array([*(max(b.start - a.end, 0) for a, b in pairwise(said)), 0])
