"""Scores every row, with bootstrap intervals paired against its own model and against `bass`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbass.bass.blocks import Example, Output
from rbass.corpus.records import Split
from rbass.experiments.summarizer.records import Outputs, Row
from rbass.experiments.summarizer.stored import Examples, read_outputs, read_rows
from rbass.metrics.bootstrap import intervals
from rbass.metrics.scoring import (
    METRICS,
    Scorer,
    complete_items,
    judge_title,
    judged_columns,
    signature,
)
from rbass.params import EvaluateParams, Precision
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import write_json
from rbass.workflow.job import Job

_WITH_INTERVALS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score")
_EXAMPLES_AT_ONCE = 64


class Scores(NamedTuple):
    """One score, for the examples that have it."""

    values: np.ndarray
    """Examples by rows."""
    recordings: list[str]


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
    scorer = Scorer(evaluate, precision)
    with timed(split):
        scores = _score_rows(pairs, rows, scorer)
    places = {row.name: place for place, row in enumerate(rows)}

    total, familiarity = 0, []
    kept: Counter[str] = Counter()
    seconds: dict[str, float] = defaultdict(float)
    for outputs in read_outputs(decode, baselines):
        total += outputs.blocks
        familiarity += [] if outputs.familiarity is None else [outputs.familiarity]
        for name, summary in outputs.summaries.items():
            kept[name] += len(summary.kept)
            seconds[name] += summary.seconds
    values, recordings = scores["rouge_l"]
    if len(least := np.argsort(familiarity, kind="stable")[: max(1, len(familiarity) // 4)]):
        scores["rouge_l_unfamiliar"] = Scores(values[least], [recordings[n] for n in least])

    def bounded(row: Row, names: Iterable[str], *against: str) -> dict[str, float | None]:
        """Means and intervals: of each score for "", and of its differences from other rows."""
        others = {"bass": "bass", "model": row.model, "matched": row.matched_to}
        line: dict[str, float | None] = {}
        for name, other in product(names, against):
            figures: Sequence[float | None] = [None] * 3
            if name in scores and (not other or others[other]):
                values, groups = scores[name]
                own = values[:, places[row.name]]
                own = own - values[:, places[others[other] or ""]] if other else own
                figures = [own.mean(), *intervals([own], evaluate.resamples, seed, groups)[0]]
            column = f"{name}_vs_{other}" if other else name
            line |= zip((column, f"{column}_low", f"{column}_high"), figures, strict=True)
        return line

    judged = judged_columns(evaluate)
    compared = [name for name in (*_WITH_INTERVALS, *judged.values()) if name != "rouge_l"]
    table = [
        {
            "system": row.system,
            "threshold": row.threshold,
            "dropped_pct": 100 * (1 - kept[row.name] / total),
            **{n: scores[n].values[:, place].mean() if n in scores else None for n in METRICS},
            "seconds": seconds[row.name] / len(examples),
            "name": row.name,
            "matched_to": row.matched_to,
            "k": row.k,
            "recordings": len(set(recordings)),
            **bounded(row, _WITH_INTERVALS, "", "bass"),
            **bounded(row, ["rouge_l"], "matched"),
            "selected": int(row.selected),
            "speedup": seconds[row.model] / seconds[row.name] if seconds[row.name] else None,
            "model": row.model,
            **bounded(row, ["rouge_l"], "model"),
            **bounded(row, ["rouge_l_unfamiliar"], ""),
            **bounded(row, judged.values(), "", "bass"),
            **bounded(row, compared, "model"),
            "bert_recordings": len(scores["bert_score"].values) if "bert_score" in scores else 0,
            **bounded(row, ["rouge_1"], "matched"),
            **bounded(row, ["rouge_lsum", "span_recall"], "", "matched"),
            "queries": len(examples) if examples[0].query else None,
        }
        for place, row in enumerate(rows)
    ]
    judge = {"judge": {"title": judge_title(evaluate), "columns": judged}} if judged else {}
    write_json(job.out / "table.json", {"signature": signature(evaluate), "rows": table, **judge})


def _score_rows(
    pairs: Iterable[tuple[Example, Outputs]], rows: Sequence[Row], scorer: Scorer
) -> dict[str, Scores]:
    batches, recordings = [], list[str]()
    for batch in batched(pairs, _EXAMPLES_AT_ONCE):
        examples = [example for example, _ in batch]
        written = [[outputs.summaries[row.name] for row in rows] for _, outputs in batch]
        # Policies often agree, and each distinct summary is scored once.
        distinct: dict[tuple[int, str], int] = {}
        places = [
            [distinct.setdefault((n, each.text), len(distinct)) for each in outputs]
            for n, outputs in enumerate(written)
        ]
        documents = [example.text for example in examples]
        scores = scorer(
            [text for _, text in distinct],
            [examples[n].summaries for n, _ in distinct],
            [documents[n] for n, _ in distinct],
        )
        found = {name: np.array(values)[np.array(places)] for name, values in scores.items()}
        batches.append(
            found | {"span_recall": np.array([*map(_span_recall, examples, written, strict=True)])}
        )
        recordings += [example.recording for example in examples]
    joined = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[-1]}
    return {
        name: Scores(joined[name][some], [recordings[n] for n in some])
        for name, some in complete_items(joined, "recordings").items()
    }


def _span_recall(example: Example, outputs: Sequence[Output]) -> list[float]:
    """The share of the marked blocks that each row kept."""
    marked = set(example.marked)
    return [100 * len(marked.intersection(each.kept)) / (len(marked) or np.nan) for each in outputs]
