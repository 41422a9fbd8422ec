"""Reads one file of `rbass score`: lines of text, JSON Lines, a JSON array, CSV or TSV."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rbass.errors import InputError
from rbass.storage.delimited import Table, find_table, heading
from rbass.storage.files import read_lines

# All as `heading` gives them, the preferred first.
FILE_COLUMNS = ("file", "filename", "path", "audio", "audiopath", "audiofile", "audiofilepath")
ID_COLUMNS = ("id", "recordingid", "videoid", "docid", "uttid", "key", *FILE_COLUMNS)
_LIST_COLUMNS = ("summaries", "references", "refs")
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
# Left in output saved from a terminal, where they would fuse with the next word.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class Role(NamedTuple):
    name: str
    columns: tuple[str, ...]
    """Groups of names. The first group that a file has any of counts."""
    several: bool = False
    """Whether a row may hold more than one text, as `reference 1` and `reference 2`."""


SUMMARY = Role("summary", ("hypothesis hyp prediction pred candidate", "summary output", "text"))
REFERENCE = Role(
    "reference",
    ("reference references ref refs gold", "summary summaries target highlights", "text"),
    several=True,
)
DOCUMENT = Role("document", ("document transcript article", "text source"))


class Line(NamedTuple):
    line: int
    texts: list[str]
    """Without the empty ones."""
    ids: dict[str, str]
    """By column."""


class ScoreFile(NamedTuple):
    path: Path
    rows: list[Line]

    @property
    def id_columns(self) -> list[str]:
        found = {column for row in self.rows for column in row.ids}
        return [column for column in ID_COLUMNS if column in found]


def read_score_file(path: Path, role: Role) -> ScoreFile:
    lines = [_COLOUR_CODE.sub("", line) for line in read_lines(path)]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    opening = "".join([line[:99] for line in lines if line.strip()][:3])
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_OPENING.match(opening):
        return ScoreFile(path, _json_rows(path, lines, role))
    names = " ".join(role.columns).split()
    table = find_table(path, lambda: iter(lines), names, ID_COLUMNS)
    if suffix in (".csv", ".tsv"):
        if not table:
            raise _no_column(str(path), role)
        return ScoreFile(path, _table_rows(table, role))
    # From a pipe, or as Excel's .txt. A sentence may hold a column's name between commas.
    if (
        table
        and len(table.headings) > 1
        and (table.separator == "\t" or set(table.headings) & set(ID_COLUMNS))
    ):
        return ScoreFile(path, _table_rows(table, role))
    return ScoreFile(path, [Line(n, _tidy([line]), {}) for n, line in enumerate(lines, 1)])


def _table_rows(table: Table, role: Role) -> list[Line]:
    place = f"{table.path}:{table.line}"
    texts, ids = _text_columns(place, table.titles, role), _id_columns(place, table.titles)
    rows = []
    for number, cells in table.rows([*texts, *ids.values()]):
        if fault := table.surplus(cells):
            raise InputError(f"{table.path}:{number}: {fault}")
        named = {name: cells[at] for name, at in ids.items()}
        rows.append(Line(number, _tidy(cells[at] for at in texts), _known(named)))
    return rows


def _json_rows(path: Path, lines: list[str], role: Role) -> list[Line]:
    records = list(_json_records(path, lines))
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    texts = [keys[at] for at in _text_columns(str(path), keys, role)] if records else []
    ids = {name: keys[at] for name, at in _id_columns(str(path), keys).items()}
    rows = []
    for number, record in records:
        place = f"{path}:{number}"
        if not (given := [key for key in texts if record.get(key) is not None]):
            raise InputError(f"{place}: no `{texts[0]}`")
        found = [text for key in given for text in _json_texts(place, key, record[key])]
        named = {name: record.get(key) for name, key in ids.items()}
        rows.append(Line(number, _tidy(found), _known(named)))
    return rows


def _json_records(path: Path, lines: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Objects in a row or in an array, on one line each or on several."""
    text, decoder = "\n".join(lines), json.JSONDecoder()
    between = re.compile(r"[\s,\[\]]*")
    number, counted, position = 1, 0, 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        number, counted = number + text.count("\n", counted, gap.end()), gap.end()
        try:
            record, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}:{number}: not JSON ({getattr(error, 'msg', error)})"
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{path}:{number}: not a JSON object")
        yield number, record


def _json_texts(place: str, key: str, value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise InputError(f"{place}: `{key}` is not text")
    if len(values) > 1 and heading(key) not in _LIST_COLUMNS:
        raise InputError(
            f"{place}: `{key}` is a list; join it if it holds sentences, or call it `references`"
        )
    return values


def _text_columns(place: str, titles: Sequence[str], role: Role) -> list[int]:
    for group in role.columns:
        if found := [at for at, title in enumerate(titles) if heading(title) in group.split()]:
            kinds = {heading(titles[at]) for at in found}
            if len(found) > 1 and not (role.several and (len(kinds) == 1 or _one_word(kinds))):
                raise InputError(
                    f"{place}: `{titles[found[0]]}` and `{titles[found[1]]}` may each hold the "
                    f"{role.name}; rename one of them"
                )
            return found
    raise _no_column(place, role)


def _one_word(headings: set[str]) -> bool:
    """A manifest may give `summary` for one recording, and `summaries` for the next."""
    return headings in ({"summary", "summaries"}, {"reference", "references"})


def _id_columns(place: str, titles: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, title in enumerate(titles):
        if (name := heading(title)) in ID_COLUMNS and columns.setdefault(name, at) != at:
            raise InputError(f"{place}: more than one `{name}` column")
    return columns


def _no_column(place: str, role: Role) -> InputError:
    names = ", ".join(" ".join(role.columns).split())
    return InputError(f"{place}: no column for the {role.name}; call it one of {names}")


def _known(ids: dict[str, Any]) -> dict[str, str]:
    """rbass calls stdin `-`, which tells no row from another."""
    texts = {name: str(each).strip() for name, each in ids.items() if isinstance(each, str | int)}
    return {name: text for name, text in texts.items() if text not in ("", "-")}


def _tidy(texts: Iterable[str]) -> list[str]:
    return [" ".join(text.split()) for text in texts if text.strip()]
