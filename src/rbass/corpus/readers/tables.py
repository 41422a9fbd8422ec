"""Reads CSV and TSV files: a row for each recording, or for each timed segment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines
from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.storage.delimited import LAST_HEADER_LINE, Table, find_table
from rbass.text.clock import seconds_in

# Each field's headings, the preferred first, with letters only.
_HEADINGS = {
    "id": ("id", "recordingid", "videoid"),
    "split": ("split",),
    "audio": ("audio", "audiopath", "audiofile", "audiofilepath", "wav", "filename", "path"),
    "offset": ("offset",),
    "duration": ("duration",),
    "features": ("features",),
    "frame_shift": ("frameshift",),
    "speaker": ("speaker", "speakerid", "speakername"),
    "transcript": ("transcript", "transcription", "sentences", "sentence", "text"),
    "start": ("start", "starttime"),
    "end": ("end", "endtime"),
}
_SUMMARY_HEADINGS = ("summary", "summaries")
_TEXT_FILE_NAME = re.compile(r"(?i)\S+\.(txt|srt|vtt)")


def has_header(path: Path) -> bool:
    return _find_header(path) is not None


def table_entries(path: Path, problems: Problems) -> Iterator[Entry]:
    with problems.at(path):
        if not (header := _find_header(path)):
            raise ValueError(
                f"none of the first {LAST_HEADER_LINE} lines is a header with a `transcript` "
                "or `summary` column"
            )
        entries = _row_entries(path, header, problems)
        timed = any(name in header.headings for name in _HEADINGS["start"] + _HEADINGS["end"])
        turns = "offset" not in header.headings and any(
            name in header.headings for name in _HEADINGS["speaker"]
        )
        yield from (
            _joined(entries, header.separator, timed, problems) if timed or turns else entries
        )


def _find_header(path: Path) -> Table | None:
    texts = (*_HEADINGS["transcript"], *_SUMMARY_HEADINGS)
    others = [name for names in _HEADINGS.values() for name in names]
    return find_table(path, lambda: corpus_lines(path), texts, others)


def _row_entries(path: Path, header: Table, problems: Problems) -> Iterator[Entry]:
    headings = header.headings
    columns = {}
    for field, names in _HEADINGS.items():
        if name := next((name for name in names if name in headings), None):
            if headings.count(name) > 1:
                raise InputError(f"{path}:{header.line}: more than one `{name}` column")
            columns[field] = headings.index(name)
    summaries = [column for column, name in enumerate(headings) if name in _SUMMARY_HEADINGS]
    for number, cells in header.rows([*columns.values(), *summaries]):
        with problems.at(f"{path}:{number}"):
            if fault := header.surplus(cells):
                raise ValueError(fault)
            fields: dict[str, Any] = {name: cells[at] for name, at in columns.items() if cells[at]}
            fields["summaries"] = [cells[column] for column in summaries if cells[column]]
            for text in (fields.get("transcript", ""), *fields["summaries"]):
                if _TEXT_FILE_NAME.fullmatch(text):
                    raise ValueError(f"{text} is a file's name; the cell must hold the text itself")
            if "offset" in columns:
                cut = {name: fields.get(name, "0") for name in ("offset", "duration")}
                fields |= {name: _seconds(cell, header.separator) for name, cell in cut.items()}
            yield Entry(path, number, fields)


def _joined(
    segments: Iterator[Entry], separator: str, timed: bool, problems: Problems
) -> Iterator[Entry]:
    """One entry for the rows that name the same recording."""
    recordings: dict[str, Entry] = {}
    for row in segments:
        with problems.at(row.place):
            fields = row.fields
            key = fields.get("id") or fields.get("audio") or fields.get("features")
            if timed and not key:
                raise ValueError("a row with times needs the `id` or `audio` of its recording")
            times: dict[str, float] = {
                name: _seconds(fields.pop(name), separator)
                for name in ("start", "end")
                if name in fields
            }
            text, summaries = fields.pop("transcript", ""), fields.pop("summaries")
            speaker = fields.pop("speaker", None)
            # These would be the segment's, not a stretch of the recording's audio.
            for name in ("offset", "duration"):
                fields.pop(name, None)
            fresh = Entry(row.file, row.line, {"transcript": [], "summaries": []})
            whole = recordings.setdefault(key or row.place, fresh).fields
            for name, value in fields.items():
                if whole.setdefault(name, value) != value:
                    raise ValueError(f"{name}: {value!r}, where {key!r} had {whole[name]!r}")
            whole["summaries"] += [each for each in summaries if each not in whole["summaries"]]
            if text:
                segment = {"text": text, "speaker": speaker, **times}
                whole["transcript"].append(Segment.model_validate(segment))
    yield from recordings.values()


def _seconds(cell: str, separator: str) -> float:
    if separator == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(
            f"the comma in {cell!r} may mark decimals or thousands; use a decimal point"
        )
    with suppress(ValueError):
        return float(cell)
    try:
        return seconds_in(cell)
    except InputError as error:
        raise ValueError(str(error)) from None
