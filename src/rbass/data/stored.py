"""Reads the folders that the data stages write, without loading them whole."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, overload

import numpy as np

from rbass.files import read_json, read_jsonl, write_jsonl
from rbass.records import Block, Example, Frames, Labels, Recording, Row, Split

FEATURE_TYPE = np.float16


def split_file(folder: Path, split: Split) -> Path:
    return folder / f"{split}.jsonl"


def read_recordings(corpus: Path, split: Split) -> Iterator[Recording]:
    return map(Recording.model_validate, read_jsonl(split_file(corpus, split)))


def read_labels(labels: Path, split: Split) -> dict[str, Labels]:
    return {line["id"]: Labels(**line) for line in read_jsonl(split_file(labels, split))}


def write_rows(folder: Path, rows: Iterable[Row]) -> None:
    write_jsonl(folder / "rows.jsonl", (row.model_dump() for row in rows))


def read_rows(folder: Path) -> list[Row]:
    return [Row(**line) for line in read_jsonl(folder / "rows.jsonl")]


def spread(count: int, limit: int | None) -> Sequence[int]:
    """At most `limit` evenly spaced positions: corpora are often sorted by topic or speaker."""
    if limit is None or limit >= count:
        return range(count)
    return [position * count // limit for position in range(limit)]


class Features:
    """One split's frames, end to end in one file, and where each recording's lie."""

    def __init__(self, folder: Path, split: Split) -> None:
        self.statistics = read_json(folder / "statistics.json")
        self.spans: dict[str, list[int]] = read_json(folder / f"{split}.json")
        frames = np.memmap(folder / f"{split}.f16", FEATURE_TYPE, "r")
        self._frames = np.asarray(frames).reshape(-1, len(self.statistics["mean"]))

    def __getitem__(self, recording: str) -> Frames:
        return self._frames[slice(*self.spans[recording])]


class Examples(Sequence[Example]):
    """One split of a folder of blocks or utterances, read from disk on demand."""

    def __init__(self, folder: Path, split: Split, features: Path | None = None) -> None:
        self._path = split_file(folder, split)
        self._features = Features(features, split) if features else None
        with self._path.open("rb") as file:
            self._offsets = array("q", accumulate(map(len, file), initial=0))[:-1]

    def __len__(self) -> int:
        return len(self._offsets)

    @overload
    def __getitem__(self, position: int) -> Example: ...
    @overload
    def __getitem__(self, position: slice) -> list[Example]: ...
    def __getitem__(self, position: int | slice) -> Example | list[Example]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        with self._path.open("rb") as file:
            file.seek(self._offsets[position])
            return self._example(json.loads(file.readline()))

    def __iter__(self) -> Iterator[Example]:
        return map(self._example, read_jsonl(self._path))

    def sample(self, limit: int | None) -> Iterator[Example]:
        return (self[position] for position in spread(len(self), limit))

    def _example(self, line: dict[str, Any]) -> Example:
        frames = self._features[line["id"]] if self._features else None
        blocks = [
            Block(line["id"], index, text, None if frames is None else frames[start:end])
            for index, (text, start, end) in enumerate(line["pieces"])
        ]
        return Example(line["id"], blocks, line["summaries"])
