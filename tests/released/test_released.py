"""What commit c596836 stored opens, and gives what it gave then. make.py wrote the archive."""

from contextlib import chdir

import pytest
import torch
from support.helpers import cli
from support.projects import run_stages, table

import rbass
from rbass.storage.files import read_json

BUNDLES = "conformer bart t5 whisper gated hierarchical fnet gate scout stopper punctuator"
STAGES = "bass gate_lexical scout_semantic bass_retrieval calibrate"


@pytest.fixture(autouse=True)
def in_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.mark.parametrize("name", [*BUNDLES.split(), *map("project/work/{}".format, STAGES.split())])
def test_a_bundle_gives_the_same_summary(released, name):
    option, file, then = read_json(released / "expected.json")[name]
    now = rbass.summarize(released / file, **{option: released / name})
    assert now.summary == then["summary"] != ""
    assert [block.kept for block in now.blocks] == [block["kept"] for block in then["blocks"]]
    if option == "model":
        relevance = [block["relevance"] for block in then["blocks"]]
        assert [block.relevance for block in now.blocks] == pytest.approx(relevance, abs=1e-3)


def test_a_project_goes_on_from_its_trained_models(released):
    project = released / "project"
    then = table(project)
    cli("render", cwd=project)
    run_stages(project, "decode", "evaluate", "report")
    now = table(project)
    assert list(now) == list(then)
    for column in "dropped_pct", "rouge_l", "threshold", "model":
        assert [row[column] for row in now.values()] == [row[column] for row in then.values()]
    _, file, expected = read_json(released / "expected.json")["project/work/calibrate"]
    with chdir(project):
        registered = rbass.summarize(released / file, model="models:/rbass-how2-text-calibrate/1")
    assert registered.summary == expected["summary"]
