"""What was said: the one form that readers and recognisers give, and that outputs take."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Word(NamedTuple):
    text: str
    """As written, with its punctuation and, in scripts that have them, the space after it."""
    start: float
    end: float
    """In seconds, as a player shows them. 0 in a transcript without times."""
    speaker: str | None = None
    confidence: float | None = None
    """From 0 to 1, where a recogniser gave one."""
    language: str | None = None
    """Where a recogniser identified it. A recording may hold several."""


def join(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


@dataclass(frozen=True)
class Transcript:
    words: list[Word]
    language: str | None
    """That of most of the speech. None if there is none, or if it cannot be told."""
    duration: float | None = None
    warnings: list[str] = field(default_factory=list)
    timed: bool = True
    recognised: bool = False
    """Whether a recogniser timed each word, so that the gaps between words are real pauses."""
    breaks: frozenset[int] = frozenset()
    """Counts of words after which the layout ends a sentence."""

    @property
    def text(self) -> str:
        return join(self.words)

    def to_dict(self) -> dict[str, Any]:
        words = [
            {"word": word.text.strip()} | dict(zip(Word._fields[1:], word[1:], strict=True))
            for word in self.words
        ]
        fields = {name: getattr(self, name) for name in ("language", "duration", "warnings")}
        return {"text": self.text, "words": words, **fields}
