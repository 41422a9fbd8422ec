"""Reads JSON Lines manifests."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rbass.data.entries import Entry, corpus_lines
from rbass.data.problems import Problems


def json_entries(path: Path, problems: Problems) -> Iterator[Entry]:
    with problems.at(path):
        for number, line in enumerate(corpus_lines(path), 1):
            if line.strip() == "[":
                cause = "not a JSON object on one line; `jq -c '.[]'` makes such lines of an array"
                problems.add(f"{path}:{number}", cause)
                return
            if line.strip():
                with problems.at(f"{path}:{number}"):
                    yield Entry(path, number, _fields(line))


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=_fold_keys)
    except json.JSONDecodeError as error:
        raise ValueError(f"not a JSON object on one line ({error.msg})") from None
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in pairs if value is not None}
