"""Writes the table, the label statistics, the plots and the page."""

from pathlib import Path
from typing import Any

from rbass.corpus.records import Split
from rbass.experiments.summarizer.report.label_statistics import label_statistics
from rbass.experiments.summarizer.report.page import write_page
from rbass.experiments.summarizer.report.plots import plot_relevance, plot_tradeoff
from rbass.experiments.summarizer.stored import Examples, read_labels, read_outputs
from rbass.params import DEFAULT_THRESHOLD
from rbass.storage.files import read_json, write_csv, write_json
from rbass.workflow.job import Job


def run(
    job: Job,
    blocks: Path,
    evaluate: Path,
    decode: Path,
    baselines: Path,
    labels_lexical: Path,
    labels_semantic: Path,
    split: Split,
    asr: Path | None = None,
) -> None:
    evaluation = read_json(evaluate / "table.json")
    table = [
        {key: _rounded(key, value) for key, value in row.items()} for row in evaluation["rows"]
    ]
    write_csv(job.out / "systems.csv", table)

    folders = {"lexical": labels_lexical, "semantic": labels_semantic}
    statistics = label_statistics(
        {kind: read_labels(folder, split) for kind, folder in folders.items()},
        {kind: read_json(path / "threshold.json")["threshold"] for kind, path in folders.items()},
    )
    write_json(job.out / "labels.json", statistics)

    headline = [
        row
        for row in table
        if row["name"] == "selected"
        or (not row["matched_to"] and row["threshold"] in (None, DEFAULT_THRESHOLD))
    ]
    metrics = {
        row["name"].split()[0]: {name: row[name] for name in ("rouge_l", "dropped_pct")}
        for row in headline
    }
    write_json(job.out / "metrics.json", metrics | (read_json(asr / "wer.json") if asr else {}))

    tradeoff, relevance = job.out / "tradeoff.png", job.out / "relevance.png"
    plot_tradeoff(table, tradeoff)
    plot_relevance(statistics, relevance)
    plots = {"ROUGE-L against blocks dropped": tradeoff, "Relevance by block index": relevance}
    recordings = zip(Examples(blocks, split), read_outputs(decode, baselines), strict=True)
    write_page(job.out / "report.html", evaluation, statistics, plots, recordings, split)

    print(f"{'system':<30}{'dropped %':>10}{'ROUGE-L':>9}{'speed-up':>10}  over")
    for row in headline:
        speedup = f"{row['speedup']:>10.2f}  {row['model']}" if row.get("speedup") else ""
        print(f"{row['name']:<30}{row['dropped_pct']:>10.1f}{row['rouge_l']:>9.2f}{speedup}")


def _rounded(key: str, value: Any) -> Any:
    return round(value, 4) if isinstance(value, float) and key != "threshold" else value
