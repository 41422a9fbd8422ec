"""A bundle's JSON file, which can be read and changed without loading the model."""

from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.params import InferencePrecision, SearchParams
from rbass.storage.files import read_json, write_json

FORMAT = 2
DESCRIPTION = "bundle.json"


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise InputError(f"{folder}: not a model bundle, as it has no {DESCRIPTION}")
    description = read_json(folder / DESCRIPTION)
    if description["format"] > FORMAT:
        raise InputError(f"{folder}: written by a newer rbass; upgrade to open it")
    return description


def set_decoding(folder: Path, search: SearchParams, precision: InferencePrecision) -> None:
    decoding = {"search": search.model_dump(), "precision": precision}
    write_json(folder / DESCRIPTION, read_description(folder) | decoding)
