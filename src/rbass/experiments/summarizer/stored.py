"""Reads the folders that the stages write, without loading them whole."""

import json
from abc import abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from typing import Any, overload

from rbass.bass.blocks import Block, Example
from rbass.bass.labels import Labelled, Labels
from rbass.corpus.cutting import Piece
from rbass.corpus.records import Recording, Split
from rbass.experiments.summarizer.records import Outputs, Row
from rbass.features.frames import StoredFrames
from rbass.storage.files import read_json, read_jsonl
from rbass.storage.remote import locate


def split_file(folder: Path, split: Split) -> Path:
    return folder / f"{split}.jsonl"


def query_file(folder: Path, split: Split) -> Path:
    """Each line holds the offset of its recording's, in the split's file."""
    return folder / f"{split}-queries.jsonl"


def read_recordings(corpus: Path, split: Split) -> Iterator[Recording]:
    return map(Recording.model_validate, read_jsonl(split_file(corpus, split)))


def read_with_frames(
    corpus: Path, features: Path | None, split: Split
) -> Iterator[tuple[Recording, dict[str, Any] | None]]:
    """Each recording, and where its frames lie: their `file`, `width`, `start` and `count`."""
    recordings = read_recordings(corpus, split)
    if features is None:
        return ((recording, None) for recording in recordings)
    places = read_jsonl(split_file(features, split))
    return map(_on_frames_clock, recordings, places, strict=True)


def _on_frames_clock(
    recording: Recording, place: dict[str, Any]
) -> tuple[Recording, dict[str, Any]]:
    """Utterances whose matrices were joined follow each other without a pause."""
    if lengths := place.pop("lengths", None):
        times = (frame / recording.frames_per_second for frame in accumulate(lengths, initial=0))
        for segment, span in zip(recording.transcript, pairwise(times), strict=True):
            segment.start, segment.end = span
    return recording, place


def read_labels(labels: Path, split: Split) -> Iterator[Labels]:
    return map(Labels.model_validate, read_jsonl(split_file(labels, split)))


def read_rows(folder: Path) -> list[Row]:
    return [Row(**row) for row in read_json(folder / "rows.json")]


def read_outputs(*folders: Path) -> Iterator[Outputs]:
    """Each recording's summaries by all the systems in these folders."""
    for lines in zip(*(read_jsonl(folder / "summaries.jsonl") for folder in folders), strict=True):
        summaries = {name: each for line in lines for name, each in line["summaries"].items()}
        yield Outputs.model_validate({**lines[-1], "summaries": summaries})


def spread(count: int, limit: int | None) -> Sequence[int]:
    """At most `limit` evenly spaced positions: corpora are often sorted by topic or speaker."""
    if limit is None or limit >= count:
        return range(count)
    return [position * count // limit for position in range(limit)]


def _line_at(path: Path, offset: int) -> dict[str, Any]:
    with path.open("rb") as file:
        file.seek(offset)
        return json.loads(file.readline())


class _OnDemand[T](Sequence[T]):
    """The lines of a JSON Lines file, or `limit` evenly spaced ones, read when they are needed."""

    def __init__(self, path: Path, limit: int | None) -> None:
        self._path = path
        with path.open("rb") as file:
            offsets = array("q", accumulate(map(len, file), initial=0))
        self.lines = len(offsets) - 1
        self._offsets = array("q", (offsets[each] for each in spread(self.lines, limit)))

    def __len__(self) -> int:
        return len(self._offsets)

    @overload
    def __getitem__(self, position: int) -> T: ...
    @overload
    def __getitem__(self, position: slice) -> list[T]: ...
    def __getitem__(self, position: int | slice) -> T | list[T]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        return self._item(_line_at(self._path, self._offsets[position]), position)

    @abstractmethod
    def _item(self, line: dict[str, Any], position: int) -> T: ...


class Examples(_OnDemand[Example]):
    """One split of a folder of blocks or utterances: its queries, or else its recordings."""

    def __init__(
        self, folder: Path, split: Split, features: Path | None = None, limit: int | None = None
    ) -> None:
        self._recordings, queries = split_file(folder, split), query_file(folder, split)
        super().__init__(queries if queries.exists() else self._recordings, limit)
        self._features = features

    def _item(self, line: dict[str, Any], position: int) -> Example:
        name, summaries = line["id"], line["summaries"]
        if "query" not in line:
            return Example(name, self._blocks(line), summaries)
        blocks = self._blocks(_line_at(self._recordings, line["offset"]))
        return Example(name, blocks, summaries, Block.asking(name, line["query"]), line["marked"])

    def _blocks(self, line: dict[str, Any]) -> list[Block]:
        frames = None
        if self._features:
            place = line["frames"]
            location = _locate(self._features.absolute() / place.pop("file"))
            frames = StoredFrames(location, **place)
        return [
            Block(
                line["id"], index, text, None if frames is None else frames.cut(start, end), turns
            )
            for index, (text, start, end, turns) in enumerate(starmap(Piece, line["pieces"]))
        ]


class LabelledExamples(_OnDemand[Labelled]):
    """The recordings of one split that have relevance labels, each with them."""

    def __init__(
        self,
        blocks: Path,
        labels: Path,
        split: Split,
        features: Path | None,
        limit: int | None = None,
    ) -> None:
        super().__init__(split_file(labels, split), limit)
        self._examples = Examples(blocks, split, features, self.lines)
        self._places = spread(self.lines, limit)

    def _item(self, line: dict[str, Any], position: int) -> Labelled:
        return self._examples[self._places[position]], Labels.model_validate(line)


_locate = lru_cache(maxsize=1024)(locate)
