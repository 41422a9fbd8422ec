"""Labels each block as relevant or not, by how it bears on the reference summary."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from rbass.bass.blocks import Example
from rbass.bass.labels.lexical import lexical_scores
from rbass.bass.labels.span import span_scores
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer.params import LexicalParams, SemanticParams
from rbass.experiments.summarizer.stored import Examples, split_file
from rbass.params import Precision
from rbass.runtime.progress import progress, say
from rbass.storage.files import write_json, write_jsonl
from rbass.workflow.job import Job
from rbass.workflow.parts import own_parts, part_lines, remove_parts

BlockScorer = Callable[[Sequence[Example]], list[list[float]]]
_RAREST_LABEL = 0.02


def run(
    job: Job,
    blocks: Path,
    train_recordings: int | None,
    part_size: int,
    lexical: LexicalParams | None = None,
    semantic: SemanticParams | None = None,
    gain: LexicalParams | None = None,
    span: LexicalParams | None = None,
    bass: Path | None = None,
    features: Path | None = None,
    precision: Precision = "auto",
) -> None:
    scorer: BlockScorer = span_scores if span else lexical_scores
    if semantic:
        from rbass.bass.labels.semantic import SemanticScorer
        from rbass.nn.device import Runtime

        scorer = SemanticScorer(semantic.model, Runtime.choose(precision))
    if bass:
        from rbass.bass.bundle import Bundle
        from rbass.bass.labels.gain import GainScorer
        from rbass.nn.device import Runtime

        runtime = Runtime.choose(precision)
        scorer = GainScorer(Bundle.load(bass / "bundle", runtime).backbone, runtime)
    splits = {
        split: Examples(blocks, split, features, train_recordings if split == "train" else None)
        for split in SPLITS
    }
    parts = own_parts(job, splits, part_size, lambda each: each.recording)
    for path, part in progress(parts, "labelling parts"):
        scored = zip(part, scorer(part), strict=True)
        write_jsonl(path, ({"id": example.id, "scores": scores} for example, scores in scored))


def merge(job: Job, **arguments: object) -> None:
    ((kind, params),) = ((k, v) for k, v in arguments.items() if isinstance(v, LexicalParams))
    for split in SPLITS:
        scores = chain.from_iterable(line["scores"] for line in part_lines(job, split))
        pooled = np.fromiter(scores, np.float64)
        if split == "train":
            threshold = _threshold(pooled, params, kind)
        labelled = (
            line | {"relevant": [score > threshold for score in line["scores"]]}
            for line in part_lines(job, split)
        )
        write_jsonl(split_file(job.out, split), labelled)
        dropped = 100 * float(np.mean(pooled <= threshold))
        job.log({f"{split}_irrelevant_pct": dropped}, 0)
        say(f"{split}: {dropped:.1f}% of blocks are irrelevant at {threshold:.3g}")
    write_json(job.out / "threshold.json", {"threshold": threshold})
    remove_parts(job)


def _threshold(scores: np.ndarray, params: LexicalParams, kind: str) -> float:
    share = params.drop_share
    threshold = params.threshold if share is None else float(np.quantile(scores, share))
    dropped = float(np.mean(scores <= threshold))
    if not _RAREST_LABEL <= dropped <= 1 - _RAREST_LABEL:
        raise InputError(
            f"labels.{kind}: a threshold of {threshold:.3g} drops {dropped:.1%} of the training "
            "blocks, so the labels are nearly all alike; change `threshold` or `drop_share`"
        )
    return threshold
