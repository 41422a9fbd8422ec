"""Writes study.json, the table, the figures and the page."""

import csv
import json
from base64 import b64encode
from pathlib import Path
from statistics import fmean
from typing import Any

from rbass.experiments.study import figures
from rbass.experiments.study.figures import MEASURES, ROUGES
from rbass.experiments.study.finding import finding, notes
from rbass.experiments.study.records import TEXTRANK
from rbass.formats.pages import template
from rbass.storage.files import read_json, write_json
from rbass.workflow.job import Job

_PARTS = ("recall", "precision", "f")


def run(
    job: Job, transcripts: Path, punctuate: Path, similarity: Path, rouge: Path, language: str
) -> None:
    facts, marks = read_json(transcripts / "facts.json"), read_json(punctuate / "scores.json")
    sentences, scores = read_json(similarity / "sentences.json"), read_json(rouge / "rouge.json")
    recognised, adjacent, systems = sentences["heard"], sentences["adjacent"], scores["systems"]
    textrank = systems.get(TEXTRANK, {"overall": {}, "by_genre": {}, "by_document": {}})
    summarized = len(textrank["by_document"])
    study = {
        "finding": finding(systems),
        "notes": notes(facts["asr"], scores["references"], facts["documents"], summarized),
        "language": language,
        **facts,
        "punctuation_f1": {k: marks[k]["all"]["f1"] if k in marks else None for k in ("mt", "at")},
        "punctuation": marks,
        "similarity": _means(recognised),
        "adjacent_similarity": _means(adjacent),
        "histogram_overlap": {
            name: figures.overlap(recognised[name], adjacent[name]) if adjacent.get(name) else None
            for name in MEASURES
        },
        "rouge": textrank["overall"],
        **scores,
    }
    study = json.loads(json.dumps(study), parse_float=lambda text: round(float(text), 4))
    write_json(job.out / "study.json", study)
    _write_metrics(job, study)
    _write_table(job.out / "systems.csv", study["systems"])

    figures.plot_by_wer(sentences, job.out / "similarity_by_wer.png")
    figures.plot_histograms(sentences, job.out / "similarity_histograms.png")
    figures.plot_rouge(textrank["by_genre"], "Genre", job.out / "rouge_by_genre.png")
    figures.plot_rouge(textrank["by_document"], "Document", job.out / "rouge_by_document.png")
    _write_page(job.out, study)
    print(study["finding"], *study["notes"], sep="\n")


def _means(measures: dict[str, list[float]]) -> dict[str, float | None]:
    return {name: fmean(measures[name]) if measures.get(name) else None for name in MEASURES}


def _write_metrics(job: Job, study: dict[str, Any]) -> None:
    metrics = {"wer": study["wer"]}
    for group in ("punctuation_f1", "similarity"):
        metrics |= {f"{group}_{name}": value for name, value in study[group].items()}
    for scenario, row in study["rouge"].items():
        metrics[f"rouge_2_recall_{scenario}"] = row["rouge_2"]["recall"]
    write_json(job.out / "metrics.json", {k: v for k, v in metrics.items() if v is not None})


def _write_table(path: Path, systems: dict[str, Any]) -> None:
    columns = [(metric, part) for metric in ROUGES for part in _PARTS]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["name", "system", "words", *map("_".join, columns)])
        writer.writerows(
            [f"{name} {scenario}", name, row["words"], *(row[m][part] for m, part in columns)]
            for name, system in systems.items()
            for scenario, row in system["overall"].items()
        )


def _write_page(folder: Path, study: dict[str, Any]) -> None:
    images = {path.stem: b64encode(path.read_bytes()).decode() for path in folder.glob("*.png")}
    page = template("rbass.experiments.study")
    text = page.render(study=study, figures=images, measures=MEASURES, rouges=ROUGES)
    (folder / "report.html").write_text(text, encoding="utf-8")
