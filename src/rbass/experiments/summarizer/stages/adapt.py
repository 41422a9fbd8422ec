"""Fine-tunes BASS's decoder further, with the blocks labelled irrelevant dropped."""

from pathlib import Path

from rbass.bass.bundle import Bundle
from rbass.experiments.summarizer.stored import Examples, read_labels
from rbass.nn.device import Runtime
from rbass.params import Precision, SummaryTrainingParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train
from rbass.workflow.job import Job


def run(
    job: Job,
    blocks: Path,
    labels: Path,
    summarizer: Path,
    adapt: SummaryTrainingParams,
    seed: int,
    precision: Precision,
    features: Path | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    bundle = Bundle.load(summarizer / "bundle", runtime)
    labelled = {each.id: each.kept for each in read_labels(labels, "train")}
    # The encoder stays frozen, so that decoding can share its outputs among all the models.
    objective = Summarization(
        bundle.backbone,
        bundle.memory_size,
        adapt,
        runtime,
        frozen_cache=job.scratch,
        kept=labelled | {each.id: each.kept for each in read_labels(labels, "val")},
    )
    training = Examples(blocks, "train", features, len(labelled))
    validation = Examples(blocks, "val", features, adapt.validation_size)
    train(job, objective, training, validation, adapt, seed)
    bundle.save(job.out / "bundle")
