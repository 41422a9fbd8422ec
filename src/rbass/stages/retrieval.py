"""Indexes the training summaries, tunes BASS's decoder to draw on them, and fits the stopper."""

from pathlib import Path

from rbass.data.stored import Examples
from rbass.job import Job, progress
from rbass.model.bundle import Bundle
from rbass.model.retrieval import Library
from rbass.model.stopper import Stopper
from rbass.nn.runtime import Runtime
from rbass.params import Precision, RetrievalParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train


def run(
    job: Job, blocks: Path, bass: Path, retrieval: RetrievalParams, seed: int, precision: Precision
) -> None:
    runtime = Runtime.choose(precision)
    bundle, training = Bundle.load(bass / "bundle", runtime), Examples(blocks, "train")
    bundle.library = Library.build(progress(training, "indexing"), retrieval.shown)
    # The encoder stays frozen, so that decoding can share its outputs among all the models.
    objective = Summarization(
        bundle.backbone, bundle.memory_size, retrieval, runtime, job.scratch, library=bundle.library
    )
    validation = Examples(blocks, "val", limit=retrieval.validation_size)
    train(job, objective, training, validation, retrieval, seed)
    bundle.save(job.out / "bundle")
    # Beside the bundle, which reads every block.
    some = Examples(blocks, "train", limit=retrieval.stopper_recordings)
    Stopper.fit(bundle.library, some).save(job.out)
