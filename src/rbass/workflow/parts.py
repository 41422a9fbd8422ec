"""Work cut into parts of a fixed size, which shards share out and a merge puts back together.

The parts do not depend on the number of shards, so neither does the result.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import batched, chain, groupby
from pathlib import Path
from typing import Any

from rbass.corpus.records import Split
from rbass.runtime.timing import timed
from rbass.storage.files import read_jsonl
from rbass.workflow.job import Job

_FOLDER = "parts"


def own_parts[T](
    job: Job, splits: Mapping[Split, Iterable[T]], size: int, recording: Callable[[T], str]
) -> Iterator[tuple[Path, tuple[T, ...]]]:
    """This shard's parts, of `size` recordings, each with the file to which its lines go."""
    (job.out / _FOLDER).mkdir(exist_ok=True)
    parts = (
        (split, part)
        for split, items in splits.items()
        for part in batched((list(alike) for _, alike in groupby(items, recording)), size)
    )
    for number, (split, part) in enumerate(parts):
        if number % job.shard.total == job.shard.number:
            with timed(split):
                yield job.out / _FOLDER / f"{split}-{number:06}.jsonl", tuple(chain(*part))


def part_lines(job: Job, split: Split) -> Iterator[Any]:
    for path in sorted((job.out / _FOLDER).glob(f"{split}-*.jsonl")):
        yield from read_jsonl(path)


def remove_parts(job: Job) -> None:
    shutil.rmtree(job.out / _FOLDER)
