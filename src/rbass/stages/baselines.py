"""The two systems without a model: `blind` and `nearest`."""

import time
from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

from rbass.data.stored import Examples, spread, write_rows
from rbass.job import Job
from rbass.records import Example, Row, Split, Summary
from rbass.text import words

_BLIND_CANDIDATES = 20_000
_BLIND_JUDGES = 1000
_QUERIES_AT_ONCE = 100


def run(job: Job, blocks: Path, split: Split) -> None:
    training, evaluated = Examples(blocks, "train"), list(Examples(blocks, split))
    summaries = [example.summaries[0] for example in training]
    fixed = most_typical(summaries)
    blind = [
        Summary(id=example.id, text=fixed, blocks=len(example.blocks), kept=(), seconds=0.0)
        for example in evaluated
    ]
    nearest = _nearest(training, summaries, evaluated)
    write_rows(
        job.out, [Row(system="blind", summaries=blind), Row(system="nearest", summaries=nearest)]
    )


def most_typical(summaries: Sequence[str]) -> str:
    """The summary with the best mean ROUGE-L against the others."""
    candidates, judges = (
        [summaries[each] for each in spread(len(summaries), limit)]
        for limit in (_BLIND_CANDIDATES, _BLIND_JUDGES)
    )
    # Indel similarity is 2·LCS / (both lengths), which is ROUGE-L's F.
    scores = cdist(
        list(map(words, candidates)),
        list(map(words, judges)),
        scorer=Indel.normalized_similarity,
        workers=-1,
    )
    return candidates[int(scores.mean(axis=1).argmax())]


def _nearest(training: Examples, summaries: list[str], evaluated: list[Example]) -> list[Summary]:
    vectorizer = TfidfVectorizer(analyzer=_transcript_words, sublinear_tf=True, dtype=np.float32)
    index = vectorizer.fit_transform(training).T.tocsr()
    outputs = []
    for batch in batched(evaluated, _QUERIES_AT_ONCE):
        started = time.perf_counter()
        closest = (vectorizer.transform(batch) @ index).toarray().argmax(axis=1)
        seconds = (time.perf_counter() - started) / len(batch)
        for example, position in zip(batch, closest, strict=True):
            count = len(example.blocks)
            text, kept = summaries[position], tuple(range(count))
            outputs.append(
                Summary(id=example.id, text=text, blocks=count, kept=kept, seconds=seconds)
            )
    return outputs


def _transcript_words(example: Example) -> list[str]:
    return words(" ".join(block.text for block in example.blocks))
