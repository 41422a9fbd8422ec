"""Cuts every recording that has a summary into blocks, and lists its queries."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from rbass.corpus.cutting import Piece, cut_blocks, marked_blocks
from rbass.corpus.records import SPLITS, Query, Recording, Split
from rbass.errors import InputError
from rbass.experiments.summarizer.params import QueryParams
from rbass.experiments.summarizer.stored import query_file, read_with_frames, split_file
from rbass.params import BlockParams
from rbass.runtime.progress import say
from rbass.runtime.timing import timed
from rbass.storage.files import write_json, write_jsonl
from rbass.workflow.job import Job


@timed("corpus")
def run(
    job: Job,
    corpus: Path,
    blocks: BlockParams,
    features: Path | None = None,
    queries: QueryParams | None = None,
) -> None:
    write_json(job.out / "cutting.json", blocks.model_dump())
    for split in SPLITS:
        recordings = _summarized(read_with_frames(corpus, features, split), split, queries)
        asked = []
        with split_file(job.out, split).open("wb") as file:
            for recording, frames in recordings:
                pieces = cut_blocks(recording, frames["count"] if frames else None, blocks)
                if queries:
                    lines = _queries(recording, pieces, queries.general)
                    asked += [line | {"offset": file.tell()} for line in lines]
                line = {"id": recording.id, "frames": frames, "pieces": pieces}
                file.write(to_json(line | {"summaries": recording.summaries}) + b"\n")
        if queries:
            write_jsonl(query_file(job.out, split), asked)


def _summarized[Frames](
    recordings: Iterable[tuple[Recording, Frames]], split: Split, queries: QueryParams | None
) -> Iterator[tuple[Recording, Frames]]:
    used = unused = asked = 0
    for recording, frames in recordings:
        if recording.summaries or (queries and recording.queries):
            used += 1
            yield recording, frames
        else:
            unused, asked = unused + 1, asked + bool(recording.queries)
    if not used:
        advice = "; to train on their queries, use the qmsum recipe" * bool(asked)
        raise InputError(f"corpus.path: no {split} recording has a `summary`{advice}")
    if unused:
        say(f"{split}: {unused} recordings have no summary, and are left out of summarization")


def _queries(recording: Recording, pieces: list[Piece], general: str) -> Iterator[dict[str, Any]]:
    """A recording without any is asked the general one."""
    queries = recording.queries or [Query(text=general, summaries=recording.summaries)]
    for number, query in enumerate(queries, 1):
        yield {
            "id": f"{recording.id}#{number}",
            "query": query.text,
            "summaries": query.summaries,
            "marked": marked_blocks(recording, query, pieces),
        }
