"""The FNet baseline: the recogniser, with FFTs for self-attention, tuned on whole recordings."""

from pathlib import Path

import torch

from rbass.bass.backbones.conformer import Conformer
from rbass.bass.bundle import Bundle
from rbass.experiments.summarizer.stored import Examples
from rbass.nn.device import Runtime
from rbass.params import Precision, SequenceTrainingParams, SummaryTrainingParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train
from rbass.workflow.job import Job

# It holds a whole recording's states, and pools them only past 24 hours.
_MEMORY_SIZE = 24 * 3600 * 25


def run(
    job: Job,
    blocks: Path,
    features: Path,
    asr: Path,
    fnet: SequenceTrainingParams,
    seed: int,
    precision: Precision,
) -> None:
    runtime = Runtime.choose(precision)
    bundle = Bundle.load(asr / "bundle", runtime)
    assert isinstance(bundle.backbone, Conformer)
    torch.manual_seed(seed)
    bundle.backbone.use_fourier()
    bundle.memory_size = _MEMORY_SIZE
    params = SummaryTrainingParams(**fnet.model_dump())
    objective = Summarization(bundle.backbone, bundle.memory_size, params, runtime)
    validation = Examples(blocks, "val", features, fnet.validation_size)
    train(job, objective, Examples(blocks, "train", features), validation, fnet, seed)
    bundle.save(job.out / "bundle")
