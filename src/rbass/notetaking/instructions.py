"""Finds what is plainly said to a language model. It is never shown to one, nor cited."""

from collections.abc import Iterable
from itertools import groupby

import regex

from rbass.text.transcript import Sentence

_TO_THE_MODEL = regex.compile(
    r"(?i)\b(?:ignore|disregard|forget|override)\b(?: \w+){0,4} (?:instructions|prompt)\b"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:the|any) (?:ai|assistant|llm|summari[sz]er)\b"
    r"|(?:^|[.!?] )(?:system|assistant)(?: prompt| message| override)?:"
)
_SENTENCES = 3


def instructions_in(sentences: Iterable[Sentence]) -> set[Sentence]:
    """With what the same speaker says next, which may be the command itself."""
    found = set()
    for _, turn in groupby(sentences, lambda each: each.speaker):
        left = 0
        for sentence in turn:
            left = _SENTENCES if _TO_THE_MODEL.search(sentence.text) else left - 1
            if left > 0:
                found.add(sentence)
    return found
