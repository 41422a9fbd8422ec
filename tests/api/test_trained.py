"""Trained bundles behind `summarize`, wherever they are kept."""

import json
import os
import shutil
import sys

import numpy as np
import pytest
from support.helpers import make_job, run
from support.models import FP32, tiny_backbone
from support.recordings import RATE, TALK, TINY, silence, speech, wav
from support.studies import tiny_encoder

import rbass
from rbass.audio.decode import read_audio
from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.online import Online
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.read import read_corpus
from rbass.corpus.records import SPLITS, Recording
from rbass.corpus.transcripts import read_segments
from rbass.errors import InputError
from rbass.experiments.summarizer.stages import corpus
from rbass.experiments.summarizer.stored import read_outputs, read_recordings, split_file
from rbass.features.fbank import extract
from rbass.features.frames import FEATURE_TYPE
from rbass.metrics.wer import word_error_rate
from rbass.nn.device import Runtime, has_int8
from rbass.params import BlockParams, CorpusParams, SearchParams
from rbass.punctuation.labels import MARKS
from rbass.punctuation.punctuator import Punctuator
from rbass.storage import s3
from rbass.storage.files import read_jsonl
from rbass.summary.result import Sentence
from rbass.workflow.object_store import ObjectStore

TEXT = " ".join(TALK)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """An untrained bundle that reads transcripts."""
    folder = tmp_path_factory.mktemp("stage") / "bundle"
    backbone = tiny_backbone("t5", words=sorted(set(TEXT.split())))
    Bundle(backbone, BlockParams(seconds=5, words=20), search=SearchParams(max_tokens=6)).save(
        folder
    )
    return folder


@pytest.fixture(scope="module")
def recording(demo):
    return demo / "work/corpus" / next(read_recordings(demo / "work/corpus", "test")).audio


@pytest.fixture
def given(monkeypatch):
    """Each block that a model is given."""
    seen, read = [], Online.read

    def spy(self, blocks, **options):
        return read(self, (seen.append(each) or each for each in blocks), **options)

    monkeypatch.setattr(Online, "read", spy)
    return seen


def test_an_audio_bundle_is_given_what_the_pipeline_gave_it(demo, recording, given):
    outputs = next(iter(read_outputs(demo / "work/decode")))
    summary = rbass.summarize(recording, model=demo / "work/bass")
    assert (summary.summary, len(summary.blocks)) == (
        outputs.summaries["bass"].text,
        outputs.blocks,
    )
    place = next(read_jsonl(split_file(demo / "work/features", "test")))
    stored = np.fromfile(demo / "work/features" / place["file"], FEATURE_TYPE)
    stored = stored.reshape(-1, place["width"])[place["start"] :][: place["count"]]
    np.testing.assert_array_equal(np.concatenate([each.frames for each in given]), stored)
    assert summary.blocks[-1].end == pytest.approx(summary.duration, abs=0.05)

    gated = demo / "work/gate_semantic/bundle"
    *updates, last = rbass.stream(recording, model=gated)
    assert len(updates) == sum(block.kept for block in last.blocks)
    assert last.blocks[1].relevance is not None
    assert rbass.summarize(recording, model=gated, keep_all=True) == summary


def test_an_audio_bundle_invents_nothing_and_refuses_text(demo, tmp_path):
    summarizer = rbass.Summarizer(model=demo / "work/bass")
    summary = summarizer.summarize(wav(tmp_path / "a.wav", silence(9)))
    assert (summary.summary, summary.warnings) == ("", [f"{tmp_path}/a.wav: No speech found"])
    with pytest.raises(InputError, match="takes audio"):
        summarizer.summarize_text(TEXT)


def test_a_transcript_bundle_reads_all_of_a_text(reader, given):
    summary = rbass.Summarizer(model=reader).summarize_text(TEXT)
    assert " ".join(each.text for each in given) == TEXT
    assert len(summary.blocks) == len(given) == -(-len(TEXT.split()) // 20)


@pytest.mark.parametrize("precision", ["fp32", "bf16", "int8", None])
def test_a_bundle_decodes_at_its_own_precision(reader, tmp_path, monkeypatch, precision):
    folder = shutil.copytree(reader, tmp_path / "bundle")
    description = json.loads((folder / "bundle.json").read_text()) | {"precision": precision}
    if not precision:
        del description["precision"]
    (folder / "bundle.json").write_text(json.dumps(description))
    used, start = [], Online.__init__
    monkeypatch.setattr(Online, "__init__", lambda *given: start(*given) or used.append(given[2]))
    assert rbass.Summarizer(model=folder).summarize_text(TEXT).blocks
    here = precision and (precision != "int8" or has_int8())
    assert used == [Runtime.choose(precision if here else "auto")]


def test_captions_are_cut_into_the_blocks_that_a_corpus_of_them_gives(reader, given, tmp_path):
    cues = ["0:00,000 --> 00:00:08,000\nUncharacteristically a b c", "0:09,000 --> 00:00:19,000\nd"]
    (path := tmp_path / "a.srt").write_text("".join(f"1\n00:0{cue}\n\n" for cue in cues))
    rbass.summarize(path, model=reader)
    recording = Recording(id="a", split="test", transcript=read_segments(path))
    pieces = cut_blocks(recording, None, BlockParams(seconds=5))
    assert [each.text for each in given] == [each.text for each in pieces]
    assert given[0].text == "Uncharacteristically a"


def test_a_whisper_bundle_is_given_whispers_features(tmp_path):
    backbone, search = tiny_backbone("whisper"), SearchParams(max_tokens=6)
    bundle = Bundle(backbone, BlockParams(), search=search)
    bundle.save(tmp_path / "bundle")
    path = wav(tmp_path / "a.wav", speech(0, 3))
    frames = np.concatenate([*extract(read_audio(path), backbone.features)]).astype(FEATURE_TYPE)
    blocks = [Block("", 0, "", frames[:1000]), Block("", 1, "", frames[1000:])]
    (expected,) = Online(bundle, Runtime.choose("auto")).summarize(blocks)
    summary = rbass.summarize(path, model=tmp_path / "bundle")
    assert (summary.summary, len(summary.blocks)) == (expected, 2)


def test_a_punctuator_decides_where_sentences_end(tmp_path):
    punctuator = Punctuator.from_encoder(tiny_encoder(tmp_path / "encoder"), 1, FP32)
    punctuator.head.bias.data[MARKS.index("?")] = 100
    (tmp_path / "bundle").mkdir()
    punctuator.save(tmp_path / "bundle")
    summarizer = rbass.Summarizer(punctuator=tmp_path / "bundle")
    summary = summarizer.summarize_text("00:01.000 --> 00:03.000\nalma kert")
    assert summary.sentences == [Sentence("alma?", 1, 2), Sentence("kert?", 2, 3)]


@pytest.mark.parametrize("live", [False, True])
def test_a_transcript_bundle_hears_audio_through_the_recogniser(reader, given, tmp_path, live):
    path, options = wav(tmp_path / "a.wav", speech(0, 5)), {"model": reader, "recogniser": TINY}
    *_, summary = rbass.stream(path, **options) if live else [rbass.summarize(path, **options)]
    assert word_error_rate([(" ".join(each.text for each in given), " ".join(TALK[:5]))]) < 30
    assert [block.start for block in summary.blocks] == [0, 5, 10, 15, 20]
    assert (summary.language, summary.final) == ("en", True)


def test_a_bundle_is_read_from_s3(reader, s3_settings):
    for path in reader.iterdir():
        s3.upload(path, f"s3://rbass/models/one/{path.name}")
    output = ObjectStore("s3://rbass/store-of-models").put(reader.parent)
    expected = rbass.Summarizer(model=reader).summarize_text(TEXT)
    assert expected.summary
    for uri in ("s3://rbass/models/one", output):
        assert rbass.Summarizer(model=uri).summarize_text(TEXT) == expected
    with pytest.raises(InputError, match="s3://rbass/models: not a model bundle"):
        rbass.Summarizer(model="s3://rbass/models").load()


def test_a_registered_model_runs_from_the_command_and_from_mlflow(demo, recording):
    expected = rbass.summarize(recording, model=demo / "work/gate_semantic")
    uri = "models:/rbass-demo-gate_semantic/1"
    done = run("rbass", "summarize", recording, "--model", uri, "--json", cwd=demo)
    assert json.loads(done.stdout) == {"file": str(recording), **expected.to_dict()}
    code = "import pathlib, sys, mlflow; model = mlflow.pyfunc.load_model(sys.argv[1]); "
    code += "print(model.predict([pathlib.Path(sys.argv[2])]))"
    env = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{demo}/.rbass/mlflow.db"}
    assert (
        run(sys.executable, "-c", code, uri, recording, env=env).stdout == f"{[expected.summary]}\n"
    )


def test_pyfunc_takes_text_paths_and_bytes_but_serves_no_files(reader, tmp_path):
    import pandas as pd
    from mlflow.pyfunc import load_model

    (path := tmp_path / "a.txt").write_text(TEXT)
    model, expected = load_model(str(reader)), rbass.summarize(path, model=reader).summary
    assert model.predict([TEXT, path, TEXT.encode()]) == [expected] * 3
    # Whatever serves it, a request's string opens no file.
    with pytest.raises(rbass.InputError, match="a string is a transcript"):
        model.predict([str(path)])
    for one in (
        TEXT,
        {"text": TEXT},
        {"text": [TEXT]},
        pd.DataFrame({"a": [TEXT]}),
        np.array([TEXT]),
    ):
        assert model.predict(one) == [expected]

    from mlflow.pyfunc import scoring_server

    assert json.loads(request(scoring_server, model, TEXT).response) == {"predictions": [expected]}
    with pytest.raises(Exception, match="InputError"):
        request(scoring_server, model, str(path))


def request(server, model, text):
    return server.invocations(json.dumps({"inputs": [text]}), "application/json", model, None)


def test_a_folder_of_audio_and_summaries_is_a_corpus(tmp_path, monkeypatch):
    (folder := tmp_path / "talks").mkdir()
    for number, name in enumerate(("a.txt", "B.TXT", "c.summary.txt")):
        wav(folder / f"{name[0].lower()}.wav", speech(number, number + 1))
        (folder / name).write_text(f"Summary\n{number}.\n", "utf-8-sig", newline="\r\n")
    job = make_job(tmp_path)
    corpus.run(job, CorpusParams(path=str(folder), recogniser=TINY), needs_media=True)
    found = [each for split in SPLITS for each in read_recordings(job.out, split)]
    assert [each.split for each in found] == list(SPLITS)
    found.sort(key=lambda each: each.id)
    assert [each.summaries for each in found] == [[f"Summary {number}."] for number in range(3)]
    assert word_error_rate(zip((each.text for each in found), TALK, strict=False)) < 30
    assert found[0].transcript[-1].end == pytest.approx(len(speech(0, 1)) / RATE - 0.6, abs=0.3)

    # After a kill, the transcripts are not made again.
    monkeypatch.setattr("rbass.asr.transcribe.transcribe", None)
    corpus.run(job, CorpusParams(path=str(folder), recogniser=TINY), needs_media=True)

    (folder / "a.txt").unlink()
    with pytest.raises(InputError, match=r"a\.wav: no summary beside it, as a\.txt"):
        list(read_corpus(folder, needs_media=True))


def test_a_model_does_not_silently_ignore_a_punctuator(reader):
    with pytest.raises(InputError, match="leave out the punctuator"):
        rbass.Summarizer(model=reader, punctuator="marks")
