"""Trains the gate on relevance labels, beside a summarizer that stays as it is."""

from pathlib import Path
from random import Random

import torch

from rbass.bass.bundle import Bundle
from rbass.bass.policies.gate import Gate
from rbass.corpus.records import Split
from rbass.errors import InputError
from rbass.experiments.summarizer.stored import LabelledExamples
from rbass.nn.device import Runtime
from rbass.nn.disk_cache import DiskCache
from rbass.params import GateParams, Precision
from rbass.runtime.allocator import keep_few_kernels
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.training.gating import Case, Gating, collect_cases
from rbass.training.trainer import train
from rbass.workflow.job import Job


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
    cache = DiskCache(job.scratch, runtime)

    def cases(split: Split, limit: int | None) -> list[Case]:
        labelled = LabelledExamples(blocks, labels, split, features, limit)
        shown = progress(labelled, f"drafting {split}")
        with timed(split):
            found = collect_cases(shown, bundle, gate, runtime, cache, Random(seed))
        if not found:
            raise InputError(
                f"blocks: every {split} recording is a single block, so a gate has nothing to "
                "judge; use shorter blocks"
            )
        return found

    training, validation = cases("train", gate.train_recordings), cases("val", gate.validation_size)
    torch.manual_seed(seed)
    bundle.policy = policy = Gate(
        bundle.backbone.width, gate.width, gate.heads, gate.dropout, gate.draft_tokens
    )
    train(job, Gating(policy, cache, runtime), training, validation, gate, seed)
    bundle.save(job.out / "bundle")
