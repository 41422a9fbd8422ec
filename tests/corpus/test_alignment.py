"""Transcripts without times, or with long segments, against their audio."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.corpora import archive, matrix, noise, write
from support.helpers import make_job, write_manifest
from support.recordings import RATE, TALK, TINY, silence, spoken, wav

from rbass.asr.align import align
from rbass.corpus.check import check_corpus
from rbass.corpus.cutting import cut_blocks, cut_utterances
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer.stages import corpus
from rbass.experiments.summarizer.stored import read_recordings
from rbass.options import ENGLISH_DRAFT, RECOGNISER
from rbass.params import BlockParams, CorpusParams
from rbass.text.tokens import written_words
from rbass.text.transcript import Transcript, Word

# Each sentence lies within a block of 10 seconds, and some blocks are silent.
STARTS = (0.2, 5.5, 31, 42, 73, 80.5)
BLOCKS = [" ".join(TALK[:2]), "", "", TALK[2], TALK[3], "", "", TALK[4], TALK[5]]
TEXT = " ".join(TALK[:6])


def said(text, start=0.0, pace=0.4):
    texts = written_words(text + " ")
    return [Word(word, start + n * pace, start + (n + 1) * pace) for n, word in enumerate(texts)]


def middles(text, recognised, end=100):
    words = align(written_words(text), recognised, 0, end).words
    return [round((word.start + word.end) / 2) for word in words]


def prepared(job, line, **params):
    lines = [{"id": split, "split": split, "summary": "s", **line} for split in SPLITS]
    path = write_manifest(job.out.parent / "m.jsonl", lines)
    corpus.run(job, CorpusParams(path=str(path), **params), needs_media=True)
    return next(read_recordings(job.out, "test"))


def block_texts(recording):
    return [piece.text for piece in cut_blocks(recording, 9000, BlockParams())]


@pytest.fixture
def recognises(monkeypatch, tmp_path):
    """Stands in for Whisper with the given words of each model, and notes the models asked."""
    noise(tmp_path / "a.wav", 90)

    def stand_in(words_by_model):
        def transcribe(media, options, careful):
            asked.append(options.recogniser)
            return Transcript(words_by_model[options.recogniser], "en", recognised=True)

        monkeypatch.setattr("rbass.asr.transcribe.transcribe", transcribe)
        return (asked := [])

    return stand_in


def talk():
    return [word for text, at in zip(TALK, STARTS, strict=False) for word in said(text, at, 0.3)]


@pytest.mark.model
def test_each_block_gets_the_words_spoken_in_it(tmp_path):
    samples = silence(90)
    for start, sentence in zip(STARTS, spoken(), strict=False):
        samples[int(start * RATE) :][: len(sentence)] = sentence
    wav(tmp_path / "a.wav", samples)
    recording = prepared(make_job(tmp_path), {"audio": "a.wav", "text": TEXT}, recogniser=TINY)
    assert block_texts(recording) == BLOCKS
    utterances = cut_utterances(recording, 9000, BlockParams())
    assert [piece.text for piece in utterances] == list(filter(None, BLOCKS))


@given(st.text(max_size=60), st.lists(st.text(min_size=1, max_size=9)), st.integers(0, 9))
def test_no_word_is_lost_or_moved_whatever_was_recognised(text, others, end):
    texts = written_words(f"{text} word")
    recognised = said(" ".join(others + texts[::2]))
    words = align(texts, recognised, 0, end).words
    assert [word.text for word in words] == texts
    assert all(0 <= word.start <= word.end <= end for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)


def test_misheard_words_take_the_time_of_the_speech_not_of_the_pause():
    recognised = said("we bought 39 lamps", 0, 1) + said("OK good morning", 60, 1)
    found = middles("We bought thirty-nine lamps. Okay, good morning.", recognised)
    assert [time < 5 for time in found] == [True] * 4 + [False] * 3
    assert min(found[4:]) >= 60


def test_a_missed_word_stays_with_its_sentence():
    recognised = said("this is the first", 0, 0.5) + said("here comes another", 60, 0.5)
    assert middles("This is the first one. Um, here comes another.", recognised)[4:6] == [2, 60]


@pytest.mark.parametrize(
    ("written", "recognised"),
    [
        (("今天天氣很好，", "我們去公園散步吧。"), ("今天天气很好", "我们去公园散步吧")),
        (("Добар дан свима. ", "Данас почињемо."), ("Dobar dan svima", "danas pocinjemo")),
        (("Jó reggelt kívánok. ", "Elkezdhetjük?"), ("Jóregelt kivánok", "el kezdhet jük")),
    ],
)
def test_script_and_word_boundaries_make_no_difference(written, recognised):
    words = said(recognised[0]) + said(recognised[1], 50)
    first, second = (len(written_words(each)) for each in written)
    assert [time > 25 for time in middles("".join(written), words)] == [0] * first + [1] * second


def test_hours_of_speech_are_aligned_past_a_passage_that_either_side_lacks():
    random = Random(0)
    vocabulary = ["".join(random.choices("abcdefghik", k=random.randint(2, 8))) for _ in range(900)]
    truth = said(" ".join(random.choices(vocabulary, k=20_000)))
    recognised = [
        word._replace(text=random.choice(vocabulary)) if random.random() < 0.25 else word
        for word in truth[:15_000] + truth[15_300:]
    ]
    written = truth[:5000] + truth[6000:]
    found = align([word.text for word in written], recognised, 0, 8000)
    errors = np.array([a.start - b.start for a, b in zip(found.words, written, strict=True)])
    assert np.mean(np.abs(errors) < 0.5) > 0.97
    assert 250 < found.found.count(False) < 400
    assert 950 < found.written.count(False) < 1100


def test_a_long_turn_is_aligned_and_keeps_its_words_together(tmp_path, recognises):
    recognises({ENGLISH_DRAFT: talk()})
    turns = [
        {"text": TEXT, "start": 0, "end": 88, "speaker": "Ada"},
        {"text": "Right.", "start": 1, "end": 2, "speaker": "Ben"},
    ]
    recording = prepared(make_job(tmp_path), {"audio": "a.wav", "text": turns})
    assert block_texts(recording) == [f"{BLOCKS[0]} Right.", *BLOCKS[1:]]
    assert [each.speaker for each in recording.transcript] == ["Ada", "Ben"]


def test_text_without_spaces_gains_none(tmp_path, recognises):
    words = said("今天天气很好。", 1) + said("我们去公园吧。", 15)
    recognises({ENGLISH_DRAFT: words})
    line = {"audio": "a.wav", "text": "今天天气很好。我们去公园吧。"}
    recording = prepared(make_job(tmp_path), line)
    assert recording.text == line["text"]
    assert block_texts(recording)[:2] == ["今天天气很好。", "我们去公园吧。"]


def test_features_are_aligned_by_the_audio_beside_them(tmp_path, recognises):
    recognises({ENGLISH_DRAFT: talk()})
    np.save(tmp_path / "a.npy", matrix(9000))
    line = {"audio": "a.wav", "features": "a.npy", "text": TEXT}
    job = make_job(tmp_path)
    assert block_texts(prepared(job, line)) == BLOCKS

    archive(tmp_path / "all/feats.scp", {key: matrix(9000) for key in "abc"})
    values = {"text": TEXT, "summary": "s", "wav.scp": tmp_path / "a.wav"}
    write(tmp_path / "all", {name: f"a {v}\nb {v}\nc {v}" for name, v in values.items()})
    corpus.run(job, CorpusParams(path=str(tmp_path / "all")), needs_media=True)
    assert block_texts(next(read_recordings(job.out, "test"))) == BLOCKS


def test_a_better_model_is_tried_and_none_listens_twice(tmp_path, recognises):
    asked = recognises({ENGLISH_DRAFT: said("thanks for watching"), RECOGNISER: talk()})
    for run in ("first", "second"):
        job = replace(make_job(tmp_path), checkpoints=tmp_path / run, cache=tmp_path / "cache")
        assert block_texts(prepared(job, {"audio": "a.wav", "text": TEXT})) == BLOCKS
    assert asked == [ENGLISH_DRAFT, RECOGNISER]


@pytest.mark.parametrize("other", ["", " ".join(TALK[6:12])])
def test_every_transcript_of_other_audio_is_refused(tmp_path, recognises, other):
    recognises(dict.fromkeys((ENGLISH_DRAFT, RECOGNISER), said(other)))
    with pytest.raises(InputError, match=r"m.jsonl:1: the transcript does not match.*one of 3"):
        prepared(make_job(tmp_path), {"audio": "a.wav", "text": TEXT})
    found = check_corpus(tmp_path / "m.jsonl", media=True, run_commands=False, listen=True)
    assert ["does not match" in each for each in found["problems"]] == [True] * 3


def test_speech_that_the_transcript_lacks_is_named(tmp_path, recognises, capsys):
    recognises({ENGLISH_DRAFT: talk() + said(" ".join(TALK[6:]), 85, 0.03)})
    prepared(make_job(tmp_path), {"audio": "a.wav", "text": TEXT})
    assert "m.jsonl:1: the speech from 1:25 to 1:29 is not in" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "params"),
    [
        ({"offset": 5, "duration": 10.5}, {}),
        ({"summary": None}, {}),
        ({"text": [{"text": TEXT, "start": 8, "end": 12}]}, {}),
        ({}, {"align": False}),
    ],
    ids=["one block", "no summary", "short segments", "turned off"],
)
def test_nothing_is_recognised_without_need(tmp_path, recognises, line, params):
    asked = recognises({})
    recording = prepared(make_job(tmp_path), {"audio": "a.wav", "text": TEXT} | line, **params)
    assert (asked, recording.text) == ([], TEXT)
