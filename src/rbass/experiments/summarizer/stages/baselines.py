"""The two systems without a model: `blind` and `nearest`."""

import time
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from rbass.bass.blocks import Example, Output
from rbass.corpus.records import Split
from rbass.experiments.summarizer.records import Outputs, Row
from rbass.experiments.summarizer.stored import Examples, spread
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import write_json, write_jsonl
from rbass.text.lcs import rouge_l_table
from rbass.text.tokens import words
from rbass.workflow.job import Job

_BLIND_CANDIDATES = 20_000
_BLIND_JUDGES = 1000
_AT_ONCE = 500
# Hashed, so that no vocabulary grows with the corpus.
_TERMS = 2**21


@timed("corpus")
def run(job: Job, blocks: Path, split: Split) -> None:
    training, evaluated = Examples(blocks, "train"), Examples(blocks, split)
    candidates = Examples(blocks, "train", limit=_BLIND_CANDIDATES)
    fixed = most_typical([example.summaries[0] for example in candidates])
    closest, cosines, seconds = _nearest(training, evaluated)

    def outputs(example: Example, position: int, cosine: float) -> dict[str, Any]:
        every_block, copied = tuple(range(len(example.blocks))), training[position].summaries[0]
        summaries = {
            "blind": Output(text=fixed, kept=(), seconds=0.0),
            "nearest": Output(text=copied, kept=every_block, seconds=seconds),
        }
        return Outputs(
            id=example.id, blocks=len(every_block), summaries=summaries, familiarity=cosine
        ).model_dump()

    write_jsonl(job.out / "summaries.jsonl", map(outputs, evaluated, closest, cosines, strict=True))
    write_json(job.out / "rows.json", [Row(system=s).model_dump() for s in ("blind", "nearest")])


def most_typical(summaries: Sequence[str]) -> str:
    """The summary with the best mean ROUGE-L against the others."""
    judges = [summaries[each] for each in spread(len(summaries), _BLIND_JUDGES)]
    means = [rouge_l_table(some, judges, -1).mean(1) for some in batched(summaries, _AT_ONCE)]
    return summaries[int(np.concatenate(means).argmax())]


def _nearest(
    training: Sequence[Example], evaluated: Sequence[Example]
) -> tuple[list[int], list[float], float]:
    """Each recording's or query's closest in training, their cosine, and a lookup's seconds."""
    containing = np.zeros(_TERMS, np.int32)
    for some in batched(progress(training, "counting words"), _AT_ONCE):
        np.add.at(containing, _counts(some).indices, 1)
    tfidf = TfidfTransformer(sublinear_tf=True)
    tfidf.idf_ = (1 + np.log((1 + len(training)) / (1 + containing))).astype(np.float32)
    queries = tfidf.transform(_counts(evaluated))
    best, closest = np.full(len(evaluated), -1.0), np.zeros(len(evaluated), int)
    seconds = 0.0
    for number, some in enumerate(batched(progress(training, "comparing"), _AT_ONCE)):
        index = tfidf.transform(_counts(some)).T.tocsr()
        started = time.perf_counter()
        similarity = (queries @ index).toarray()
        highest = similarity.max(axis=1)
        better = highest > best
        closest[better] = number * _AT_ONCE + similarity.argmax(axis=1)[better]
        best = np.maximum(best, highest)
        seconds += time.perf_counter() - started
    return closest.tolist(), best.tolist(), seconds / len(evaluated)


def _counts(examples: Iterable[Example]) -> Any:
    vectorizer = HashingVectorizer(
        analyzer=words, n_features=_TERMS, alternate_sign=False, norm=None, dtype=np.float32
    )
    return vectorizer.transform((example.query or example).text for example in examples)
