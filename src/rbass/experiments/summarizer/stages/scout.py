"""Trains the scout on relevance labels. No block is encoded for it."""

from pathlib import Path

import torch

from rbass.bass.bundle import Bundle
from rbass.bass.policies.scout import Scout
from rbass.experiments.summarizer.params import ScoutParams
from rbass.experiments.summarizer.stored import LabelledExamples
from rbass.nn.device import Runtime
from rbass.training.scouting import Scouting
from rbass.training.trainer import train
from rbass.workflow.job import Job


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
    bundle.policy = policy = Scout(
        bundle.backbone.glance_width, scout.width, scout.layers, scout.dropout, scout.opening_bonus
    )
    training = LabelledExamples(blocks, labels, "train", features)
    validation = LabelledExamples(blocks, labels, "val", features, scout.validation_size)
    train(job, Scouting(policy, bundle.backbone), training, validation, scout, seed)
    bundle.save(job.out / "bundle")
