"""Scores every row, with bootstrap intervals paired against `bass`."""

from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from rbass.data.stored import Examples, read_rows, write_rows
from rbass.files import write_json
from rbass.job import Job
from rbass.metrics.bootstrap import Bootstrap
from rbass.metrics.scoring import METRICS, score, signature
from rbass.params import EvaluateParams, Precision
from rbass.records import Row, Split

_WITH_INTERVALS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score")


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
    references = {example.id: example.summaries for example in Examples(blocks, split)}
    bass, *policies = read_rows(decode)
    rows = [bass, *read_rows(baselines), *policies]
    # Policies often agree, and each distinct summary is scored once.
    distinct = sorted({(each.id, each.text) for row in rows for each in row.summaries})
    places = {pair: place for place, pair in enumerate(distinct)}
    texts, given = [text for _, text in distinct], [references[name] for name, _ in distinct]
    scores = {
        name: np.array(values) for name, values in score(texts, given, evaluate, precision).items()
    }
    by_row = {}
    for row in rows:
        in_order = {each.id: places[each.id, each.text] for each in row.summaries}
        chosen = [in_order[name] for name in references]
        by_row[row.name] = {name: values[chosen] for name, values in scores.items()}
    bootstrap = Bootstrap(len(references), evaluate.resamples, seed)
    table = [_line(row, by_row, bootstrap) for row in rows]
    write_json(job.out / "table.json", {"signature": signature(evaluate), "rows": table})
    write_rows(job.out, rows)


def _line(
    row: Row, by_row: dict[str, dict[str, np.ndarray]], bootstrap: Bootstrap
) -> dict[str, Any]:
    own = by_row[row.name]
    kept = sum(len(summary.kept) for summary in row.summaries)
    line: dict[str, Any] = {
        "system": row.system,
        "threshold": row.threshold,
        "dropped_pct": 100 * (1 - kept / sum(summary.blocks for summary in row.summaries)),
        **{name: own[name].mean() if name in own else None for name in METRICS},
        "seconds": fmean(summary.seconds for summary in row.summaries),
        "name": row.name,
        "matched_to": row.matched_to,
        "k": row.k,
        "recordings": len(row.summaries),
    }

    def add(column: str, values: np.ndarray | None) -> None:
        line[column] = None if values is None else values.mean()
        bounds = (None, None) if values is None else bootstrap.interval(values)
        line[f"{column}_low"], line[f"{column}_high"] = bounds

    for name in _WITH_INTERVALS:
        add(name, own.get(name))
        add(f"{name}_vs_bass", own[name] - by_row["bass"][name] if name in own else None)
    matched = by_row[row.matched_to]["rouge_l"] if row.matched_to else None
    add("rouge_l_vs_matched", None if matched is None else own["rouge_l"] - matched)
    return line
