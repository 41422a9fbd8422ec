"""The scores that load a pretrained encoder."""

import csv
import json
from types import SimpleNamespace

import bert_score
import pytest
from scipy.stats import spearmanr
from support.helpers import MINILM, cli
from support.models import FP32, make_example

from rbass.experiments.study.params import SimilarityParams
from rbass.experiments.study.similarity import measure
from rbass.experiments.summarizer.stages.evaluate import _score_rows
from rbass.metrics import scoring
from rbass.metrics.bertscore import BertScore
from rbass.metrics.scoring import Scorer
from rbass.params import EvaluateParams
from rbass.text.tokens import words


def test_bert_score_equals_the_librarys_and_takes_empty_text():
    texts, references = ["A man bakes bread.", "rain"], ["someone is making a loaf", "It is sunny"]
    precision, _, f1 = bert_score.score(
        texts, references, model_type=MINILM, num_layers=4, device="cpu"
    )
    found = BertScore(MINILM, 4, FP32)([*texts, " "], [[each] for each in [*references, "a"]])
    assert found["bert_score"] == pytest.approx([*(100 * f1).tolist(), 0], abs=1e-3)
    assert found["bert_precision"] == pytest.approx([*(100 * precision).tolist(), 0], abs=1e-3)


def test_what_cannot_be_computed_is_missing_with_a_reason(monkeypatch, capsys):
    monkeypatch.setattr("nltk.data.path", [])
    params = EvaluateParams(bert_model=MINILM, bert_layer=2)
    scores = scoring.Scorer(params, "fp32")(["a " * 600], [["a"]])
    assert set(scoring.complete_items(scores, "lines")) == {
        f"rouge_{n}" for n in (1, 2, "l", "lsum")
    }
    messages = capsys.readouterr().err
    assert "METEOR is missing: no WordNet" in messages
    assert "BERTScore is of 0 of the 1 lines; left out: 1 with a text longer" in messages


def test_the_score_command_prints_every_key(tmp_path):
    (tmp_path / "0.txt").write_text("a b c\nthe dog\n")
    (tmp_path / "1.txt").write_text("a b c\nthe cat\n")
    options = "--json", "--bert-model", MINILM, "--bert-layer", 4
    found = json.loads(cli("score", "0.txt", "1.txt", *options, cwd=tmp_path).stdout)
    assert (found["rouge_1"], found["rouge_2"], found["rouge_l"]) == (75, 50, 75)
    assert found["rouge_su4"] == 75
    assert 50 < found["meteor"] < found["bert_score"] < 100


def test_sif_beats_bow_on_sts_b_with_the_default_vectors(shared):
    with (shared / "reference-scores/stsb/stsb-en-test.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[::3]
    sentences = [words(sentence) for row in rows for sentence in row[:2]]
    pairs = [(position, position + 1) for position in range(0, len(sentences), 2)]
    scores = measure(sentences, pairs, SimilarityParams(), "en", FP32)
    rho = {
        name: spearmanr(each, [float(row[2]) for row in rows])[0] for name, each in scores.items()
    }
    assert 0.5 < rho["bow"] < rho["sif"] < rho["sentence_transformer"]


def test_a_line_too_long_for_bert_score_is_left_out_and_counted(tmp_path):
    (tmp_path / "0").write_text(f"a b\n{'a ' * 600}\nc\n")
    (tmp_path / "1").write_text(f"a b\nd\n{'d ' * 600}\n")
    options = "--json", "--bert-model", MINILM, "--bert-layer", 1, "--fp32"
    done = cli("score", "0", "1", *options, cwd=tmp_path)
    found = json.loads(done.stdout)
    assert (found["lines"], found["bert_lines"]) == (3, 1)
    assert (found["bert_score"], found["rouge_1"]) == pytest.approx((100, 100 / 3), abs=0.01)
    assert "BERTScore is of 1 of the 3 lines" in done.stderr


def test_the_tables_rows_have_bert_score_on_the_same_recordings(capsys):
    def pair(name, **texts):
        summaries = {row: SimpleNamespace(text=text, kept=()) for row, text in texts.items()}
        return make_example(name, 1, "a b"), SimpleNamespace(summaries=summaries)

    pairs = [pair("1", bass="c", gate="a " * 600), pair("2", bass="a b", gate="a b")]
    rows = [SimpleNamespace(name=name) for name in ("bass", "gate")]
    scorer = Scorer(EvaluateParams(bert_model=MINILM, bert_layer=1), "fp32")
    scores = _score_rows(pairs, rows, scorer)
    assert scores["bert_score"].values.tolist() == [pytest.approx([100, 100], abs=0.01)]
    assert (scores["bert_score"].recordings, scores["rouge_1"].recordings) == (["2"], ["1", "2"])
    assert "BERTScore is of 1 of the 2 recordings" in capsys.readouterr().err
