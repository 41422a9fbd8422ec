"""Cuts the transcripts of every corpus into sentences and passages."""

from pathlib import Path
from typing import Any

from rbass.corpus.read import read_corpus
from rbass.corpus.records import SPLITS, Split
from rbass.errors import InputError
from rbass.experiments.ranking.documents import Document
from rbass.experiments.ranking.pipeline import Corpora
from rbass.runtime.progress import progress
from rbass.storage.files import write_jsonl
from rbass.text.tokens import has_letters
from rbass.workflow.job import Job


def run(job: Job, corpus: Corpora) -> None:
    paths = [Path(each) for each in (corpus.path, *corpus.extra)]
    if len({path.name for path in paths}) < len(paths):
        raise InputError("corpus.extra: the table needs another name for each corpus")
    lines: dict[Split, list[dict[str, Any]]] = {split: [] for split in SPLITS}
    for path in paths:
        found: dict[Split, list[Document]] = {split: [] for split in SPLITS}
        for each in progress(read_corpus(path, needs_media=False), f"reading {path.name}"):
            full = each.split == "train" and len(found["train"]) == corpus.train
            if not full and each.summaries and has_letters(each.text):
                found[each.split].append(Document.of(each, path.name))
        for split, documents in found.items():
            if not documents:
                raise InputError(f"{path}: no {split} recording has a transcript and a summary")
            lines[split] += [each.model_dump() for each in documents]
    for split in SPLITS:
        write_jsonl(job.out / f"{split}.jsonl", lines[split])
