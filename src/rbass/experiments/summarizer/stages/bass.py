"""Fine-tunes the recogniser, or a pretrained model, to summarize block by block."""

from pathlib import Path

import torch

from rbass.bass.backbones.base import Backbone
from rbass.bass.bundle import Bundle
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.params import BassParams, Params
from rbass.experiments.summarizer.stored import Examples
from rbass.nn.device import Runtime
from rbass.params import BlockParams, Precision, PretrainedParams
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
    cache = job.scratch if bass.freeze_encoder else None
    objective = Summarization(backbone, bass.memory_size, bass, runtime, cache)
    validation = Examples(blocks, "val", features, bass.validation_size)
    train(job, objective, Examples(blocks, "train", features), validation, bass, seed)
    cutting = BlockParams(**read_json(blocks / "cutting.json"))
    Bundle(backbone, cutting, bass.memory_size).save(job.out / "bundle")
