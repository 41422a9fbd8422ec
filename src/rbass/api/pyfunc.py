"""The loader that a bundle's MLmodel file names, for `mlflow.pyfunc.load_model`."""

import io
import os
from pathlib import Path
from typing import Any

import pandas as pd

from rbass.api import InputError, Summarizer
from rbass.storage.inputs import MEDIA_SUFFIXES
from rbass.text.readers import SUFFIXES


class _Model:
    def __init__(self, folder: str) -> None:
        self._summarizer = Summarizer(model=folder)
        self._summarizer.load()

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> list[str]:
        """A summary for each transcript, path or file's bytes, in a list or a single column."""
        values = model_input.values() if isinstance(model_input, dict) else [model_input]
        if not any(map(pd.api.types.is_list_like, values)):
            model_input = [model_input]
        table = pd.DataFrame(model_input, dtype=object)
        if len(table.columns) > 1:
            raise InputError("give one column, of transcripts, paths or files' bytes")
        return [self._summarize(item) for item in table.to_numpy().ravel()]

    def _summarize(self, item: object) -> str:
        if isinstance(item, bytes):
            return self._summarizer.summarize(io.BytesIO(item)).summary
        if isinstance(item, os.PathLike):
            return self._summarizer.summarize(item).summary
        if not isinstance(item, str):
            raise InputError(f"{item!r}: not a transcript, a path or a file's bytes")
        # A request to any server can hold a string, and none can hold a `Path`.
        if "\n" not in item and Path(item).suffix.lower() in MEDIA_SUFFIXES | SUFFIXES:
            raise InputError(f"{item}: a string is a transcript; give a file as a Path or as bytes")
        return self._summarizer.summarize_text(item).summary


def _load_pyfunc(path: str) -> _Model:
    return _Model(path)
