"""Cuts a transcript into captions that fit a screen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rbass.text.sentences import split
from rbass.text.transcript import Sentence, Transcript, Word, join

# The usual limits of subtitling: two lines of 42 characters, for up to 7 seconds.
_LINE, _LONGEST_SECONDS = 42, 7


def cues(transcript: Transcript) -> Iterator[Sentence]:
    """One speaker's cues never overlap."""
    shown_until: dict[str | None, float] = {}
    # Turn by turn, as an interrupted sentence would otherwise be shown before the interruption.
    turns = (list(turn) for _, turn in groupby(transcript.words, lambda word: word.speaker))
    sentences = (
        each
        for turn in turns
        for each in split(replace(transcript, words=turn, breaks=frozenset()))
    )
    screens = [screen for sentence in sentences for screen in _screens(sentence)]
    for words in sorted(screens, key=lambda words: words[0].start):
        speaker = words[0].speaker
        start = max(words[0].start, shown_until.get(speaker, 0))
        shown_until[speaker] = end = max(words[-1].end, start + 0.01)
        yield Sentence("\n".join(_lines(words)), start, end, speaker)


def timing(cue: Sentence) -> str:
    return f"{_stamp(cue.start or 0)} --> {_stamp(cue.end or 0)}"


def _screens(words: list[Word]) -> list[list[Word]]:
    fits = max(map(len, _lines(words))) <= _LINE
    if len(words) == 1 or (fits and words[-1].end - words[0].start <= _LONGEST_SECONDS):
        return [words]
    return [screen for half in _halves(words) for screen in _screens(half)]


def _lines(words: list[Word]) -> list[str]:
    whole = len(words) == 1 or len(join(words)) <= _LINE
    return [join(words)] if whole else [join(half) for half in _halves(words)]


def _halves(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Cut near the middle, at a pause or a comma if one is close."""

    def cost(cut: int) -> float:
        ease = 20 * (words[cut].start - words[cut - 1].end) + 10 * ("," in words[cut - 1].text)
        return abs(len(join(words[:cut])) - len(join(words[cut:]))) - ease

    cut = min(range(1, len(words)), key=cost)
    return words[:cut], words[cut:]


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
