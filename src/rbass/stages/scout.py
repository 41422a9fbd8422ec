"""Trains the scout on relevance labels. No block is encoded for it."""

from pathlib import Path

import torch

from rbass.data.stored import LabelledExamples
from rbass.job import Job
from rbass.model.bundle import Bundle
from rbass.model.scout import Scout
from rbass.nn.runtime import Runtime
from rbass.params import ScoutParams
from rbass.training.scouting import Scouting
from rbass.training.trainer import train


def run(
    job: Job,
    blocks: Path,
    labels: Path,
    summarizer: Path,
    scout: ScoutParams,
    seed: int,
    features: Path | None = None,
) -> None:
    bundle = Bundle.load(summarizer / "bundle", Runtime.choose("fp32"))
    torch.manual_seed(seed)
    bundle.scout = Scout(
        bundle.backbone.glance_width, scout.width, scout.layers, scout.dropout, scout.opening_bonus
    )
    training = LabelledExamples(blocks, labels, "train", features)
    validation = LabelledExamples(blocks, labels, "val", features, scout.validation_size)
    train(job, Scouting(bundle.scout, bundle.backbone), training, validation, scout, seed)
    bundle.save(job.out / "bundle")
