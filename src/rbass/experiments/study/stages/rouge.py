"""Scores every summary: overall, by genre and by document, and what each kind of error costs."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from rbass.experiments.study.params import RougeParams
from rbass.experiments.study.records import SCENARIOS, SUMMARIES, Summaries, read_records
from rbass.metrics.bootstrap import intervals
from rbass.metrics.rouge155 import METRICS, pooled_rouge
from rbass.punctuation.labels import sentences_of
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import write_json
from rbass.text.language import stemmer
from rbass.text.tokens import words
from rbass.workflow.job import Job

Scores = dict[str, dict[str, Any]]
"""By scenario: each metric's recall, precision and F, and the summary's words."""
# Of fewer documents, all lean the same way by chance more than one time in twenty.
_FEWEST_FOR_AN_INTERVAL = 6
_COSTS = {
    "recognition": ("MT-MP", "AT-MP"),
    "punctuation": ("MT-MP", "MT-AP"),
    "both": ("MT-MP", "AT-AP"),
    "punctuation_minus_recognition": ("AT-MP", "MT-AP"),
}


@timed("test")
def run(job: Job, summaries: Path, rouge: RougeParams, language: str, seed: int) -> None:
    documents = list(read_records(summaries / SUMMARIES, Summaries))
    human = rouge.references == "human" and any(each.references for each in documents)
    documents = [each for each in documents if each.references or not human]
    stem = stemmer(language) if rouge.stem else str

    def tokens(sentences: list[str]) -> list[list[str]]:
        return [list(map(stem, words(sentence))) for sentence in sentences]

    scores: dict[str, dict[str, Scores]] = defaultdict(dict)
    for document in progress(documents, "ROUGE"):
        written = [[s.text for s in sentences_of(text)] for text in document.references]
        for system, versions in document.systems.items():
            references = list(map(tokens, written if human else [versions["MT-MP"]]))
            scores[system][document.id] = {
                scenario: pooled_rouge(tokens(versions[scenario]), references)
                | {"words": len(" ".join(versions[scenario]).split())}
                for scenario in SCENARIOS
                if scenario in versions
            }
    genres = defaultdict(list)
    for document in documents:
        genres[document.genre or "all"].append(document.id)
    systems = {
        system: {
            "overall": _mean(list(by_id.values())),
            "costs": _costs(list(by_id.values()), rouge.resamples, seed),
            "by_genre": {name: _mean([by_id[i] for i in ids]) for name, ids in genres.items()},
            "by_document": by_id,
        }
        for system, by_id in scores.items()
    }
    contents = {"references": "human" if human else "MT-MP", "systems": systems}
    write_json(job.out / "rouge.json", contents)


def _mean(values: list[Any]) -> Any:
    """Of numbers, or of nested dictionaries of them, key by key."""
    if not isinstance(values[0], dict):
        return fmean(values)
    return {key: _mean([each[key] for each in values]) for key in values[0]}


def _costs(documents: list[Scores], resamples: int, seed: int) -> dict[str, Any]:
    """Points of recall lost, with a paired 95% interval where there are enough documents."""
    losses = {
        (metric, name): [
            d[better][metric]["recall"] - d[worse][metric]["recall"] for d in documents
        ]
        for metric in METRICS
        for name, (better, worse) in _COSTS.items()
        if {better, worse} <= set(documents[0])
    }
    costs: dict[str, Any] = defaultdict(dict)
    enough = len(documents) >= _FEWEST_FOR_AN_INTERVAL
    bounds = intervals(list(losses.values()), resamples, seed)
    for ((metric, name), values), interval in zip(losses.items(), bounds, strict=True):
        costs[metric][name] = {"mean": fmean(values), "interval": interval if enough else None}
    return costs
