"""Fine-tunes BASS's decoder further, with the blocks labelled irrelevant dropped."""

from pathlib import Path

from rbass.data.stored import Examples, read_labels
from rbass.job import Job
from rbass.model.bundle import Bundle
from rbass.model.runtime import Runtime
from rbass.params import Precision, SummaryTrainingParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train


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
    labelled = read_labels(labels, "train")
    # The encoder stays frozen, so that decoding can share its outputs among all the models.
    objective = Summarization(
        bundle.backbone,
        bundle.memory_size,
        adapt,
        runtime,
        frozen_cache=job.scratch,
        labels=labelled | read_labels(labels, "val"),
    )
    training = [each for each in Examples(blocks, "train", features) if each.id in labelled]
    validation = list(Examples(blocks, "val", features).sample(adapt.validation_size))
    train(job, objective, training, validation, adapt, seed)
    bundle.save(job.out / "bundle")
