"""Reads JSON Lines manifests."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines, is_there
from rbass.errors import InputError


def is_nemo_manifest(path: Path) -> bool:
    """NeMo calls its JSON Lines files .json."""
    with suppress(InputError, ValueError, RecursionError):
        if path.suffix.lower() == ".json" and is_there(path):
            return "audio_filepath" in json_fields(next(filter(str.strip, corpus_lines(path)), ""))
    return False


def json_entries(path: Path, problems: Problems) -> Iterator[Entry]:
    with problems.at(path):
        for number, line in enumerate(corpus_lines(path), 1):
            if line.strip() == "[":
                cause = "not a JSON object on one line; `jq -c '.[]'` makes such lines of an array"
                problems.add(f"{path}:{number}", cause)
                return
            if line.strip():
                with problems.at(f"{path}:{number}"):
                    yield Entry(path, number, json_fields(line))


def json_fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=_fold_keys)
    except json.JSONDecodeError as error:
        raise ValueError(f"not a JSON object on one line ({error.msg})") from None
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in pairs if value is not None}
