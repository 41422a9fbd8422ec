"""Words with their times, from a recogniser or a transcript."""

from collections.abc import Iterable
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    """As written, with its punctuation and, in scripts that have them, the space after it."""
    start: float
    end: float
    """In seconds, as a player shows them."""


def join(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()
