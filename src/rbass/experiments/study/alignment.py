"""Which recognised words stand for which gold words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from rbass.metrics.spoken import Spoken, spoken, spoken_words
from rbass.metrics.wer import word_errors
from rbass.punctuation.labels import PunctuatedText, stronger

_WORD_TIMED_SHARE = 0.8


def align(gold: PunctuatedText, asr: PunctuatedText, language: str) -> list[int]:
    """For each gold word, how many recognised words have gone by at its end.

    With times on both sides, a recognised word belongs to the gold segment nearest to its middle,
    and edit distance decides only within a segment.
    """
    said, decoded = spoken(language, gold.words, asr.words)
    said_ends, decoded_ends = [len(gold)], [len(asr)]
    if gold.spans and has_word_times(asr):
        said_ends = list(accumulate(len(list(words)) for _, words in groupby(gold.spans)))
        borders = [(gold.spans[end - 1][1] + gold.spans[end][0]) / 2 for end in said_ends[:-1]]
        middles = np.maximum.accumulate(np.mean(asr.spans, axis=1))
        decoded_ends = [*middles.searchsorted(np.maximum.accumulate(borders)).tolist(), len(asr)]
    parts = zip(pairwise([0, *said_ends]), pairwise([0, *decoded_ends]), strict=True)
    return [
        start + reach
        for part, (start, end) in parts
        for reach in _by_edits(said[slice(*part)], decoded[start:end])
    ]


def carry_marks(gold: PunctuatedText, asr: PunctuatedText, reach: Sequence[int]) -> PunctuatedText:
    marks = [""] * len(asr)
    for mark, end in zip(gold.marks, reach, strict=True):
        if end:
            marks[end - 1] = stronger(marks[end - 1], mark)
    return asr.marked(marks)


def with_word_times(
    gold: PunctuatedText, asr: PunctuatedText | None, reach: Sequence[int]
) -> PunctuatedText:
    """With its own, the recogniser's, or none: its sentences' times would give their ends away."""
    if has_word_times(gold):
        return gold
    if not (asr and has_word_times(asr)):
        return replace(gold, spans=[])
    stops = [asr.spans[0][0], *(stop for _, stop in asr.spans)]
    spans = [
        (asr.spans[start][0] if start < end else stops[end], stops[end])
        for start, end in pairwise([0, *reach])
    ]
    return replace(gold, spans=spans)


def has_word_times(transcript: PunctuatedText) -> bool:
    """A recogniser gives a few words the same times; captions and sentences give most."""
    return len(set(transcript.spans)) > _WORD_TIMED_SHARE * len(transcript)


def spoken_errors(said: str, decoded: str, language: str) -> tuple[int, int]:
    """How many errors, and in how many spoken words."""
    gold, found = spoken_words(language, said, decoded)
    return word_errors(gold, found), len(gold)


def _by_edits(said: Spoken, decoded: Spoken) -> list[int]:
    gold, found = list(chain(*said)), list(chain(*decoded))
    owners = [0, *(number for number, word in enumerate(decoded, 1) for _ in word)]
    reach = [0]
    for edit in Levenshtein.opcodes(gold, found, score_hint=len(gold) // 8):
        steps = range(1, edit.src_end - edit.src_start + 1)
        reach += [owners[min(edit.dest_start + step, edit.dest_end)] for step in steps]
    return [*(reach[end] for end in accumulate(map(len, said[:-1]))), len(decoded)]
