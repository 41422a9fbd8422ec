"""UniEval's questions, put to a small T5 in place of its checkpoint."""

import csv
import json
from statistics import fmean

import pytest
import torch
from support.helpers import make_job, write_manifest
from support.models import FP32
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from typer.testing import CliRunner

from rbass.cli.score import app
from rbass.errors import InputError
from rbass.experiments.summarizer.stages import evaluate, report
from rbass.metrics import scoring
from rbass.metrics.aligned import read_aligned
from rbass.metrics.unieval import YesNoJudge
from rbass.params import EvaluateParams
from rbass.storage.files import write_json

SMALL_T5 = "google/flan-t5-small"
DIMENSIONS = ("coherence", "consistency", "fluency", "relevance")
SENTENCES = ["Dr. Lee paints a fence.", "brush the {with} blue ."]
REFERENCES = ["How to paint a fence.", "It rains."]


@pytest.fixture
def judge():
    return YesNoJudge(SMALL_T5, FP32)


@torch.no_grad()
def test_scores_follow_unievals_definition_past_its_window(judge):
    tokenizer = AutoTokenizer.from_pretrained(SMALL_T5)
    model = AutoModelForSeq2SeqLM.from_pretrained(SMALL_T5)
    yes, no = tokenizer.convert_tokens_to_ids(["▁Yes", "▁No"])

    def alone(question, **fields):
        text = " </s> ".join([f"question: {question}", *map(": ".join, fields.items())])
        inputs = tokenizer(text, truncation=True, max_length=1024, return_tensors="pt")
        chances = model(**inputs, labels=torch.tensor([[no]])).logits[0, 0].softmax(0)
        return float(100 * chances[yes] / (chances[yes] + chances[no]))

    summary, short, long = " ".join(SENTENCES), "I paint it.", "we paint the fence " * 400
    coherent = "Is this a coherent summary to the document?"
    consistent = "Is this claim consistent with the document?"
    relevant = "Is this summary relevant to the reference?"
    expected = {
        "coherence": alone(coherent, summary=summary, document=short),
        "consistency": fmean(alone(consistent, claim=each, document=short) for each in SENTENCES),
        "fluency": fmean(alone("Is this a fluent paragraph?", paragraph=s) for s in SENTENCES),
        "relevance": max(alone(relevant, summary=summary, reference=each) for each in REFERENCES),
    }
    found = judge([summary, " ", "Paint."], [REFERENCES] * 3, [short, short, long])
    assert {name: each[0] for name, each in found.items()} == pytest.approx(expected, abs=0.01)
    assert [each[1] for each in found.values()] == [0] * 4
    cut = alone(coherent, summary="Paint.", document=long)
    assert found["coherence"][2] == pytest.approx(cut, abs=0.01)


def test_each_distinct_question_is_asked_once(judge):
    sizes = []
    judge._model.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    first = judge(["It is. It is.", "It is."], [["a"], ["a"]], None)
    assert set(first) == {"fluency", "relevance"}
    assert sum(sizes) == 3
    assert judge(["It is."], [["b"]], None)["fluency"] == first["fluency"][1:]
    assert sum(sizes) == 4


def test_only_the_real_checkpoint_bears_the_name(tmp_path, monkeypatch, capsys):
    params = EvaluateParams(bert_model=None, unieval_model=scoring.UNIEVAL_MODEL)
    assert list(scoring.judged_columns(params).values()) == [f"unieval_{n}" for n in DIMENSIONS]
    assert scoring.signature(params).endswith("; UniEval: MingZhong/unieval-sum")
    monkeypatch.chdir(tmp_path)
    (tmp_path / scoring.UNIEVAL_MODEL).mkdir(parents=True)
    assert scoring.judged_columns(params)["fluency"] == "stand_in_fluency"
    assert not any("fluency" in name for name in scoring.Scorer(params, "fp32")(["a"], [["a"]]))
    assert "Stand-in judge is missing" in capsys.readouterr().err


def results(folder, model):
    """The table and the page for two recordings."""
    given = {name: folder / name for name in ("blocks", "decode", "baselines", "labels")}
    for each in given.values():
        each.mkdir(parents=True)
    lines = [{"id": n, "pieces": [["I paint.", 0, 0]], "summaries": REFERENCES} for n in "ab"]
    write_manifest(given["blocks"] / "test.jsonl", lines)
    for stage, system, text in (("decode", "bass", SENTENCES[0]), ("baselines", "blind", "")):
        write_json(given[stage] / "rows.json", [{"system": system}])
        summaries = {system: {"text": text, "kept": [0], "seconds": 1}}
        lines = [{"id": name, "blocks": 1, "summaries": summaries} for name in "ab"]
        write_manifest(given[stage] / "summaries.jsonl", lines)
    labels = given.pop("labels")
    write_manifest(labels / "test.jsonl", [{"id": n, "scores": [1], "relevant": [1]} for n in "ab"])
    write_json(labels / "threshold.json", {"threshold": 0})
    scored, reported = make_job(folder / "evaluate"), make_job(folder / "report")
    params = EvaluateParams(bert_model=None, unieval_model=model)
    evaluate.run(scored, **given, evaluate=params, split="test", seed=0, precision="fp32")
    kinds = {"labels_lexical": labels, "labels_semantic": labels}
    report.run(reported, **given, **kinds, evaluate=scored.out, split="test")
    with (reported.out / "systems.csv").open() as file:
        return list(csv.DictReader(file)), (reported.out / "report.html").read_text()


def test_the_report_gains_the_dimensions_under_a_stand_ins_name(judge, tmp_path):
    (plain, _), plain_page = results(tmp_path / "off", None)
    (bass, blind), page = results(tmp_path / "on", SMALL_T5)
    assert plain.items() < bass.items()
    assert "Fluency" not in plain_page
    for name, (value,) in judge(SENTENCES[:1], [REFERENCES], ["I paint."]).items():
        assert float(bass[f"stand_in_{name}"]) == pytest.approx(value, abs=0.01)
        assert float(blind[f"stand_in_{name}_vs_bass_low"]) == pytest.approx(-value, abs=0.01)
        assert f"<td>{float(bass[f'stand_in_{name}']):.2f} " in page
    assert f"Stand-in judge: {SMALL_T5}" in page
    assert "unieval" not in (page + " ".join(bass)).lower()


def test_the_score_command_takes_documents(judge, tmp_path, monkeypatch):
    files = {"hyp": "\nIt is blue.\n", "ref": "\nIt is red.\n", "doc": "\nThe fence is blue.\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = "--no-bert", "--json", "--fp32", "--unieval-model", SMALL_T5, "--documents", "doc"
    monkeypatch.chdir(tmp_path)
    printed = CliRunner().invoke(app, ["hyp", "ref", *options]).stdout
    for name, (value,) in judge(["It is blue."], [["It is red."]], ["The fence is blue."]).items():
        assert json.loads(printed)[f"stand_in_{name}"] == pytest.approx(value, abs=0.01)
    assert "unieval" not in printed.lower()

    (tmp_path / "doc").write_text("a " * 20_000 + "\n\n")
    with pytest.raises(InputError, match="doc:2: no document"):
        read_aligned(tmp_path / "hyp", [tmp_path / "ref"], tmp_path / "doc")
