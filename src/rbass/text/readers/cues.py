"""What every reader gives, and how that becomes a transcript's words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import isfinite
from typing import NamedTuple

import regex

from rbass.errors import InputError
from rbass.text.language import identify
from rbass.text.readers.markup import without_controls
from rbass.text.tokens import written_words
from rbass.text.transcript import Transcript, Word

_ENDS_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff5e]")
# A word that is on screen longer than it takes to say is followed by a pause.
_SECONDS_A_WORD, _SECONDS_A_LETTER = 0.2, 0.07


class Cue(NamedTuple):
    """A stretch of one speaker's speech: a caption, a line, a turn or a single word."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    opens: bool = False
    """Whether the layout starts a sentence here."""
    depth: int = 0
    """How many lists it lies in."""
    confidence: float | None = None
    language: str | None = None


class Parsed(NamedTuple):
    cues: Sequence[Cue]
    language: str | None = None
    """Where the file states it."""
    recognised: bool = False
    """Whether a recogniser timed each word. Such cues also hold their own spaces."""
    duration: float | None = None


def speaking_time(text: str) -> float:
    return _SECONDS_A_WORD + _SECONDS_A_LETTER * len(text)


def divided(cue: Cue, texts: Sequence[str]) -> list[tuple[float, float]]:
    """The times of a cue's parts, by their lengths. 0 without times."""
    if cue.start is None or cue.end is None:
        return [(0, 0)] * len(texts)
    letters = list(accumulate(map(len, texts), initial=0))
    pace = max(cue.end - cue.start, 0) / max(letters[-1], 1)
    return list(pairwise(round(cue.start + pace * count, 3) for count in letters))


def transcript_of(reading: Parsed, name: str, language: str | None) -> Transcript:
    words: list[Word] = []
    breaks, lists, open_lists, cue_starts = set(), [], list[int](), []
    for cue in reading.cues:
        if not all(time is None or (isfinite(time) and time >= 0) for time in cue[1:3]):
            raise InputError(f"{name}: {cue.text[:40]!r} has an impossible time")
        while len(open_lists) > cue.depth:
            lists.append(range(open_lists.pop(), len(words)))
        open_lists += [len(words)] * (cue.depth - len(open_lists))
        if cue.opens:
            breaks.add(len(words))
        if said := _words(cue, reading.recognised):
            cue_starts.append(len(words))
            words += said
    lists += [range(first, len(words)) for first in open_lists]
    timed = any(cue.start is not None for cue in reading.cues)
    last = max((word.end for word in words), default=0) if timed else None
    return Transcript(
        words,
        language or reading.language or identify(word.text for word in words),
        reading.duration or last,
        timed=timed,
        recognised=reading.recognised,
        breaks=frozenset(breaks),
        lists=tuple(lists),
        cue_starts=tuple(cue_starts),
    )


def _words(cue: Cue, recognised: bool) -> list[Word]:
    rows = [" ".join(row.split()) for row in without_controls(cue.text).split("\n")]
    text = "".join(row + " " * (not _ENDS_UNSPACED.match(row[-1])) for row in rows if row)
    if recognised and text:
        text = text.rstrip() + " " * cue.text[-1].isspace()
    texts = [text] if recognised and text and " " not in text[:-1] else written_words(text)
    if len(texts) == 1 and not recognised and cue.start is not None and cue.end is not None:
        cue = cue._replace(end=min(cue.end, cue.start + speaking_time(text)))
    speaker = " ".join(without_controls(cue.speaker or "").split()) or None
    return [
        Word(text, start, end, speaker, cue.confidence, cue.language)
        for text, (start, end) in zip(texts, divided(cue, texts), strict=True)
    ]
