"""Praat's TextGrid, long or short: the same numbers and strings, with or without their names."""

from collections.abc import Iterator, Sequence

import regex

from rbass.errors import InputError
from rbass.text.readers.cues import Cue, Parsed
from rbass.text.readers.markup import without_sounds, without_tags

SUFFIXES = (".textgrid",)
_VALUE = regex.compile(r'"((?:[^"]|"")*+)"|!.*|(?<![^\s=])(-?\.?\d[\d.eE+-]*)(?!\S)')
# Aligners name a tier `words`, or `Ann - words`.
_TIER_NAME = regex.compile(r"(?i)(?:(.+?)(?: - |[_ /-]))?(words?|text|transcript\w*|utterances?)")
_NOT_SPEECH = regex.compile(r"(?i)(?:.*[^a-z])?(?:phon\w*|syll\w*|tones?|notes?|comments?|noises?)")
_SILENCES = frozenset(("sil", "sp", "spn", "<eps>", "<sil>", "<p:>"))


def recognises(lines: Sequence[str]) -> bool:
    return any("ooTextFile" in line for line in lines[:5])


def read(lines: Sequence[str], name: str) -> Parsed:
    found = (match for match in _VALUE.finditer("\n".join(lines)) if match[0][0] != "!")
    try:
        tiers = _tiers(match[2] or match[1].replace('""', '"') for match in found)
    except StopIteration, ValueError:
        raise InputError(f"{name}: not a whole TextGrid") from None
    cues, seen = [], set()
    # Of one speaker's tiers, that of whole utterances has the punctuation.
    for title, intervals in sorted(tiers, key=lambda tier: len(tier[1])):
        kind = _TIER_NAME.fullmatch(title)
        speaker = kind[1] if kind else title
        if intervals and not _NOT_SPEECH.fullmatch(title) and not (kind and speaker in seen):
            cues += [each._replace(speaker=speaker) for each in intervals]
            seen.add(speaker)
    return Parsed(sorted(cues, key=lambda cue: cue.start or 0))


def _tiers(values: Iterator[str]) -> list[tuple[str, list[Cue]]]:
    _, kind, _, _, count = (next(values, "") for _ in range(5))
    if kind != "TextGrid":
        raise ValueError
    tiers = []
    for _ in range(int(count)):
        kind, title, _, _, size = [next(values) for _ in range(5)]
        width = 3 if kind == "IntervalTier" else 2
        rows = [[next(values) for _ in range(width)] for _ in range(int(size))]
        cues = [
            Cue(without_sounds(without_tags(text)), float(start), float(end))
            for start, end, text in (rows if kind == "IntervalTier" else [])
        ]
        tiers.append((title, [c for c in cues if c.text.strip() and c.text not in _SILENCES]))
    return tiers
