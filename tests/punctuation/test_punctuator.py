import shutil
from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import make_job
from support.models import FP32
from support.studies import TRAINING, learnable_text, tiny_encoder

from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.experiments.study.params import PunctuatorParams, StudyCorpusParams, TextParams
from rbass.experiments.study.stages import punctuator as training_stage
from rbass.experiments.study.stages import training_text
from rbass.punctuation.labels import SENTENCE_ENDS, PunctuatedText
from rbass.punctuation.punctuator import WINDOW, Punctuator
from rbass.storage.files import read_json
from rbass.training.punctuation import Punctuation, freeze


def gather(folder, text, **settings):
    (folder / "train.txt").write_text(text, encoding="utf-8")
    job = make_job(folder / "text")
    training_text.run(job, StudyCorpusParams(path=str(folder)), TextParams(**settings), 0)
    return job.out


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("punctuator")
    params = PunctuatorParams(encoder=tiny_encoder(folder / "encoder"), **TRAINING)
    job = make_job(folder)
    training_stage.run(job, gather(folder, learnable_text(500)), params, "hu", 0, "fp32")
    return job.out


@pytest.fixture(scope="module")
def model(trained):
    return Punctuator.load(trained, FP32)


def test_it_learns_all_four_marks_and_restores_them_at_any_length(trained, model):
    scores = read_json(trained / "validation.json")
    assert [scores[mark]["f1"] for mark in ("comma", "period", "question", "exclamation")] == [
        100
    ] * 4
    for clauses in (0, 1, WINDOW // 4, 5 * WINDOW):
        gold = PunctuatedText.parse([Segment(text=learnable_text(clauses, seed=1))])
        assert model.punctuate(gold.marked([""] * len(gold))) == gold


@given(
    st.lists(st.text(min_size=1, max_size=30) | st.sampled_from(["[SEP]", "a." * 400]), max_size=40)
)
def test_no_word_is_changed_dropped_or_split(model, words):
    found = model.punctuate(PunctuatedText(list(words), [""] * len(words)))
    assert (found.words, len(found.marks)) == (words, len(words))
    assert not words or found.marks[-1] in SENTENCE_ENDS


def test_capitals_and_marks_in_the_input_give_nothing_away(model):
    assert torch.equal(model.logits(['"Alma."', "KERT"]), model.logits(["alma", "kert"]))


def test_a_pause_decides_where_the_words_leave_doubt(trained):
    unsure = Punctuator.load(trained, FP32)
    unsure.head.weight.data.zero_()
    unsure.head.bias.data = torch.tensor([1.0, 0.0, -0.5, -3.0, -3.0])
    spans = [(0.0, 1.0), (1.05, 2.0), (2.3, 3.0), (4.0, 5.0), (5.0, 6.0)]
    words = PunctuatedText(["alma"] * 5, [""] * 5, spans)
    assert unsure.punctuate(words).marks == ["", ",", ".", "", "."]
    for deaf in (unsure.punctuate(words, 0), unsure.punctuate(replace(words, spans=[]))):
        assert deaf.marks == ["", "", "", "", "."]


def test_segments_become_timed_sentences(model):
    segments = [
        Segment(text="Alma, kert van Ház", start=0, end=2),
        Segment(text="ugye", start=2, end=3),
    ]
    assert model.sentences(segments) == [
        Segment(text="Alma kert van.", start=0, end=2),
        Segment(text="Ház ugye?", start=0, end=3),
    ]
    assert model.sentences([]) == []


def test_training_noise_changes_words_and_keeps_their_marks(model, monkeypatch):
    text = PunctuatedText(["alma", "van"] * 500, ["", "."] * 500)
    seen = []
    monkeypatch.setattr(Punctuation, "_loss", lambda _, windows: seen.append(windows))
    for noise in (0.0, 0.2):
        objective = Punctuation(model, text, PunctuatedText(["ablak"] * 99, [""] * 99), noise)
        next(objective.losses(objective.training_items, Random(0)))
    clean, noisy = (
        {pair for each in windows for pair in zip(*each, strict=True)} for windows in seen
    )
    (alma,), (van,) = model.tokens(["alma", "van"])
    assert clean == {(alma, 0), (van, 2)}
    assert noisy == clean | {(alma, 2), (van, 0)}


def test_training_can_go_on_from_a_bundle(trained, tmp_path):
    params = PunctuatorParams(start_from=str(trained), steps=1)
    job = make_job(tmp_path)
    training_stage.run(job, gather(tmp_path, learnable_text(300)), params, "hu", 0, "bf16")
    assert read_json(job.out / "validation.json")["all"]["f1"] == 100


def test_only_the_upper_layers_and_the_head_learn(tmp_path):
    model = Punctuator.from_encoder(tiny_encoder(tmp_path), 16, FP32)
    freeze(model, 4)
    learning = {name[:23] for name, each in model.named_parameters() if each.requires_grad}
    assert learning == {"encoder.encoder.layer.1", "head.weight", "head.bias"}


def test_extra_text_is_capped_and_never_used_to_validate(tmp_path):
    (extra := tmp_path / "extra.md").write_text("Other words here. " * 400)
    out = gather(tmp_path, learnable_text(300), extra=[str(extra)], extra_words=300)
    training, validation = (read_json(out / f"{split}.json")["words"] for split in ("train", "val"))
    assert (training.count("Other"), len(validation), validation.count("Other")) == (100, 150, 0)


def test_too_little_text_and_a_wrong_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"2 punctuated words .* set text\.extra"):
        gather(tmp_path, "Too short.")
    with pytest.raises(InputError, match="not a punctuator's bundle"):
        Punctuator.load(tmp_path)


@pytest.mark.parametrize(
    "name", ["punctuator.json", "model.safetensors", "encoder/model.safetensors"]
)
def test_a_damaged_bundle_is_named(trained, tmp_path, name):
    folder = shutil.copytree(trained / "bundle", tmp_path / "mine")
    (folder / name).write_text("{}")
    with pytest.raises(InputError, match="mine: the bundle is damaged"):
        Punctuator.load(folder, FP32)
