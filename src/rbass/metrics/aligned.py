"""Reads line-aligned files of summaries and references."""

from collections.abc import Sequence
from pathlib import Path

from rbass.errors import InputError
from rbass.files import read_lines

# ROUGE-L fills a table of one text's words by the other's.
MAX_SUMMARY_CHARACTERS = 30_000


def read_aligned(hypotheses: Path, references: Sequence[Path]) -> tuple[list[str], list[list[str]]]:
    """An empty hypothesis counts, and scores 0. A line that is empty in every file does not."""
    paths = [hypotheses, *references]
    columns = [[line.strip() for line in read_lines(path)] for path in paths]
    count = max(
        (number for column in columns for number, line in enumerate(column, 1) if line), default=0
    )
    if not count:
        raise InputError(f"{hypotheses}: nothing to score")
    for path, column in zip(paths, columns, strict=True):
        if len(column) < count:
            raise InputError(f"{path}: has {len(column)} lines, where another file has {count}")
        for number, line in enumerate(column, 1):
            if len(line) > MAX_SUMMARY_CHARACTERS:
                raise InputError(f"{path}:{number}: over {MAX_SUMMARY_CHARACTERS:,} characters")
    texts, given = [], []
    for number, (text, *candidates) in enumerate(zip(*columns, strict=False), 1):
        if present := [candidate for candidate in candidates if candidate]:
            texts.append(text)
            given.append(present)
        elif text:
            raise InputError(f"{references[0]}:{number}: no reference for this line")
    return texts, given
