"""Labels each block as relevant or not, by its likeness to the reference summary."""

from collections.abc import Callable, Sequence
from itertools import batched, chain
from pathlib import Path

import numpy as np

from rbass.data.stored import Examples, split_file
from rbass.errors import InputError
from rbass.files import write_json, write_jsonl
from rbass.job import Job, progress, say
from rbass.params import LexicalParams, Precision, SemanticParams
from rbass.records import SPLITS, Example, Labels
from rbass.text import content_words

Scorer = Callable[[Sequence[Example]], list[list[float]]]
_RECORDINGS_AT_ONCE = 1000
_RAREST_LABEL = 0.02


def run(
    job: Job,
    blocks: Path,
    train_recordings: int | None,
    lexical: LexicalParams | None = None,
    semantic: SemanticParams | None = None,
    precision: Precision = "auto",
) -> None:
    scorer: Scorer = lexical_scores
    if semantic:
        from rbass.model.runtime import Runtime
        from rbass.model.semantic import SemanticScorer

        scorer = SemanticScorer(semantic.model, Runtime.choose(precision))
    params = semantic or lexical
    assert params is not None
    for split in SPLITS:
        examples = Examples(blocks, split).sample(train_recordings if split == "train" else None)
        scores: dict[str, list[float]] = {}
        for batch in progress(batched(examples, _RECORDINGS_AT_ONCE), f"labelling {split}"):
            scores.update(zip((example.id for example in batch), scorer(batch), strict=True))
        pooled = np.fromiter(chain.from_iterable(scores.values()), np.float64)
        if split == "train":
            threshold = _threshold(pooled, params)
        write_jsonl(
            split_file(job.out, split),
            (
                Labels(id=id, scores=row, relevant=[each > threshold for each in row]).model_dump()
                for id, row in scores.items()
            ),
        )
        dropped = 100 * float(np.mean(pooled <= threshold))
        job.log({f"{split}_irrelevant_pct": dropped}, 0)
        say(f"{split}: {dropped:.1f}% of blocks are irrelevant at {threshold:.3g}")
    write_json(job.out / "threshold.json", {"threshold": threshold})


def lexical_scores(examples: Sequence[Example]) -> list[list[float]]:
    """A block's words that are in the summary, over the summary's words; stop words removed."""
    scores = []
    for example in examples:
        summaries = [(set(words), len(words)) for words in map(content_words, example.summaries)]
        scores.append(
            [
                max(
                    sum(word in known for word in words) / max(size, 1) for known, size in summaries
                )
                for words in (content_words(block.text) for block in example.blocks)
            ]
        )
    return scores


def _threshold(scores: np.ndarray, params: LexicalParams) -> float:
    share = params.drop_share
    threshold = params.threshold if share is None else float(np.quantile(scores, share))
    dropped = float(np.mean(scores <= threshold))
    if not _RAREST_LABEL <= dropped <= 1 - _RAREST_LABEL:
        kind = "semantic" if isinstance(params, SemanticParams) else "lexical"
        raise InputError(
            f"labels.{kind}: a threshold of {threshold:.3g} drops {dropped:.1%} of the training "
            "blocks, so the labels are nearly all alike; change `threshold` or `drop_share`"
        )
    return threshold
