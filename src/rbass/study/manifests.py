"""A study's JSON Lines manifests. docs/study.md describes the format."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, field_validator

from rbass.bulk import locate
from rbass.cascade.marks import Transcript
from rbass.errors import InputError, describe
from rbass.files import read_lines
from rbass.records import Segment
from rbass.study.records import Source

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


def read_manifest(path: Path) -> Iterator[tuple[str, str | None, Source]]:
    """Each record's place, the split that it names, and its contents."""
    for number, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        place = f"{path}:{number}"
        try:
            line = _Line.model_validate(json.loads(text, object_pairs_hook=_fold_keys))
        except ValidationError as error:
            raise InputError(f"{place}: {describe(error)}") from None
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(f"{place}: not a JSON object on one line ({cause})") from None
        source = Source(
            id=line.id or line.audio or f"{path.name}:{number}",
            genre=line.genre.strip(),
            gold=Transcript.parse(line.transcript),
            asr=None if line.asr is None else Transcript.parse(line.asr),
            audio=line.audio and locate(Path(os.path.abspath(path.parent / line.audio))),
            summaries=[" ".join(each.split()) for each in line.summaries if each.strip()],
        )
        yield place, line.split, source


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in pairs if value is not None}
