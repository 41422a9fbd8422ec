"""Who speaks: the clustering by itself, and the commands on real and synthetic voices."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel
from support.helpers import cli
from support.recordings import TALK, TINY, silence, spoken, wav

import rbass
from rbass.speakers.clustering import voices
from rbass.speakers.embedding import unit
from rbass.text.tokens import words


def people(counts, likeness=0.3, seed=0):
    """Embeddings whose true voices have that cosine, and those voices."""
    random = np.random.default_rng(seed)
    common, *own = unit(random.normal(size=(len(counts) + 1, 192)))
    true = unit(likeness**0.5 * common + (1 - likeness) ** 0.5 * np.array(own))
    noise = 0.7 * unit(random.normal(size=(sum(counts), 192)))
    return unit(true.repeat(counts, axis=0) + noise), true


@given(st.lists(st.integers(5, 40), min_size=1, max_size=6), st.floats(0, 0.7), st.integers(0, 99))
def test_every_voice_is_found_however_alike_and_unequal(counts, likeness, seed):
    embeddings, true = people(counts, likeness, seed)
    found = voices(embeddings, np.full(len(embeddings), 2.0), None)
    assert len(found) == len(true)
    assert ((true @ found.T).max(axis=1) > 0.9).all()


@pytest.mark.parametrize("count", [None, 2])
def test_a_stray_sound_is_no_voice(count):
    embeddings, true = people([40, 40, 1])
    found = voices(embeddings, np.full(81, 2.0), count)
    assert sorted((found @ true.T).argmax(axis=1)) == [0, 1]


@pytest.mark.parametrize(("counts", "count", "expected"), [([20, 20, 20], 2, 2), ([1], 3, 1)])
def test_a_given_number_is_kept_if_the_speech_allows(counts, count, expected):
    embeddings, _ = people(counts)
    assert len(voices(embeddings, np.full(len(embeddings), 2.0), count)) == expected


@pytest.fixture(scope="module")
def dialogue(tmp_path_factory):
    """Two voices take turns with the talk's sentences."""
    sides = spoken(), spoken(voice="en-us+f4")
    parts = [part for n in range(len(TALK)) for part in (sides[n % 2][n], silence(0.6))]
    return wav(tmp_path_factory.mktemp("dialogue") / "dialogue.wav", *parts)


def turn(sentence):
    """The side that says the sentence of the talk which this is most like."""
    return int(np.argmax([Indel.normalized_similarity(sentence, each) for each in TALK])) % 2


@pytest.mark.model
def test_a_transcription_and_a_summary_have_the_same_speakers(dialogue, speaker_model):
    done = cli("transcribe", "--speakers", dialogue, "--json", "--recogniser", TINY)
    sentences = json.loads(done.stdout)["sentences"]
    assert len(sentences) >= len(TALK) - 2
    assert all(each["speaker"] == f"Speaker {turn(each['text']) + 1}" for each in sentences)
    summary = rbass.summarize(dialogue, names=["Ann"], recogniser=TINY, sentences=6)
    assert {each.speaker for each in summary.sentences} == {"Ann", "Speaker 2"}
    assert all((each.speaker == "Ann") != turn(each.text) for each in summary.sentences)


@pytest.mark.model
def test_the_number_may_follow_the_option(dialogue, speaker_model):
    done = cli("transcribe", dialogue, "--end", 15, "--speakers", 1, "--recogniser", TINY)
    assert {line.split(":")[0] for line in done.stdout.splitlines()} == {"Speaker 1"}


@pytest.mark.model
def test_a_doctor_and_a_patient_who_sound_alike_are_told_apart(shared, speaker_model):
    path = shared / "consultations/CAR0002.mp3"
    heard = rbass.transcribe(path, names="D,P", recogniser=TINY, end=150).words
    turns = re.findall(r"(?m)^([DP]):(.*)", path.with_suffix(".txt").read_text())
    true = [(word, who) for who, text in turns for word in words(text)][: len(heard) + 60]
    found = [(word, each.speaker) for each in heard for word in words(each.text)]
    blocks = Indel.opcodes(*([word for word, _ in side] for side in (true, found)))
    right = [
        true[a + n][1] == found[b + n][1]
        for a, b, size in blocks.as_matching_blocks()
        for n in range(size)
        if size > 2
    ]
    assert len(right) > 200
    assert np.mean(right) > 0.92


@pytest.mark.model
def test_silence_has_no_speakers(tmp_path, speaker_model):
    assert rbass.transcribe(wav(tmp_path / "a.wav", silence(2)), speakers=True).words == []


@pytest.mark.parametrize(("files", "cause"), [([], "has 0 ONNX files"), (["a.onnx"], "a.onnx")])
def test_a_bad_model_gets_one_line_before_any_work(tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("no model")
    path, env = wav(tmp_path / "a.wav", silence(1)), {"RBASS_SPEAKER_MODEL": str(tmp_path)}
    done = cli("transcribe", path, "--speakers", env=env, check=False)
    (line,) = done.stderr.splitlines()
    assert done.returncode
    assert f"{tmp_path}: cannot load the speaker model" in line
    assert cause in line


def test_a_transcript_has_no_voices_to_tell_apart():
    with pytest.raises(rbass.InputError, match="--speakers is for recordings"):
        rbass.Summarizer(speakers=2).summarize_text(" ".join(TALK))
