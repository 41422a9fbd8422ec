"""A summary as a page, with a player, a timeline and the transcript."""

from collections.abc import Sequence
from itertools import batched
from urllib.parse import unquote

from rbass.formats import InputInfo
from rbass.formats.pages import template
from rbass.formats.text import written
from rbass.notetaking.result import Notes
from rbass.summary.result import JudgedBlock, Summary
from rbass.text.clock import clock

_MOST_BARS = 720


def summary(result: Summary, source: InputInfo) -> str:
    sections = result.sections if isinstance(result, Notes) else None
    cited = {each for section in sections or [] for item in section.items for each in item.sources}
    return template("rbass.formats", "summary.html.jinja").render(
        summary=result,
        title=source.title,
        media=source.media_url,
        location=unquote(source.media_url or ""),
        clock=clock,
        sections=sections,
        written=written,
        quoted=set(result.sentences) if sections is None else cited,
        bars=_bars(result.blocks),
    )


notes = answer = summary


def _bars(blocks: Sequence[JudgedBlock]) -> list[JudgedBlock]:
    """No more than a page is wide enough to show."""
    return [
        JudgedBlock(
            group[0].start,
            group[-1].end,
            any(block.kept for block in group),
            max((block.relevance for block in group if block.relevance is not None), default=None),
        )
        for group in batched(blocks, len(blocks) // _MOST_BARS + 1)
    ]
