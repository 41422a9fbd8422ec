"""A study's JSON Lines manifests. docs/study.md describes the format."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from rbass.corpus.problems import Problems
from rbass.corpus.readers.json_lines import json_entries
from rbass.corpus.records import Segment
from rbass.experiments.study.records import StudyText
from rbass.punctuation.labels import PunctuatedText
from rbass.storage.remote import locate

# Such as {vocalsound}, in meeting corpora.
_ANNOTATION = regex.compile(r"\{\w+\}")


def _named(*names: str) -> Any:
    return Field([], validation_alias=AliasChoices(*names))


class _Line(BaseModel):
    """The later names of a field are those of the QMSum and AMI corpora."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    split: str | None = None
    genre: str = Field("", validation_alias=AliasChoices("genre", "source"))
    audio: str | None = None
    transcript: list[Segment] = _named("transcript", "sentences", "text", "meeting_transcripts")
    asr: list[Segment] | None = None
    summaries: list[str] = _named("summaries", "summary", "abstractive", "general_query_list")

    @field_validator("transcript", "asr", mode="before")
    @classmethod
    def _as_segments(cls, value: Any) -> list[Any]:
        parts = [{"text": part} if isinstance(part, str) else part for part in _listed(value)]
        return [
            {"text": part.get("content", part.get("word")), **part}
            if isinstance(part, dict)
            else part
            for part in parts
        ]

    @field_validator("transcript", "asr")
    @classmethod
    def _in_order(cls, segments: list[Segment]) -> list[Segment]:
        if len({segment.start is None for segment in segments}) > 1:
            raise ValueError("give times for every segment, or for none")
        for segment in segments:
            segment.text = _ANNOTATION.sub(" ", segment.text)
        return sorted(segments, key=lambda segment: segment.span[0])

    @field_validator("summaries", mode="before")
    @classmethod
    def _as_texts(cls, value: Any) -> list[Any]:
        return [part.get("answer") if isinstance(part, dict) else part for part in _listed(value)]


def read_manifest(path: Path) -> Iterator[tuple[str, str | None, StudyText]]:
    """Each record's place, the split that it names, and its contents."""
    problems = Problems()
    for entry in json_entries(path, problems):
        with problems.at(entry.place):
            line = _Line.model_validate(entry.fields)
            source = StudyText(
                id=line.id or line.audio or f"{path.name}:{entry.line}",
                genre=line.genre.strip(),
                gold=PunctuatedText.parse(line.transcript),
                asr=None if line.asr is None else PunctuatedText.parse(line.asr),
                audio=line.audio and locate(Path(os.path.abspath(path.parent / line.audio))),
                summaries=[" ".join(each.split()) for each in line.summaries if each.strip()],
            )
        yield entry.place, line.split, source


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
