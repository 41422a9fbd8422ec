"""The ranking recipe."""

from random import Random

import pytest
from support.helpers import make_job, write_manifest

from rbass.errors import InputError
from rbass.experiments.projects import parse_pipeline
from rbass.experiments.ranking.stages import corpus, ranking, report
from rbass.experiments.recipes import read_recipe
from rbass.storage.files import read_json
from rbass.summary.ranking import WEIGHTS, Ranking

THINGS = ["roof", "budget", "garden", "lift", "boiler", "fence", "window", "carpet"]
FILLER = "Sounds perfectly splendid, cheers mate."


def record(number):
    """The summary is of its last sentences, and filler that recurs more than they do opens it."""
    things = Random(number).sample(THINGS, 2)
    facts = [f"Builders replaced one broken {thing}." for thing in things]
    split = {0: "val", 1: "test"}.get(number % 5, "train")
    return {"split": split, "transcript": [FILLER] * 5 + facts, "summary": " ".join(facts)}


def test_the_recipe_learns_what_summaries_take_and_what_is_filler(tmp_path):
    settings = read_recipe("ranking")
    paths = [write_manifest(tmp_path / f"{name}.jsonl", map(record, range(30))) for name in "ab"]
    settings["corpus"].update(path=str(paths[0]), extra=[str(paths[1])])
    params = parse_pipeline(settings, "test")
    read, fitted, scored = (make_job(tmp_path / name) for name in params.graph)
    corpus.run(read, params.corpus)
    ranking.run(fitted, read.out, params.ranking)
    report.run(scored, read.out, fitted.out, params.compare, 0)
    scores = read_json(scored.out / "metrics.json")
    assert scores["b.jsonl, 10 words: rbass"] > 80 > 10 > scores["b.jsonl, 10 words: lead"]
    weights = read_json(fitted.out / "ranking.json")
    relevance = Ranking(record(99)["transcript"], "en", weights=weights).relevance
    assert relevance[0] < 0.05
    for part, shipped in read_json(WEIGHTS).items():
        assert list(weights[part]["features"]) == list(shipped["features"])

    write_manifest(paths[1], [record(0)])
    with pytest.raises(InputError, match=r"b\.jsonl: no train recording"):
        corpus.run(read, params.corpus)
