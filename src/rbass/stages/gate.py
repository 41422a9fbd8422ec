"""Trains the gate on relevance labels, beside a summarizer that stays as it is."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import torch

from rbass.data.stored import Examples, read_labels
from rbass.errors import InputError
from rbass.job import Job, progress
from rbass.model.bundle import Bundle
from rbass.model.gate import Gate
from rbass.model.runtime import Runtime
from rbass.model.spool import Spool
from rbass.params import GateParams, Precision
from rbass.records import Example, Split
from rbass.training.gating import Case, Gating, collect_cases
from rbass.training.trainer import train


def run(
    job: Job,
    blocks: Path,
    labels: Path,
    summarizer: Path,
    gate: GateParams,
    seed: int,
    precision: Precision,
    features: Path | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    bundle = Bundle.load(summarizer / "bundle", runtime)
    spool = Spool(job.scratch, runtime.dtype)

    def cases(split: Split, examples: Iterable[Example], count: int | None = None) -> list[Case]:
        labelled = read_labels(labels, split)
        recordings = (example.blocks for example in examples if example.id in labelled)
        shown = progress(
            recordings, f"drafting {split}", min(len(labelled), count or len(labelled))
        )
        found = collect_cases(shown, labelled, bundle, gate, runtime, spool, Random(seed))
        if not found:
            raise InputError(
                f"blocks: every {split} recording is a single block, so a gate has nothing to "
                "judge; use shorter blocks"
            )
        return found

    training = cases("train", Examples(blocks, "train", features))
    held_out = Examples(blocks, "val", features).sample(gate.validation_size)
    validation = cases("val", held_out, gate.validation_size)
    torch.manual_seed(seed)
    bundle.gate = Gate(
        bundle.backbone.width, gate.width, gate.heads, gate.dropout, gate.draft_tokens
    )
    train(job, Gating(bundle.gate, spool, runtime), training, validation, gate, seed)
    bundle.save(job.out / "bundle")
