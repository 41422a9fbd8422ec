"""Sentences as a language model is shown them: without hesitations, which cost as much to read."""

from collections.abc import Sequence
from itertools import groupby

import regex
from text_to_num import alpha2digit

from rbass.summary.passages import is_question
from rbass.text.transcript import Sentence

_LONGEST_SENTENCE = 1500
_FILLER = regex.compile(
    r"(?i)(?<![\w-])(?:u+[hm]+|e+r+m|h+mm+|a+h+|o+h+)(?![\w-])[,.]?\s*|\byou know, "
)
_STUTTER = regex.compile(r"(?i)\b((?:[\p{L}']+ ){0,3}?[\p{L}']+)(?:,? \1\b)+(?!')")
_NOTHING_SAID = regex.compile(
    r"(?i)(?:\W*+(?:okay|ok|alright|all right|so|and|thank you|mm(?:-hmm)?|uh-huh))*+\W*+"
)


def as_lines(sentences: Sequence[Sentence], language: str) -> list[str]:
    """A line for each sentence that says something. A turn opens with its speaker."""
    said: list[tuple[str | None, str]] = []
    for each in sentences:
        text = each.text[:_LONGEST_SENTENCE]
        if language == "en":
            text = _STUTTER.sub(_once, _FILLER.sub("", text))
        answers = text and said and is_question(said[-1][1])
        if answers or not _NOTHING_SAID.fullmatch(text):
            said.append((each.speaker, text))
    return [
        f"{speaker}: {text}" if speaker and not number else text
        for speaker, turn in groupby(said, lambda each: each[0])
        for number, (_, text) in enumerate(turn)
    ]


def _once(repeated: regex.Match[str]) -> str:
    """Unless it is a number, as in "twenty twenty five"."""
    return repeated[1] if alpha2digit(repeated[1], "en", 0) == repeated[1] else repeated[0]
