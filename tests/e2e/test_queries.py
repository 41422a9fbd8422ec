"""The qmsum recipe in miniature, on meetings in which one passage answers each question."""

from random import Random

import pytest
import torch
from safetensors.numpy import load_file
from support.helpers import MINILM, cli, edit_params, write_manifest
from support.models import tiny_backbone
from support.projects import run_stages, table

import rbass
from rbass.bass.backbones.pretrained import Pretrained
from rbass.bass.bundle import Bundle
from rbass.bass.policies.query_scout import asked, features_of
from rbass.experiments.projects import load_pipeline
from rbass.experiments.summarizer.stored import Examples, read_outputs
from rbass.nn.device import Runtime
from rbass.storage.files import read_json
from rbass.summary.scout import network

SUBJECTS = ["roof", "budget", "garden", "lift"]
COLOURS = ["red", "green", "blue", "black"]
CHATTER = ["well", "okay", "then", "maybe", "right", "today"]


def meeting(number):
    """A subject is named in one turn, and its colour in the next, where BM25 does not look."""
    random = Random(number)
    turns = [" ".join(random.choices(CHATTER, k=4)) for _ in range(16)]
    queries = []
    for place, subject in zip(range(1, 16, 4), random.sample(SUBJECTS, 4), strict=True):
        place, colour = place + random.randint(0, 1), random.choice(COLOURS)
        turns[place : place + 2] = f"okay now the {subject}", f"well paint it {colour}"
        answer, spans = f"{subject} {colour}", [[place, place + 1]]
        queries.append({"query": f"the {subject}", "summary": answer, "spans": spans})
    return {
        "id": str(number),
        "split": {0: "val", 1: "test"}.get(number % 8, "train"),
        "transcript": [{"speaker": random.choice(["Ann", "Bob"]), "text": each} for each in turns],
        "queries": queries,
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    words = [
        *SUBJECTS,
        *COLOURS,
        *CHATTER,
        "Question",
        ":",
        "Ann",
        "Bob",
        "now",
        "the",
        "paint",
        "it",
    ]
    backbone = tiny_backbone("bart", words=words)
    for part in backbone.model, backbone.tokenizer:
        part.save_pretrained(folder / "model")
    corpus = write_manifest(folder / "m.jsonl", map(meeting, range(48)))
    cli("init", folder / "exp", "--recipe", "qmsum", "--corpus", corpus)
    short = {"validate_every": 100, "steps": 100}
    edit_params(
        folder / "exp",
        precision="fp32",
        part_size=4,
        blocks={"words": 4},
        labels={
            "lexical": {},
            "semantic": {"drop_share": 0.5, "model": MINILM},
            "gain": {"drop_share": 0.8},
        },
        pretrained={"name": str(folder / "model")},
        scout=short | {"labels": ["span", "gain"], "learning_rate": 0.02, "layers": 1},
        bass=short | {"steps": 200, "learning_rate": 0.01, "drop_pct": 87.5},
        gate={"steps": 2, "train_recordings": 4, "validation_size": 2, "draft_tokens": 2},
        select={"drop_pct": 87.5},
        search={"min_tokens": 0, "max_tokens": 4},
        decode={"systems": ["selected", "gate_span"], "thresholds": [0.5]},
        evaluate={"bert_model": None, "resamples": 200},
    )
    cli("render", cwd=folder / "exp")
    with pytest.MonkeyPatch.context() as patch:
        encode, encoded = Pretrained.encode, []

        def noting(self, blocks):
            encoded.extend(block.key for block in blocks)
            return encode(self, blocks)

        names = list(load_pipeline(folder / "exp/params.yaml").graph)
        run_stages(folder / "exp", *names[: names.index("decode")])
        patch.setattr(Pretrained, "encode", noting)
        run_stages(folder / "exp", *names[names.index("decode") :])
    return folder / "exp", encoded


def test_the_scout_and_the_decoder_learn_what_the_query_asks(project):
    rows = table(project[0])
    selected = rows["selected"]
    assert (selected["system"], selected["recordings"], selected["queries"]) == (
        "scout_span",
        "6",
        "24",
    )
    assert float(selected["span_recall"]) > 95
    assert float(selected["rouge_1"]) > 90
    assert float(selected["rouge_lsum"]) == pytest.approx(float(selected["rouge_l"]))
    for control in "random", "first_k", "bm25":
        row = rows[f"{control} as selected"]
        assert row["dropped_pct"] == selected["dropped_pct"]
        assert float(row["span_recall_vs_matched_high"]) < -20
        assert float(row["rouge_1_vs_matched_high"]) < 0
    assert 45 < float(rows["bm25 as selected"]["span_recall"]) < 65
    # Blocks that are kept by chance seldom name the subject, and a guess would score about 30.
    assert float(rows["random as selected"]["rouge_1"]) > 45
    assert (rows["bass"]["span_recall"], rows["blind"]["span_recall"]) == ("100.0", "0.0")
    assert "gate_span 0.5" in rows
    tried = read_json(project[0] / "work/calibrate/selected.json")["validation"]
    assert {each["system"] for each in tried} == {"scout_span", "scout_gain"}
    assert "Question: the roof" in (project[0] / "results/report.html").read_text()


def test_a_recordings_blocks_are_encoded_once_for_all_its_queries(project):
    assert len(project[1]) == len(set(project[1])) == 6 * (16 + 4)


def test_the_bundle_answers_as_its_row_does(project):
    folder, _ = project
    recording = meeting(1)
    text = "\n".join("{speaker}: {text}".format(**turn) for turn in recording["transcript"])
    for query, outputs in zip(
        recording["queries"], read_outputs(folder / "work/decode"), strict=False
    ):
        summarizer = rbass.Summarizer(model=folder / "work/calibrate", about=query["query"])
        summary, scored = summarizer.summarize_text(text), outputs.summaries["selected"]
        assert summary.summary == scored.text
        assert tuple(n for n, block in enumerate(summary.blocks) if block.kept) == scored.kept
    unasked, general = (
        rbass.Summarizer(model=folder / "work/calibrate", about=query).summarize_text(text)
        for query in (None, "Summarize the whole meeting.")
    )
    assert unasked == general != summary


def test_the_stages_weights_run_without_torch(project):
    folder, _ = project
    scout = Bundle.load(folder / "work/calibrate/bundle", Runtime.choose("fp32")).policy
    example = Examples(folder / "work/blocks", "test")[0]
    features = features_of(example.blocks)(asked(example.query))
    found = network.logits(features, load_file(folder / "work/scout_span/query_scout.safetensors"))
    assert found == pytest.approx(scout(torch.from_numpy(features)).tolist(), abs=1e-4)


def test_a_model_that_was_not_trained_on_queries_refuses_one(released):
    with pytest.raises(rbass.InputError, match="not trained on queries"):
        rbass.Summarizer(model=released / "bart", about="Why?").load()
