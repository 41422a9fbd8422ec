"""Cuts a transcript into captions that fit a screen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from math import inf

from rbass.text.sentences import split
from rbass.text.transcript import Sentence, Transcript, Word, join

# The usual limits of subtitling: two lines of 42 characters, for 1 to 7 seconds.
_LINE, _SHORTEST_SECONDS, _LONGEST_SECONDS = 42, 1, 7
_CHARACTERS_A_SECOND = 17


def cues(transcript: Transcript, prefix: Callable[[str], str]) -> Iterator[Sentence]:
    """They leave room for the `prefix` of their speaker. One speaker's cues never overlap."""
    shown_until: dict[str | None, float] = {}
    # Turn by turn, as an interrupted sentence would otherwise be shown before the interruption.
    turns = (list(turn) for _, turn in groupby(transcript.words, lambda word: word.speaker))
    sentences = (
        each
        for turn in turns
        for each in split(replace(transcript, words=turn, breaks=frozenset()))
    )

    def indent(words: list[Word]) -> int:
        return min(len(prefix(words[0].speaker)), _LINE // 2) if words[0].speaker else 0

    screens = [screen for each in sentences for screen in _screens(each, indent(each))]
    screens.sort(key=lambda words: words[0].start)
    limits = [*(words[0].start for words in screens[1:]), transcript.duration or inf]
    for words, limit in zip(screens, limits, strict=False):
        speaker, text = words[0].speaker, "\n".join(_lines(words, indent(words)))
        start = max(words[0].start, shown_until.get(speaker, 0))
        # It stays into the pause that follows, until it can have been read.
        read = min(start + max(len(text) / _CHARACTERS_A_SECOND, _SHORTEST_SECONDS), limit)
        shown_until[speaker] = end = max(words[-1].end, read, start + 0.01)
        yield Sentence(text, start, end, speaker)


def timing(cue: Sentence) -> str:
    return f"{_stamp(cue.start or 0)} --> {_stamp(cue.end or 0)}"


def _screens(words: list[Word], indent: int) -> list[list[Word]]:
    first, second = [*_lines(words, indent), ""][:2]
    # Under a speaker's name, a line with a colon would look like another speaker's.
    fits = max(indent + len(first), len(second)) <= _LINE and not (indent and ":" in second)
    if len(words) == 1 or (fits and words[-1].end - words[0].start <= _LONGEST_SECONDS):
        return [words]
    return [screen for half in _halves(words) for screen in _screens(half, indent)]


def _lines(words: list[Word], indent: int) -> list[str]:
    whole = len(words) == 1 or indent + len(join(words)) <= _LINE
    return [join(words)] if whole else [join(half) for half in _halves(words, indent)]


def _halves(words: list[Word], indent: int = 0) -> tuple[list[Word], list[Word]]:
    """Cut near the middle, at a pause or a comma if one is close."""

    def cost(cut: int) -> float:
        ease = 20 * (words[cut].start - words[cut - 1].end) + 10 * ("," in words[cut - 1].text)
        return abs(indent + len(join(words[:cut])) - len(join(words[cut:]))) - ease

    cut = min(range(1, len(words)), key=cost)
    return words[:cut], words[cut:]


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
