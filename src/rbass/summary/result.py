"""What `summarize` gives."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from rbass.text.transcript import NO_SPEECH, Sentence

NOT_FOUND = "Nothing found, as no word of the question's subject was said"


@dataclass(frozen=True)
class JudgedBlock:
    """A block of the input, and what became of it."""

    start: float | None
    end: float | None
    kept: bool
    """Whether the summary drew on it."""
    relevance: float | None
    """From 0 to 1. None where a trained model did not judge it."""


@dataclass(frozen=True)
class Chapter:
    title: str
    start: float | None
    sentences: list[int]
    """Positions in the summary's sentences."""


@dataclass(frozen=True)
class Line:
    """A sentence of the input."""

    sentence: Sentence
    drafted: bool
    """Whether only the cheap recogniser heard it."""


@dataclass(frozen=True)
class Summary:
    summary: str
    """Empty if there is no speech, or none about the question."""
    language: str | None
    duration: float | None
    sentences: list[Sentence] = field(default_factory=list)
    """The summary's own if it is extractive; else what it was written from."""
    blocks: list[JudgedBlock] = field(default_factory=list)
    chapters: list[Chapter] = field(default_factory=list)
    extractive: bool = True
    warnings: list[str] = field(default_factory=list)
    final: bool = True
    """False while more audio may come."""
    transcript: list[Line] = field(default_factory=list, compare=False, repr=False)
    """All that was said, for the page. A trained model gives none."""

    @property
    def why_empty(self) -> str:
        return NOT_FOUND if any(NOT_FOUND in each for each in self.warnings) else NO_SPEECH

    def __str__(self) -> str:
        return self.summary

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(replace(self, transcript=[]))
        return {name: value for name, value in fields.items() if name != "transcript"}
