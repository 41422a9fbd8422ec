"""Fine-tunes the recogniser, or a pretrained model, to summarize block by block."""

from itertools import chain
from pathlib import Path

import torch

from rbass.bass.backbones.base import Backbone
from rbass.bass.bundle import Bundle
from rbass.bass.policies.query_scout import QueryScout
from rbass.bass.policies.thresholds import DropRates
from rbass.bass.sweep import judge_all
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.params import BassParams, Params, QueryParams
from rbass.experiments.summarizer.stored import Examples
from rbass.nn.device import Runtime
from rbass.params import BlockParams, Precision, PretrainedParams
from rbass.runtime.progress import progress
from rbass.storage.files import read_json
from rbass.training.ranks import Ranks
from rbass.training.summarization import Summarization
from rbass.training.trainer import train
from rbass.workflow.job import Job


def run(
    job: Job,
    blocks: Path,
    bass: BassParams,
    seed: int,
    precision: Precision,
    features: Path | None = None,
    asr: Path | None = None,
    pretrained: PretrainedParams | None = None,
    queries: QueryParams | None = None,
    scout: Path | None = None,
    project: Params | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    backbone: Backbone
    if pretrained and features:
        from rbass.bass.backbones.whisper import WhisperBackbone

        backbone = WhisperBackbone.download(pretrained)
        assert backbone.features
        if (
            read_json(features / "statistics.json").get("computed")
            != backbone.features.model_dump()
        ):
            raise InputError(
                f"features: {pretrained.name} needs audio for every recording, and "
                f"mel_bins: {backbone.features.mel_bins}"
            )
    elif pretrained:
        from rbass.bass.backbones.pretrained import Pretrained

        backbone = Pretrained.download(pretrained)
    else:
        assert asr is not None
        backbone = Bundle.load(asr / "bundle", runtime).backbone
    if project and not Ranks().index:
        preflight.check(backbone, {split: Examples(blocks, split) for split in SPLITS}, project)
    torch.manual_seed(seed)
    backbone.use_updater(bass.updater)
    cutting = BlockParams(**read_json(blocks / "cutting.json"))
    bundle = Bundle(backbone, cutting, bass.memory_size, query=queries.general if queries else None)
    training = Examples(blocks, "train", features)
    validation = Examples(blocks, "val", features, bass.validation_size)
    kept = None
    if policy := scout and QueryScout.load(scout, None, runtime):
        judged = judge_all(policy, bundle, chain(training, validation), 1)
        kept = judged.above(DropRates(judged.relevance.values()).threshold(bass.drop_pct)).kept
    cache = job.scratch if bass.freeze_encoder else None
    objective = Summarization(backbone, bass.memory_size, bass, runtime, cache, kept)
    if kept and bass.steps * bass.batch_size >= len(training):
        objective.set_training(True)
        objective.prepare(progress(training, "encoding"))
    train(job, objective, training, validation, bass, seed)
    bundle.save(job.out / "bundle")
