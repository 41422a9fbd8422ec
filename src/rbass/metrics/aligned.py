"""Reads line-aligned files of summaries and references."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rbass.errors import InputError
from rbass.records import MAX_SUMMARY_CHARACTERS
from rbass.storage.files import read_lines

# Left in output saved from a terminal, where they would fuse with the next word.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class Aligned(NamedTuple):
    texts: list[str]
    references: list[list[str]]
    documents: list[str]
    """Empty if there is no file of them."""


def read_aligned(
    hypotheses: Path, references: Sequence[Path], documents: Path | None = None
) -> Aligned:
    """An empty hypothesis counts, and scores 0. A line that is empty in every file does not."""
    paths = [hypotheses, *references, *([documents] if documents else [])]
    columns = [
        [" ".join(_COLOUR_CODE.sub("", line).split()) for line in read_lines(path)]
        for path in paths
    ]
    count = max(
        (number for column in columns for number, line in enumerate(column, 1) if line), default=0
    )
    if not count:
        raise InputError(f"{hypotheses}: nothing to score")
    for path, column in zip(paths, columns, strict=True):
        if len(column) < count:
            longer = next(p for p, c in zip(paths, columns, strict=True) if len(c) >= count)
            raise InputError(f"{path}: has {len(column)} lines, where {longer} has {count}")
    sources = columns.pop() if documents else None
    for path, column in zip(paths, columns, strict=False):
        for number, line in enumerate(column, 1):
            if len(line) > MAX_SUMMARY_CHARACTERS:
                raise InputError(f"{path}:{number}: over {MAX_SUMMARY_CHARACTERS:,} characters")
    aligned = Aligned([], [], [])
    for number, (text, *candidates) in enumerate(zip(*columns, strict=False), 1):
        if present := [candidate for candidate in candidates if candidate]:
            aligned.texts.append(text)
            aligned.references.append(present)
            if sources:
                if not sources[number - 1]:
                    raise InputError(f"{documents}:{number}: no document for this line")
                aligned.documents.append(sources[number - 1])
        elif text:
            raise InputError(f"{references[0]}:{number}: no reference for this line")
    return aligned
