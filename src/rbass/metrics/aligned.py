"""Pairs summaries with their references: by id where both sides have one, else by position."""

import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rbass.corpus.records import MAX_SUMMARY_CHARACTERS
from rbass.errors import InputError
from rbass.metrics.score_files import (
    DOCUMENT,
    FILE_COLUMNS,
    REFERENCE,
    SUMMARY,
    Line,
    ScoreFile,
    read_score_file,
)


class Aligned(NamedTuple):
    texts: list[str]
    references: list[list[str]]
    documents: list[str]
    """Empty if there is no file of them."""


def read_aligned(
    hypotheses: Path, references: Sequence[Path], documents: Path | None = None
) -> Aligned:
    """An empty hypothesis counts, and scores 0. A line that is empty in every file does not."""
    files = [read_score_file(hypotheses, SUMMARY)]
    files += [read_score_file(path, REFERENCE) for path in references]
    for path, rows in files:
        for row in rows:
            if any(len(text) > MAX_SUMMARY_CHARACTERS for text in row.texts):
                raise InputError(f"{path}:{row.line}: over {MAX_SUMMARY_CHARACTERS:,} characters")
    if documents:
        files.append(read_score_file(documents, DOCUMENT))
    aligned = Aligned([], [], [])
    for summary, *others in _side_by_side(files):
        source = others.pop() if documents else None
        if present := [text for row in others for text in row.texts]:
            aligned.texts.append("".join(summary.texts))
            aligned.references.append(present)
            if source:
                aligned.documents.append(_filled(source, f"{documents}", "document"))
        elif summary.texts or summary.ids:
            _filled(others[0], f"{references[0]}", "reference")
    if not aligned.texts:
        raise InputError(f"{hypotheses}: nothing to score")
    return aligned


def _filled(row: Line, path: str, what: str) -> str:
    if row.texts:
        return row.texts[0]
    if not row.line:
        raise InputError(f"{path}: no {what} for {next(iter(row.ids.values()))!r}")
    raise InputError(f"{path}:{row.line}: no {what} for this line")


def _side_by_side(files: list[ScoreFile]) -> Iterator[tuple[Line, ...]]:
    """The first file with ids gives the order of the others that have them."""
    leader = next((file for file in files if file.id_columns), None)
    columns = [
        _joined(leader, file) if leader and file is not leader and file.id_columns else file.rows
        for file in files
    ]
    count = max(
        (n for rows in columns for n, row in enumerate(rows, 1) if row.texts or row.ids), default=0
    )
    longer = next(file for file, rows in zip(files, columns, strict=True) if len(rows) >= count)
    for file, rows in zip(files, columns, strict=True):
        if len(rows) < count:
            raise InputError(f"{file.path}: has {len(rows)} lines, where {longer.path} has {count}")
    return zip(*columns, strict=False)


def _joined(leader: ScoreFile, file: ScoreFile) -> list[Line]:
    """The file's row for each of the leader's. One that it lacks is empty, and on line 0."""
    shared = [column for column in leader.id_columns if column in file.id_columns]
    ours, theirs = ((shared or each.id_columns)[0] for each in (leader, file))
    forms = list(zip(_id_forms(leader, ours), _id_forms(file, theirs), strict=True))
    if not set(forms[0][0]) & set(forms[0][1]):
        forms.sort(key=lambda pair: -len(set(pair[0]) & set(pair[1])))
    wanted, given = _by_id(leader, ours, forms[0][0]), _by_id(file, theirs, forms[0][1])
    if extra := [row for key, row in given.items() if key not in wanted]:
        more = f" (nor for {len(extra) - 1:,} more)" if len(extra) > 1 else ""
        raise InputError(
            f"{file.path}:{extra[0].line}: {leader.path} has no `{ours}` for "
            f"{extra[0].ids[theirs]!r}{more}"
        )
    return [given.get(key, Line(0, [], {ours: row.ids[ours]})) for key, row in wanted.items()]


def _id_forms(file: ScoreFile, column: str) -> list[list[str]]:
    """As written; for paths also below their common folder, as names, and without the suffix."""
    if bare := next((row for row in file.rows if column not in row.ids), None):
        raise InputError(f"{file.path}:{bare.line}: no `{column}`")
    ids = [unicodedata.normalize("NFC", row.ids[column]) for row in file.rows]
    if column not in FILE_COLUMNS:
        return [ids] * 6
    paths = [posixpath.normpath(each.replace("\\", "/")) for each in ids]
    folder = posixpath.commonpath([posixpath.dirname(f"./{each}") for each in paths])
    below = [each.lstrip("/").removeprefix(folder).lstrip("/") for each in paths]
    forms = [paths, below, list(map(posixpath.basename, paths))]
    return forms + [[posixpath.splitext(each)[0] for each in form] for form in forms]


def _by_id(file: ScoreFile, column: str, ids: list[str]) -> dict[str, Line]:
    rows: dict[str, Line] = {}
    for key, row in zip(ids, file.rows, strict=True):
        if (first := rows.setdefault(key, row)) is not row:
            before, now = first.ids[column], row.ids[column]
            fault = f"{now!r} repeats" if before == now else f"{key!r} may be {now!r} or {before!r}"
            raise InputError(f"{file.path}: {fault}, on lines {first.line} and {row.line}")
    return rows
