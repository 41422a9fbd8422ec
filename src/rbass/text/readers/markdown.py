"""Markdown, as the text that it shows."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rbass.text.readers import plain, stamped
from rbass.text.readers.cues import Parsed
from rbass.text.readers.markup import without_tags

SUFFIXES = (".md", ".markdown")
if TYPE_CHECKING:
    from markdown_it.token import Token


def recognises(lines: Sequence[str]) -> bool:
    """Plain text is Markdown too, so only the suffix tells."""
    return False


def read(lines: Sequence[str], name: str) -> Parsed:
    from markdown_it import MarkdownIt

    # `[0:03]: text` would pass for a link's definition, and `List<T>` for HTML.
    parser = MarkdownIt("commonmark", {"html": False}).disable("reference")
    shown = "".join(_blocks(parser.parse("\n".join(lines)))).split("\n")
    return stamped.read([line.lstrip(" •") for line in shown]) or plain.read(shown)


def _blocks(tokens: Sequence[Token]) -> Iterator[str]:
    marker = ""
    for token in tokens:
        if token.type == "list_item_open":
            # A list's number may be a year or an ordinal, so it is kept.
            marker = " " * token.level + (f"{token.info}{token.markup} " if token.info else "• ")
        elif token.type == "inline":
            yield f"{marker}{without_tags(''.join(_inline(token.children or [])))}\n\n"
            marker = ""
        elif token.content:
            yield f"{token.content}\n"


def _inline(tokens: Sequence[Token]) -> Iterator[str]:
    attached, last = [], ""
    for token in tokens:
        text = "\n" if token.type.endswith("break") else token.content
        if token.nesting > 0:
            # To Markdown, `2*3*4` has a 3 in italics.
            attached.append(token.tag != "a" and last[-1:].isascii() and last[-1:].isalnum())
        if token.nesting and (attached[-1] if token.nesting > 0 else attached.pop()):
            text = token.markup
        yield text
        last = text or last
