"""The output formats. docs/architecture.md shows how to add one."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple


class InputInfo(NamedTuple):
    """What a result may say of its input."""

    path: Path = Path("-")
    title: str = ""
    media_url: str | None = None
    """Of a recording, from where the result will lie."""


class Format(NamedTuple):
    name: str
    """Also that of its module."""
    suffix: str
    kinds: tuple[str, ...]
    """Its module has a function of each name, from that result and its `InputInfo` to text."""
    joinable: bool = False
    """Several results can follow each other in one stream."""
    names_input: bool = False
    """A result holds its input's path."""

    def render(self, kind: str, result: object, source: InputInfo) -> str:
        return resolve_name(f"rbass.formats.{self.name}:{kind}")(result, source)


_SUMMARIES = ("summary", "notes", "answer")
FORMATS = (
    Format("text", "txt", (*_SUMMARIES, "transcript"), joinable=True),
    Format("markdown", "md", _SUMMARIES, joinable=True),
    Format("html", "html", _SUMMARIES, names_input=True),
    Format("srt", "srt", ("transcript",)),
    Format("vtt", "vtt", ("transcript",)),
    Format("json", "json", (*_SUMMARIES, "transcript"), joinable=True, names_input=True),
)


def formats_of(kind: str) -> dict[str, Format]:
    return {each.name: each for each in FORMATS if kind in each.kinds}
