"""Gives written words the times of the recognised words that are spelt most like them.

Letters are compared rather than words, and in Latin transliteration, so that a recogniser's
misspellings, and its choice of script or of word boundaries, cost little.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from rbass.text.transcript import Word

# In letters: a run that occurs once in each text is an anchor, and a shorter match may be chance.
_ANCHOR, _SHORTEST_MATCH = 12, 4
# A word is found if this share of the letters within so many of it matched.
_FOUND_SHARE, _CONTEXT = 0.3, 100
_SECONDS_A_LETTER = 0.07
_NOT_A_LETTER = re.compile("[^a-z0-9]+")
_OPENS, _CLOSES = regex.compile(r"[\p{Ps}\p{Pi}¿¡]+\s*"), regex.compile(r"[^\w\p{Ps}\p{Pi}¿¡]\W*")
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}\W*$")

Times = NDArray[np.float64]
"""A row of start and end for each word or letter."""


class Alignment(NamedTuple):
    words: list[Word]
    found: list[bool]
    """For each word, whether the passage around it was recognised. If not, its time is a guess."""
    written: list[bool]
    """For each recognised word, whether the passage around it is in the text."""


def align(texts: Sequence[str], recognised: Sequence[Word], start: float, end: float) -> Alignment:
    """Every one of the words in `texts`, in order, with times from `start` to `end`."""
    groups = _with_punctuation(texts)
    joined = ["".join(group) for group in groups]
    written, lengths = _letters(joined)
    spoken, counts = _letters([word.text for word in recognised])
    partners = np.full(len(written), -1)
    for here, there, size in _matches(written, spoken):
        partners[here : here + size] = range(there, there + size)
    matched = [each[each >= 0] for each in np.split(partners, lengths.cumsum()[:-1])]
    letter_times = _letter_times(recognised, counts).clip(start, end)
    times = _word_times(joined, lengths, matched, letter_times, start, end)
    times = np.maximum.accumulate(times.ravel()).reshape(-1, 2).round(3).clip(start, end)
    taken = np.zeros(len(spoken), bool)
    taken[partners[partners >= 0]] = True
    sizes = list(map(len, groups))
    spans = np.repeat(times, sizes, axis=0).tolist()
    return Alignment(
        [Word(text, first, last) for text, (first, last) in zip(texts, spans, strict=True)],
        np.repeat(_found(partners >= 0, lengths), sizes).tolist(),
        _found(taken, counts).tolist(),
    )


def _with_punctuation(texts: Sequence[str]) -> list[list[str]]:
    """Each word with the marks that stand apart from it, which share its time."""
    groups: list[list[str]] = []
    for last, text in pairwise(["", *texts]):
        if groups and (_OPENS.fullmatch(last) or _CLOSES.fullmatch(text)):
            groups[-1].append(text)
        else:
            groups.append([text])
    return groups


def _word_times(
    texts: Sequence[str],
    lengths: NDArray[np.int64],
    matched: Sequence[NDArray[np.int64]],
    letter_times: Times,
    start: float,
    end: float,
) -> Times:
    """`matched` has, for each word, the recognised letters that its own are paired with."""
    times = np.zeros((len(texts), 2))
    recognised = [2 * len(each) > length for each, length in zip(matched, lengths, strict=True)]
    for number in np.flatnonzero(recognised).tolist():
        times[number] = _span(letter_times[matched[number]])
    for first, last in np.flatnonzero(np.diff([True, *recognised, True])).reshape(-1, 2).tolist():
        low = matched[first - 1][-1] + 1 if first else 0
        high = matched[last][0] if last < len(texts) else len(letter_times)
        sizes = lengths[first:last].clip(min=1)
        if 2 * (high - low) >= sizes.sum():
            times[first:last] = _over_speech(sizes, letter_times[low:high])
        else:
            opens = times[first - 1, 1] if first else start
            closes = times[last, 0] if last < len(texts) else end
            before = [texts[first - 1] if first else ".", *texts[first:last]]
            times[first:last] = _over_pause(sizes, before, opens, max(opens, closes))
    return times


def _letters(texts: Sequence[str]) -> tuple[str, NDArray[np.int64]]:
    """All the words' letters, and how many each has."""
    plain = [_NOT_A_LETTER.sub("", anyascii(text).lower()) for text in texts]
    return "".join(plain), np.array(list(map(len, plain)), np.int64)


def _letter_times(words: Sequence[Word], counts: NDArray[np.int64]) -> Times:
    spans = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
    starts, ends = np.repeat(spans, counts, axis=0).T
    steps = (ends - starts) / np.repeat(counts, counts)
    positions = np.arange(len(starts)) - np.repeat(counts.cumsum() - counts, counts)
    return np.column_stack([starts + steps * positions, starts + steps * (positions + 1)])


def _matches(written: str, spoken: str) -> Iterator[tuple[int, int, int]]:
    """Equal runs, in order: where each starts in either text, and its length.

    Edit distance takes quadratic time, so it decides only between one anchor and the next.
    """
    corners = [(0, 0), *_anchors(written, spoken), (len(written), len(spoken))]
    for (here, there), (next_here, next_there) in pairwise(corners):
        edits = Levenshtein.editops(written[here:next_here], spoken[there:next_there])
        for match in edits.as_matching_blocks():
            if match.size >= _SHORTEST_MATCH:
                yield here + match.a, there + match.b, match.size


def _anchors(written: str, spoken: str) -> list[tuple[int, int]]:
    """The middles of the longest series of anchors that is in the same order in both texts."""
    theirs = _unique_runs(spoken)
    pairs = [(at, theirs[run]) for run, at in _unique_runs(written).items() if run in theirs]
    # Patience sorting: of the series of each length, the one that ends earliest.
    ends: list[int] = []
    lengths = []
    for _, there in pairs:
        lengths.append(length := bisect_left(ends, there))
        ends[length : length + 1] = [there]
    series: list[tuple[int, int]] = []
    wanted = len(ends) - 1
    for (here, there), length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
            if not series or min(series[-1][0] - here, series[-1][1] - there) >= _ANCHOR:
                series.append((here, there))
    return [(here + _ANCHOR // 2, there + _ANCHOR // 2) for here, there in reversed(series)]


def _unique_runs(letters: str) -> dict[str, int]:
    runs = [letters[at : at + _ANCHOR] for at in range(len(letters) - _ANCHOR + 1)]
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}


def _span(letters: Times) -> tuple[float, float]:
    """One letter that matched across a pause must not stretch its word over the pause."""
    start, end = letters[len(letters) // 2]
    reach = _SECONDS_A_LETTER * (len(letters) + 2)
    return max(letters[0, 0], start - reach), min(letters[-1, 1], end + reach)


def _over_speech(sizes: NDArray[np.int64], letters: Times) -> list[tuple[float, float]]:
    """Words that were recognised as others share out those words' time."""
    edges = np.cumulative_sum(sizes, include_initial=True) * len(letters) // sizes.sum()
    return [_span(letters[low : max(high, low + 1)]) for low, high in pairwise(edges)]


def _over_pause(sizes: NDArray[np.int64], before: Sequence[str], start: float, end: float) -> Times:
    """Words that were not recognised at all. The time to spare goes where sentences end.

    `before` has the word before each of the gaps around them.
    """
    seconds = sizes * min(_SECONDS_A_LETTER, (end - start) / sizes.sum())
    weights = np.array([1.0 if _ENDS_SENTENCE.search(text) else 1e-6 for text in before])
    gaps = (end - start - seconds.sum()) * weights / weights.sum()
    ends = start + (gaps[:-1] + seconds).cumsum()
    return np.column_stack([ends - seconds, ends])


def _found(matched: NDArray[np.bool_], lengths: NDArray[np.int64]) -> NDArray[np.bool_]:
    total, edges = (np.cumulative_sum(each, include_initial=True) for each in (matched, lengths))
    low, high = (edges[:-1] - _CONTEXT).clip(min=0), (edges[1:] + _CONTEXT).clip(max=len(matched))
    return total[high] - total[low] >= _FOUND_SHARE * (high - low)
