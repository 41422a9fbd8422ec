"""Reads SRT and WebVTT as what is said, once, without markup."""

import html
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from rbass.errors import InputError
from rbass.text.clock import seconds_in

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
_TIMING = regex.compile(rf"({_TIME})\s*-->\s*({_TIME})(?:\s.*)?")
_INNER_TIME = regex.compile(rf"<({_TIME})>")
_MARKUP = regex.compile(r"</?[A-Za-z][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
_UNSPOKEN = regex.compile(r"\[[^\[\]]{0,80}\]|\([\p{Lu} ]{4,40}\)|[♪♫]|>>+|^\s*-(?!\d)")
_SPEAKER = regex.compile(r"^(?:>>|-)?\s*\p{Lu}[\p{Lu}\d .'’-]{1,30}:(?=\s|$)")
_ASIDE = regex.compile(r"(NOTE|STYLE|REGION)(\s|$)")
# A cue that rolls on from the last follows it within this many seconds.
_ROLL_SECONDS = 2


class Cue(NamedTuple):
    text: str
    start: float
    end: float


def are_captions(lines: Sequence[str]) -> bool:
    opening = [line.strip() for line in lines[:50] if line.strip()]
    return any(_TIMING.fullmatch(line) for line in opening[:3]) or (
        bool(opening) and opening[0].upper().startswith("WEBVTT")
    )


def read_cues(lines: Sequence[str], name: str) -> list[Cue]:
    """In order of time. A cue with times inside it is split at them."""
    cues: list[Cue] = []
    shown: list[str] = []
    shown_until = 0.0
    # Among captions that are all in capitals, a name cannot be told from speech.
    names_show = sum(map(str.isupper, lines)) < sum(line != line.upper() for line in lines)
    for start, end, rows in sorted(_blocks(lines, name), key=lambda block: block[0]):
        rows = [_SPEAKER.sub("", row) for row in rows] if names_show else rows
        rows = [row for row in rows if _plain(row)]
        plain = [_plain(row) for row in rows]
        repeated = _overlap(shown, plain) if start - shown_until < _ROLL_SECONDS else 0
        if fresh := rows[repeated:]:
            cues += _pieces(" ".join(map(_spoken, fresh)), start, end)
        if plain:
            shown, shown_until = plain, end
    return cues


def _blocks(lines: Sequence[str], name: str) -> Iterator[tuple[float, float, list[str]]]:
    lines = [line.strip() for line in lines]
    timings = [number for number, line in enumerate(lines) if _is_timing(line)]
    if not timings and any(line and not line.upper().startswith("WEBVTT") for line in lines):
        raise InputError(f"{name}: no captions, as no line gives `START --> END`")
    for number, following in pairwise([*timings, len(lines)]):
        if not (match := _TIMING.fullmatch(lines[number])):
            raise InputError(f"{name}:{number + 1}: not a time range: {lines[number][:60]!r}")
        start, end = map(seconds_in, match.groups())
        rows = lines[number + 1 : following]
        if following < len(lines) and len(rows) > 1 and (rows[-1].isdigit() or not rows[-2]):
            rows.pop()  # the next cue's number or name
        yield start, max(start, end), _said(rows)


def _is_timing(line: str) -> bool:
    return "-->" in line and line[0].isdigit() and ":" in line.partition("-->")[0]


def _said(rows: list[str]) -> list[str]:
    """After an empty line comes a comment, or the number and text of a cue without times."""
    said, aside = [], False
    for before, row in pairwise(["text", *rows]):
        if not before:
            aside = bool(_ASIDE.match(row))
        if not (aside or (row.isdigit() and not before)):
            said.append(row)
    return said


def _overlap(shown: list[str], rows: list[str]) -> int:
    """How many of the rows were the last ones on the screen already."""
    counts = range(min(len(shown), len(rows), 4), 0, -1)
    return next((count for count in counts if shown[-count:] == rows[:count]), 0)


def _pieces(text: str, start: float, end: float) -> list[Cue]:
    parts = _INNER_TIME.split(text)
    times = [start, *(min(max(seconds_in(time), start), end) for time in parts[1::2]), end]
    cues: list[Cue] = []
    inside_word = False
    for part, (first, last) in zip(map(html.unescape, parts[::2]), pairwise(times), strict=True):
        if words := " ".join(part.split()):
            if inside_word and not part[0].isspace():
                words, first = cues[-1].text + words, cues.pop().start
            cues.append(Cue(words, first, max(first, last)))
        inside_word = not part[-1].isspace() if part else inside_word
    return cues


def _spoken(row: str) -> str:
    return _UNSPOKEN.sub(" ", _MARKUP.sub("", row).replace("&gt;&gt;", ">>"))


def _plain(row: str) -> str:
    return " ".join(_INNER_TIME.sub("", _spoken(row)).split())
