"""Indexes the training summaries, tunes BASS's decoder to draw on them, and fits the stopper."""

from pathlib import Path

from rbass.bass.bundle import Bundle
from rbass.bass.policies.stopper import Stopper
from rbass.bass.retrieval.index import Index
from rbass.experiments.summarizer.params import RetrievalParams
from rbass.experiments.summarizer.stored import Examples
from rbass.nn.device import Runtime
from rbass.params import Precision
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.training.summarization import Summarization
from rbass.training.trainer import train
from rbass.workflow.job import Job


def run(
    job: Job, blocks: Path, bass: Path, retrieval: RetrievalParams, seed: int, precision: Precision
) -> None:
    runtime = Runtime.choose(precision)
    bundle, training = Bundle.load(bass / "bundle", runtime), Examples(blocks, "train")
    with timed("train"):
        bundle.retrieval = index = Index.build(progress(training, "indexing"), retrieval.shown)
    # The encoder stays frozen, so that decoding can share its outputs among all the models.
    objective = Summarization(
        bundle.backbone, bundle.memory_size, retrieval, runtime, job.scratch, index=index
    )
    validation = Examples(blocks, "val", limit=retrieval.validation_size)
    train(job, objective, training, validation, retrieval, seed)
    bundle.save(job.out / "bundle")
    # Beside the bundle, which reads every block.
    some = Examples(blocks, "train", limit=retrieval.stopper_recordings)
    Stopper.fit(index, some).save(job.out)
