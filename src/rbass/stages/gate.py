"""Trains the gate on relevance labels, beside a summarizer that stays as it is."""

from pathlib import Path
from random import Random

import torch

from rbass.data.stored import LabelledExamples
from rbass.errors import InputError
from rbass.job import Job, progress
from rbass.model.bundle import Bundle
from rbass.model.gate import Gate
from rbass.model.spool import Spool
from rbass.nn.runtime import Runtime
from rbass.params import GateParams, Precision
from rbass.records import Split
from rbass.runtime.allocator import keep_few_kernels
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
    keep_few_kernels()
    runtime = Runtime.choose(precision)
    bundle = Bundle.load(summarizer / "bundle", runtime)
    spool = Spool(job.scratch, runtime)

    def cases(split: Split, limit: int | None) -> list[Case]:
        labelled = LabelledExamples(blocks, labels, split, features, limit)
        shown = progress(labelled, f"drafting {split}")
        found = collect_cases(shown, bundle, gate, runtime, spool, Random(seed))
        if not found:
            raise InputError(
                f"blocks: every {split} recording is a single block, so a gate has nothing to "
                "judge; use shorter blocks"
            )
        return found

    training, validation = cases("train", gate.train_recordings), cases("val", gate.validation_size)
    torch.manual_seed(seed)
    bundle.gate = Gate(
        bundle.backbone.width, gate.width, gate.heads, gate.dropout, gate.draft_tokens
    )
    train(job, Gating(bundle.gate, spool, runtime), training, validation, gate, seed)
    bundle.save(job.out / "bundle")
