"""Reads CSV and TSV files: a row for each recording, or for each timed segment."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rbass.data.entries import Entry, corpus_lines
from rbass.data.problems import Problems
from rbass.errors import InputError
from rbass.records import Segment
from rbass.storage.files import MAX_LINE_CHARACTERS
from rbass.text.clock import seconds_in

_SEPARATORS, _SELDOM_QUOTED = "\t,;|", "\t|"
_LAST_HEADER_LINE, _LONGEST_HEADER = 50, 10_000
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

csv.field_size_limit(MAX_LINE_CHARACTERS)


class _Header(NamedTuple):
    line: int
    separator: str
    headings: list[str]
    quoted: bool


def has_header(path: Path) -> bool:
    return _find_header(path) is not None


def table_entries(path: Path, problems: Problems) -> Iterator[Entry]:
    with problems.at(path):
        if not (header := _find_header(path)):
            raise ValueError(
                f"none of the first {_LAST_HEADER_LINE} lines is a header with a `transcript` "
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


def _find_header(path: Path) -> _Header | None:
    """The line and separator that give the most known headings. A title may be one of them."""
    texts = {*_HEADINGS["transcript"], *_SUMMARY_HEADINGS}
    known = texts.union(*_HEADINGS.values())
    candidates = [
        _Header(number, separator, _headings(cells), line.startswith('"'))
        for number, line in enumerate(islice(corpus_lines(path), _LAST_HEADER_LINE), 1)
        for separator in _SEPARATORS
        for cells in csv.reader([line[:_LONGEST_HEADER]], delimiter=separator)
    ]
    return max(
        (each for each in candidates if texts.intersection(each.headings)),
        key=lambda each: len(known.intersection(each.headings)),
        default=None,
    )


def _headings(cells: list[str]) -> list[str]:
    return [re.sub(r"\(.*|[\W\d_]", "", cell.lower()) for cell in cells]


def _row_entries(path: Path, header: _Header, problems: Problems) -> Iterator[Entry]:
    headings = header.headings
    columns = {}
    for field, names in _HEADINGS.items():
        if name := next((name for name in names if name in headings), None):
            if headings.count(name) > 1:
                raise InputError(f"{path}:{header.line}: more than one `{name}` column")
            columns[field] = headings.index(name)
    summaries = [column for column, name in enumerate(headings) if name in _SUMMARY_HEADINGS]
    for number, cells in _rows(
        path, header, _quoting(path, header, [*columns.values(), *summaries])
    ):
        cells = [cell.strip() for cell in cells] + [""] * (len(headings) - len(cells))
        # Files that were joined repeat their header.
        if not any(cells) or _headings([cell[:100] for cell in cells]) == headings:
            continue
        with problems.at(f"{path}:{number}"):
            if any(cells[len(headings) :]):
                raise ValueError(
                    f"{len(cells)} cells under {len(headings)} headings; put a cell that holds "
                    f"{header.separator!r} in double quotes"
                )
            fields: dict[str, Any] = {name: cells[at] for name, at in columns.items() if cells[at]}
            fields["summaries"] = [cells[column] for column in summaries if cells[column]]
            for text in (fields.get("transcript", ""), *fields["summaries"]):
                if _TEXT_FILE_NAME.fullmatch(text):
                    raise ValueError(f"{text} is a file's name; the cell must hold the text itself")
            if "offset" in columns:
                cut = {name: fields.get(name, "0") for name in ("offset", "duration")}
                fields |= {name: _seconds(cell, header.separator) for name, cell in cut.items()}
            yield Entry(path, number, fields)


def _quoting(path: Path, header: _Header, columns: list[int]) -> bool:
    """Spreadsheets quote the cells of a TSV file. To most other programs, a quote is just text.

    It is text if quotes do not pair, or if they would join lines that are each a whole row.
    """
    if header.quoted or header.separator not in _SELDOM_QUOTED:
        return True
    whole = range(max(*columns, 1) + 1, len(header.headings) + 1)
    try:
        for _, cells in _rows(path, header, True):
            lines = [line for line in header.separator.join(cells).split("\n") if line]
            if len(lines) > 1 and all(line.count(header.separator) + 1 in whole for line in lines):
                return False
    except InputError:
        return False
    return True


def _rows(path: Path, header: _Header, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line + "\n" for line in islice(corpus_lines(path), header.line, None)),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = header.line + 1
    try:
        for cells in reader:
            yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{number}: a cell's double quotes do not pair ({error})") from None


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
