"""What the study's stages pass to each other."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from rbass.punctuation.labels import PunctuatedText

SCENARIOS = ("MT-MP", "AT-MP", "MT-AP", "AT-AP")
"""Manual or automatic transcript, with manual or automatic punctuation."""
SOURCES, DOCUMENTS, SUMMARIES = "sources.jsonl", "documents.jsonl", "summaries.jsonl"
TEXTRANK, EQUAL_LENGTH = "textrank", "{}_equal_length"
Origin = Literal["given", "recognised", "synthesised"]


class StudyText(BaseModel):
    """A record of a manifest, or a text file."""

    id: str
    genre: str = ""
    gold: PunctuatedText
    asr: PunctuatedText | None = None
    origin: Origin = "given"
    """Of `asr`."""
    asr_has_gold_marks: bool = False
    audio: str | None = None
    summaries: list[str] = []
    is_document: bool = True

    @property
    def punctuated(self) -> bool:
        return any(self.gold.marks)


class Document(BaseModel):
    id: str
    source: str
    genre: str
    summaries: list[str]
    punctuated: bool
    """If its gold text is not, it counts for WER and similarity alone."""
    versions: dict[str, PunctuatedText]
    """By scenario."""
    pairs: list[tuple[str, str]] = []
    """Each gold sentence, and what was recognised in its place."""


class Summaries(BaseModel):
    id: str
    genre: str
    references: list[str]
    systems: dict[str, dict[str, list[str]]] = {}
    """By system and scenario, a summary's sentences."""


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(record.model_dump_json() + "\n" for record in records)


def read_records[Record: BaseModel](path: Path, kind: type[Record]) -> Iterator[Record]:
    with path.open("rb") as file:
        yield from map(kind.model_validate_json, file)
