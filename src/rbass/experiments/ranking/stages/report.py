"""Scores the ranking's extracts, beside the opening and TextRank's at the same length."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from rbass.experiments.ranking.documents import Document, read_documents
from rbass.experiments.ranking.pipeline import CompareParams
from rbass.experiments.study import textrank
from rbass.metrics.bootstrap import intervals
from rbass.metrics.rouge import rouge
from rbass.runtime.progress import progress
from rbass.storage.files import read_json, write_csv, write_json
from rbass.summary.ranking import Ranking
from rbass.summary.select import choose
from rbass.text.tokens import words
from rbass.workflow.job import Job


def run(job: Job, corpus: Path, ranking: Path, compare: CompareParams, seed: int) -> None:
    weights, training = read_json(ranking / "ranking.json"), read_documents(corpus, "train")
    table = []
    for name, documents in read_documents(corpus, compare.split).items():
        usual = round(fmean(len(words(each.summaries[0])) for each in training[name]))
        extracts = [dict(_extracts(each, weights, usual)) for each in progress(documents, name)]
        references = [each.summaries for each in documents]
        scores = {key: rouge([e[key] for e in extracts], references, True) for key in extracts[0]}
        for (length, system), own in scores.items():
            gain = np.subtract(scores[length, "rbass"]["rouge_2"], own["rouge_2"])
            bounds = intervals([own["rouge_2"], gain], compare.resamples, seed)
            figures = {
                "words": fmean(len(each[length, system].split()) for each in extracts),
                **{metric: fmean(values) for metric, values in own.items()},
                **dict(zip(("rouge_2_low", "rouge_2_high"), bounds[0], strict=True)),
                "gain": gain.mean(),
                **dict(zip(("gain_low", "gain_high"), bounds[1], strict=True)),
            }
            row = {"name": f"{name}, {length}: {system}", "system": system}
            rounded = {column: round(float(value), 2) for column, value in figures.items()}
            table.append(row | {"recordings": len(documents)} | rounded)
            print(f"{row['name']:<50}ROUGE-2{rounded['rouge_2']:>7.2f}")
    write_csv(job.out / "systems.csv", table)
    write_json(job.out / "metrics.json", {row["name"]: row["rouge_2"] for row in table})


def _extracts(document: Document, weights: Any, usual: int) -> Iterator[tuple[Any, str]]:
    """By length and system: at rbass's default length, and at that of the usual summary."""
    sentences, units = document.sentences, document.units
    ours = Ranking(document.texts, "en", weights=weights)
    only_questions = not any(unit.quotable for unit in units)
    best = islice((each for each in ours if units[each].quotable or only_questions), usual)
    order, chosen = (
        [n for each in found for n in units[each].quoted]
        for found in (best, choose(ours, units, sentences, None, None))
    )
    default = len(words(_extract(sentences, chosen, sys.maxsize)))
    others = {"lead": range(len(sentences)), "textrank": textrank.ranking(sentences)}
    for length, count, own in ("default length", default, chosen), (f"{usual} words", usual, order):
        for system, positions in ({"rbass": own} | others).items():
            yield (length, system), _extract(sentences, positions, count)


def _extract(sentences: Sequence[str], order: Iterable[int], left: int) -> str:
    """The best sentences in their own order, the last chosen cut to make `left` words."""
    taken = {}
    for position in order:
        taken[position] = words(sentences[position])[:left]
        if not (left := left - len(taken[position])):
            break
    return " ".join(word for position in sorted(taken) for word in taken[position])
