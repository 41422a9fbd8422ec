"""What `notes` and `ask` give."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from rbass.summary.result import Summary
from rbass.text.transcript import Sentence

NOT_DISCUSSED = "That was not discussed"


@dataclass(frozen=True)
class Item:
    text: str
    owner: str | None
    """Who is to act, if it is an action and they are known."""
    sources: list[Sentence]
    quoted: bool = False
    """Whether the text is its sources' own, as they did not support what the model wrote."""

    @property
    def start(self) -> float | None:
        return self.sources[0].start


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]
    start: float | None = None
    """Of a chapter."""


@dataclass(frozen=True)
class Notes(Summary):
    """Its `summary` is all the items' text, and its `sentences` are what the model read."""

    sections: list[Section] = field(default_factory=list)

    @classmethod
    def of(cls, read: Summary, sections: list[Section], **more: Any) -> Self:
        sections = [each for each in sections if each.items]
        text = " ".join(item.text for each in sections for item in each.items)
        kept = {each.name: getattr(read, each.name) for each in fields(Summary)}
        return replace(cls(**kept), summary=text, extractive=False, sections=sections, **more)

    @property
    def why_empty(self) -> str:
        return "Nothing to note" if self.transcript else super().why_empty


@dataclass(frozen=True)
class Answer(Notes):
    answer: str | None = None
    sources: list[Sentence] = field(default_factory=list)

    @property
    def why_empty(self) -> str:
        return NOT_DISCUSSED if self.transcript else super().why_empty
