"""A summary as text, Markdown or a page."""

import re
from collections.abc import Sequence
from itertools import batched

from rbass.formats.transcripts import spoken
from rbass.summary.result import Stretch, Summary
from rbass.text.clock import clock

_MOST_BARS = 720
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def as_text(summary: Summary) -> str:
    if not summary.extractive:
        return summary.summary
    return "\n".join(_stamp(each.start, "[{}] ") + spoken(each) for each in summary.sentences)


def as_markdown(summary: Summary, title: str) -> str:
    parts = [f"# {_escaped(title)}"]
    if not summary.summary:
        parts.append("No speech found.")
    elif not summary.extractive:
        parts.append(_escaped(summary.summary))
    elif not summary.chapters:
        parts.append(_bullets(summary, list(range(len(summary.sentences)))))
    for chapter in summary.chapters:
        parts.append(f"## {_stamp(chapter.start, '{} ')}{_escaped(chapter.title)}".rstrip())
        parts.append(_bullets(summary, chapter.sentences))
    return "\n\n".join(parts)


def as_html(summary: Summary, title: str, media_url: str | None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("rbass.formats", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("summary.html.jinja")
    return page.render(
        summary=summary, title=title, media=media_url, clock=clock, bars=_bars(summary.blocks)
    )


def _bars(blocks: Sequence[Stretch]) -> list[Stretch]:
    """No more than a page is wide enough to show."""
    return [
        Stretch(
            group[0].start,
            group[-1].end,
            any(block.kept for block in group),
            max((block.relevance for block in group if block.relevance is not None), default=None),
        )
        for group in batched(blocks, len(blocks) // _MOST_BARS + 1)
    ]


def _bullets(summary: Summary, positions: list[int]) -> str:
    sentences = (summary.sentences[position] for position in positions)
    return "\n".join(
        f"- {_stamp(each.start, '**{}** ')}{_escaped(spoken(each))}" for each in sentences
    )


def _stamp(seconds: float | None, form: str) -> str:
    return "" if seconds is None else form.format(clock(seconds))


def _escaped(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)
