"""Recognises a punctuator's bundle without loading torch, so that a wrong path fails at once."""

from pathlib import Path

from rbass.errors import InputError

DESCRIPTION = "punctuator.json"


def find_punctuator(folder: Path) -> Path:
    """The folder itself, or the bundle in the output of the stage that trained it."""
    for candidate in (folder, folder / "bundle"):
        if (candidate / DESCRIPTION).is_file():
            return candidate
    raise InputError(f"{folder}: not a punctuator's bundle, as it has no {DESCRIPTION}")
