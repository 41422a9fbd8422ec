"""SRT, WebVTT, YouTube's SBV, and the timed turns of Teams' older export."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import regex

from rbass.errors import InputError
from rbass.text.clock import seconds_in
from rbass.text.readers.cues import Cue, Parsed, divided
from rbass.text.readers.markup import unescaped, without_tags
from rbass.text.readers.turns import with_speakers

SUFFIXES = (".srt", ".vtt", ".sbv")
_TIME = r"(?:\d{1,4}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,6})?"
_EXACT = r"\d{1,4}:\d{1,2}:\d{1,2}[.,]\d{1,6}|\d{1,3}:\d\d[.,]\d{3}"
_ARROW = r"\s*(?:[-–—]+\s*>|→)\s*"
_TIMING = regex.compile(
    rf"(?|({_EXACT}){_ARROW}({_TIME})(?:\s.*)?|({_TIME}){_ARROW}({_TIME})(?:\s+\w+:\S+)*"
    rf"|({_EXACT}),({_EXACT}))"
)
_DAMAGED_TIMING = regex.compile(r"-?\d+:\d+:\d+[.,:]\d.*[>,-]\s*-?\d+:\d|-?\d+:\S*\s*-->\s*\S*$")
_OPENS_EXACTLY = regex.compile(rf"{_EXACT}|\d+:\d\d:\d\d")
_TEAMS_TIME = regex.compile(r"\d+:(?:\d:\d+\.\d+|\d+:\d\.\d+|\d+:\d+\.\d)\s")
_INNER_TIME = regex.compile(rf"<({_TIME})>")
_VOICE = regex.compile(r"(?<![\p{L}\p{N}])<v(?:\.[\w.-]+)?[ \t]+([^<>]{1,200})>")
_OVERRIDE = regex.compile(r"\{\\[^{}]{0,200}\}|\{/?[biu]\}|<lang [\w-]+>")
_ASIDE = regex.compile(r"(NOTE|STYLE|REGION)(\s|$)")
# A cue that rolls on from the last follows it within 2 s. YouTube shows some for 10 ms.
_ROLL_SECONDS, _INSTANT = 2, 0.05
_OPENING_LINES = 12


class _Caption(NamedTuple):
    start: float
    end: float
    rows: list[str]
    speaker: str | None = None


def recognises(lines: Sequence[str]) -> bool:
    """An agenda's `10:00 --> 10:30` has neither seconds nor a cue's number."""
    opening = list(islice(filter(None, map(str.strip, lines)), _OPENING_LINES))
    return any(line.upper().startswith("WEBVTT") for line in opening[:1]) or any(
        _TIMING.fullmatch(line)
        and (before == "1" or _OPENS_EXACTLY.match(line))
        # With speech after it, it is a line of a timed text.
        and not regex.search(r"\s\p{L}+\b(?![:\d])", line)
        for before, line in pairwise(["", *opening])
    )


def read(lines: Sequence[str], name: str) -> Parsed:
    captions = sorted(_captions([line.strip() for line in lines], name), key=lambda c: c.start)
    cues = (cue for caption in _shown_once(captions) for cue in _voices(caption))
    return Parsed(with_speakers([piece for cue in cues for piece in _pieces(cue)]))


def _captions(lines: list[str], name: str) -> Iterator[_Caption]:
    timings = []
    for number, line in enumerate(lines):
        if line[:1].isdigit() and (timing := _TIMING.fullmatch(line)):
            timings.append((number, timing))
        elif ":" in line and _DAMAGED_TIMING.match(line):
            raise InputError(f"{name}:{number + 1}: not a time range: {line[:60]!r}")
    header = [line for line in lines[: timings[0][0] if timings else None] if line]
    webvtt = any(line.upper().startswith("WEBVTT") for line in header)
    if not timings:
        if len(header) > webvtt:
            raise InputError(f"{name}: no captions, as no line gives `START --> END`")
        return
    count = int(header[-1][:18]) if header and header[-1].isdecimal() else None
    teams = not webvtt and count is None and any(_TEAMS_TIME.match(each[0]) for _, each in timings)
    ends = [number for number, _ in timings[1:]] + [len(lines)]
    for (number, timing), following in zip(timings, ends, strict=True):
        start, end = map(_teams_seconds if teams else seconds_in, timing.groups())
        rows, count = _said(lines[number + 1 : following], following < len(lines), webvtt, count)
        speaker = rows.pop(0) if teams and len(rows) > 1 and len(rows[0]) <= 60 else None
        yield _Caption(start, max(start, end), rows, speaker)


def _teams_seconds(time: str) -> float:
    """Teams does not pad the milliseconds: 2.90 is 2.090."""
    whole, _, milliseconds = time.partition(".")
    return seconds_in(f"{whole}.{milliseconds:0>3}")


def _said(
    rows: list[str], followed: bool, webvtt: bool, count: int | None
) -> tuple[list[str], int | None]:
    """The rows that are neither comments nor cues' numbers or names, and the last number seen."""
    said: list[str] = []
    aside = False
    for position, (before, row) in enumerate(pairwise(["text", *rows]), 1):
        if not before and row:
            aside = webvtt and bool(_ASIDE.match(row))
        heads_next = followed and position == len(rows) > 1
        in_sequence = count is not None and row == str(count + 1)
        if row.isdecimal() and (
            (heads_next and (count is not None or not before))
            or (in_sequence and not before and said)
        ):
            count = int(row[:18])
        elif row and not aside and not (webvtt and heads_next and not before):
            said.append(row)
    return said, count


def _shown_once(captions: Sequence[_Caption]) -> Sequence[_Caption]:
    """Rolling captions show a row again above the next. In any others, a repeat was said."""
    plain = [[_plain(row) for row in each.rows] for each in captions]
    fresh, stacked, rolled = [], 0, 0
    shown, shown_until = list[str](), 0.0
    for caption, texts in zip(captions, plain, strict=True):
        rows = [row for row, text in zip(caption.rows, texts, strict=True) if text]
        texts = list(filter(None, texts))
        adds_a_row = len(texts) >= max(len(shown), 2) and caption.end - caption.start > _INSTANT
        counts = range(min(len(shown), len(texts) - adds_a_row), 0, -1)
        near = caption.start - shown_until < _ROLL_SECONDS
        repeated = next((n for n in counts if near and shown[-n:] == texts[:n]), 0)
        stacked, rolled = stacked + (len(texts) > 1), rolled + (0 < repeated < len(texts))
        fresh.append(caption._replace(rows=rows[repeated:]))
        if texts:
            shown, shown_until = texts, caption.end
    word_timed = any(_INNER_TIME.search(row) for each in captions for row in each.rows)
    return fresh if 2 * rolled > stacked and (rolled > 1 or word_timed) else captions


def _plain(row: str) -> str:
    return " ".join(without_tags(_INNER_TIME.sub("", row)).split())


def _voices(caption: _Caption) -> Iterator[Cue]:
    first, *voiced = _VOICE.split(_OVERRIDE.sub("", "\n".join(caption.rows)))
    if voiced and unescaped(first).strip() == ">>":
        first = ""  # It shows a change of speaker, which the voice tells.
    names = [caption.speaker, *map(unescaped, voiced[::2])]
    turns = [
        (n, text) for n, text in zip(names, [first, *voiced[1::2]], strict=True) if _plain(text)
    ]
    times = divided(Cue("", caption.start, caption.end), [_plain(text) for _, text in turns])
    for (speaker, text), span in zip(turns, times, strict=True):
        yield Cue(without_tags(text), *span, speaker)


def _pieces(cue: Cue) -> list[Cue]:
    """A cue with times inside it is split at them."""
    start, end = cue.start or 0, cue.end or 0
    parts = _INNER_TIME.split(cue.text)
    times = [start, *(min(max(seconds_in(time), start), end) for time in parts[1::2]), end]
    pieces: list[Cue] = []
    inside_word = False
    for part, (first, last) in zip(map(unescaped, parts[::2]), pairwise(times), strict=True):
        if inside_word and part[:1].strip():
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + part, end=max(first, last))
        elif part.strip():
            # The space keeps a word in mid-row from being taken for a speaker's label.
            text = " " * bool(pieces) + part.strip(" ")
            pieces.append(cue._replace(text=text, start=first, end=max(first, last)))
        inside_word = not part[-1].isspace() if part else inside_word
    return pieces
