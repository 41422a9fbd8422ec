"""Summaries and notes as Markdown."""

import re
from collections.abc import Iterable

from rbass.formats import InputInfo
from rbass.formats.text import spoken, stamp, written
from rbass.notetaking.result import Answer, Notes
from rbass.summary.result import Summary
from rbass.text.transcript import Sentence

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def summary(result: Summary, source: InputInfo) -> str:
    parts = [f"# {_escaped(source.title)}"]
    if not result.summary:
        parts.append(f"{result.why_empty}.")
    elif not result.extractive:
        parts.append(_escaped(result.summary))
    elif not result.chapters:
        parts.append(_bullets(result.sentences))
    for chapter in result.chapters:
        parts.append(f"## {stamp(chapter.start, '{} ')}{_escaped(chapter.title)}".rstrip())
        parts.append(_bullets(result.sentences[n] for n in chapter.sentences))
    return "\n\n".join(parts)


def notes(result: Notes, source: InputInfo) -> str:
    parts = [f"# {_escaped(source.title)}", *[f"{result.why_empty}."] * (not result.sections)]
    for section in result.sections:
        parts.append(f"## {stamp(section.start, '{} ')}{_escaped(section.title)}")
        lines = (f"- {_escaped(written(n))}{stamp(n.start, ' ({})')}" for n in section.items)
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def answer(result: Answer, source: InputInfo) -> str:
    sources = ["## Sources", _bullets(result.sources)] if result.sources else []
    return "\n\n".join([notes(result, source), *sources])


def _bullets(sentences: Iterable[Sentence]) -> str:
    return "\n".join(
        f"- {stamp(each.start, '**{}** ')}{_escaped(spoken(each))}" for each in sentences
    )


def _escaped(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)
