"""All that a result is made from, as one hash: its input, the options, and the models' files."""

import hashlib
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from rbass.cli.tasks import STDIN
from rbass.storage.files import sha256

_MODEL_OPTIONS = ("model", "punctuator", "recogniser", "draft", "speaker_model", "llm")
# Down to bundle/encoder/config.json, and not through all of a folder that was named by mistake.
_DEPTHS = (1, 2, 3)


class Origins:
    def __init__(self, options: Mapping[str, Any], names_input: bool) -> None:
        self._given, self._names_input = options, names_input

    def of(self, source: Path, result: Path) -> str | None:
        """None for a pipe, as what it holds is not known beforehand."""
        if source == STDIN or not os.path.isfile(source):
            return None
        place = self._names_input and os.path.relpath(source.resolve(), result.parent)
        return hashlib.sha256(ascii((sha256(source), place, self._options)).encode()).hexdigest()

    @cached_property
    def _options(self) -> list[tuple[str, Any]]:
        from rbass.api.bundles import fetched

        options = {**self._given, **{k: _hashes(v) for k, v in _folders(self._given).items()}}
        if (model := options.get("model")) and isinstance(model, str):
            # What a prefix or a registry's alias stands for can change too.
            with fetched(model) as folder:
                options["model"] = _hashes(folder)
        return sorted(options.items())


def model_files(options: Mapping[str, Any]) -> list[Path]:
    return [file for folder in _folders(options).values() for file in _files(folder)]


def _folders(options: Mapping[str, Any]) -> dict[str, Path]:
    """Or single files."""
    given = {key: options.get(key) or "" for key in _MODEL_OPTIONS}
    # The name of a built-in template may be a folder's too.
    if os.path.isfile(template := options.get("template", "")):
        given["template"] = template
    return {key: Path(name) for key, name in given.items() if os.path.exists(name)}


def _files(folder: Path) -> list[Path]:
    paths = (path for depth in _DEPTHS for path in folder.glob("/".join(["[!.]*"] * depth)))
    return sorted(filter(os.path.isfile, [folder, *paths]))


def _hashes(folder: Path) -> list[str]:
    return list(map(sha256, _files(folder)))
