"""Trains the scout for queries on relevance labels."""

from pathlib import Path

import torch

from rbass.bass.policies.query_scout import QueryScout
from rbass.corpus.records import Split
from rbass.errors import InputError
from rbass.experiments.summarizer.params import ScoutParams
from rbass.experiments.summarizer.stored import LabelledExamples
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.training.scouting import QueryScouting
from rbass.training.trainer import train
from rbass.workflow.job import Job


def run(job: Job, blocks: Path, labels: Path, scout: ScoutParams, seed: int) -> None:
    def items(split: Split, limit: int | None) -> list[tuple[torch.Tensor, torch.Tensor]]:
        labelled = progress(LabelledExamples(blocks, labels, split, None, limit), "features")
        with timed(split):
            found = list(QueryScouting.items(labelled))
        if not found:
            raise InputError(f"labels: no {split} query has a relevant block")
        return found

    torch.manual_seed(seed)
    policy = QueryScout.untrained(scout.width, scout.layers)
    training, validation = items("train", None), items("val", scout.validation_size)
    train(job, QueryScouting(policy, scout.dropout), training, validation, scout, seed)
    policy.save(job.out)
