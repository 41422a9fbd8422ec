"""Scores every row, with bootstrap intervals paired against its own model and against `bass`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from rbass.bass.blocks import Example
from rbass.corpus.records import Split
from rbass.experiments.summarizer.records import Outputs, Row
from rbass.experiments.summarizer.stored import Examples, read_outputs, read_rows
from rbass.metrics.bootstrap import intervals
from rbass.metrics.scoring import (
    METRICS,
    Scorer,
    judge_title,
    judged_columns,
    signature,
    without_gaps,
)
from rbass.params import EvaluateParams, Precision
from rbass.runtime.progress import progress
from rbass.storage.files import write_json
from rbass.workflow.job import Job

_WITH_INTERVALS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score")
_RECORDINGS_AT_ONCE = 64
Columns = dict[str, np.ndarray | None]
ByRow = dict[str, dict[str, np.ndarray]]


def run(
    job: Job,
    blocks: Path,
    decode: Path,
    baselines: Path,
    evaluate: EvaluateParams,
    split: Split,
    seed: int,
    precision: Precision,
) -> None:
    bass, *policies = read_rows(decode)
    rows = [bass, *read_rows(baselines), *policies]
    examples = Examples(blocks, split)
    pairs = zip(progress(examples, "scoring"), read_outputs(decode, baselines), strict=True)
    scores = _score_rows(pairs, rows, Scorer(evaluate, precision))
    total, familiarity = 0, []
    kept: Counter[str] = Counter()
    seconds: dict[str, float] = defaultdict(float)
    for outputs in read_outputs(decode, baselines):
        total += outputs.blocks
        familiarity.append(outputs.familiarity)
        for name, summary in outputs.summaries.items():
            kept[name] += len(summary.kept)
            seconds[name] += summary.seconds
    judged = judged_columns(evaluate)
    compared = [name for name in (*_WITH_INTERVALS, *judged.values()) if name != "rouge_l"]
    table = [
        {
            "system": row.system,
            "threshold": row.threshold,
            "dropped_pct": 100 * (1 - kept[row.name] / total),
            **{n: scores[row.name][n].mean() if n in scores["bass"] else None for n in METRICS},
            "seconds": seconds[row.name] / len(examples),
            "name": row.name,
            "matched_to": row.matched_to,
            "k": row.k,
            "recordings": len(examples),
            **_bounded(_columns(row, scores), evaluate.resamples, seed),
            "selected": int(row.selected),
            "speedup": seconds[row.model] / seconds[row.name] if seconds[row.name] else None,
            "model": row.model,
            **_bounded(_further_columns(row, scores, familiarity), evaluate.resamples, seed),
            **_bounded(_against_bass(row, scores, judged.values()), evaluate.resamples, seed),
            **_bounded(_against_model(row, scores, compared), evaluate.resamples, seed),
            "bert_recordings": len(scores[row.name].get("bert_score", ())),
        }
        for row in rows
    ]
    judge = {"judge": {"title": judge_title(evaluate), "columns": judged}} if judged else {}
    write_json(job.out / "table.json", {"signature": signature(evaluate), "rows": table, **judge})


def _score_rows(
    pairs: Iterable[tuple[Example, Outputs]], rows: Sequence[Row], scorer: Scorer
) -> ByRow:
    batches = []
    for batch in batched(pairs, _RECORDINGS_AT_ONCE):
        # Policies often agree, and each distinct summary is scored once.
        distinct: dict[tuple[int, str], int] = {}
        places = [
            [
                distinct.setdefault((n, outputs.summaries[row.name].text), len(distinct))
                for row in rows
            ]
            for n, (_, outputs) in enumerate(batch)
        ]
        documents = [example.text for example, _ in batch]
        scores = scorer(
            [text for _, text in distinct],
            [batch[n][0].summaries for n, _ in distinct],
            [documents[n] for n, _ in distinct],
        )
        batches.append(
            {name: np.array(values)[np.array(places)] for name, values in scores.items()}
        )
    joined = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[-1]}
    whole = without_gaps(joined, "recordings")
    return {
        row.name: {name: values[:, column] for name, values in whole.items()}
        for column, row in enumerate(rows)
    }


def _against_bass(row: Row, scores: ByRow, names: Iterable[str]) -> Columns:
    own = scores[row.name]
    columns: Columns = {}
    for name in names:
        columns[name] = own.get(name)
        columns[f"{name}_vs_bass"] = own[name] - scores["bass"][name] if name in own else None
    return columns


def _against_model(row: Row, scores: ByRow, names: Iterable[str]) -> Columns:
    own, model = scores[row.name], scores[row.model]
    return {f"{name}_vs_model": own[name] - model[name] if name in own else None for name in names}


def _columns(row: Row, scores: ByRow) -> Columns:
    columns = _against_bass(row, scores, _WITH_INTERVALS)
    columns["rouge_l_vs_matched"] = (
        scores[row.name]["rouge_l"] - scores[row.matched_to]["rouge_l"] if row.matched_to else None
    )
    return columns


def _further_columns(row: Row, scores: ByRow, familiarity: Sequence[float | None]) -> Columns:
    own = scores[row.name]["rouge_l"]
    known = [cosine for cosine in familiarity if cosine is not None]
    strangest = np.argsort(known, kind="stable")[: max(1, len(known) // 4)]
    return {
        **_against_model(row, scores, ["rouge_l"]),
        "rouge_l_unfamiliar": own[strangest] if known else None,
    }


def _bounded(columns: Columns, resamples: int, seed: int) -> dict[str, Any]:
    """Each column's mean and interval."""
    present = {name: values for name, values in columns.items() if values is not None}
    bounds: dict[str, list[float]] = {}
    for size in {len(values) for values in present.values()}:
        alike = {name: values for name, values in present.items() if len(values) == size}
        bounds |= dict(zip(alike, intervals(list(alike.values()), resamples, seed), strict=True))
    line = {}
    for name in columns:
        line[name] = present[name].mean() if name in present else None
        line[f"{name}_low"], line[f"{name}_high"] = bounds.get(name, (None, None))
    return line
