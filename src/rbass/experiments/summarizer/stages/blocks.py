"""Cuts every recording that has a summary into blocks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rbass.corpus.cutting import cut_blocks
from rbass.corpus.records import SPLITS, Split
from rbass.errors import InputError
from rbass.experiments.summarizer.stored import read_with_frames, split_file
from rbass.params import BlockParams
from rbass.runtime.progress import say
from rbass.storage.files import write_json, write_jsonl
from rbass.workflow.job import Job


def run(job: Job, corpus: Path, blocks: BlockParams, features: Path | None = None) -> None:
    write_json(job.out / "cutting.json", blocks.model_dump())
    for split in SPLITS:
        write_jsonl(split_file(job.out, split), _lines(corpus, split, blocks, features))


def _lines(
    corpus: Path, split: Split, blocks: BlockParams, features: Path | None
) -> Iterator[dict[str, Any]]:
    used = unused = 0
    for recording, frames in read_with_frames(corpus, features, split):
        if not recording.summaries:
            unused += 1
            continue
        used += 1
        pieces = cut_blocks(recording, frames["count"] if frames else None, blocks)
        yield {
            "id": recording.id,
            "frames": frames,
            "pieces": pieces,
            "summaries": recording.summaries,
        }
    if not used:
        raise InputError(f"corpus.path: no {split} recording has a `summary`")
    if unused:
        say(f"{split}: {unused} recordings have no summary, and are left out of summarization")
