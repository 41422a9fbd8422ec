import json

import kaldi_native_fbank as knf
import numpy as np
import pytest
import soundfile
from support.helpers import make_job, write_manifest

from rbass.audio.decode import read_audio
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer.stages import corpus, features
from rbass.features.fbank import extract, fbank
from rbass.features.frames import StoredFrames
from rbass.features.pitch import strongest_period
from rbass.params import CorpusParams, FeatureParams
from rbass.storage.files import read_json, read_jsonl

NOISE = np.random.default_rng(0).uniform(-0.3, 0.4, 40_000).astype(np.float32)


def kaldi_fbank(samples, bins):
    options = knf.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = bins
    online = knf.OnlineFbank(options)
    online.accept_waveform(16000, (samples * 32768).tolist())
    online.input_finished()
    return np.stack([online.get_frame(frame) for frame in range(online.num_frames_ready)])


@pytest.mark.parametrize(("bins", "chunks"), [(40, 1), (80, 7), (23, 333)])
def test_features_are_kaldis_however_the_audio_is_chunked(bins, chunks):
    samples = np.concatenate([np.zeros(900, np.float32), NOISE])
    ours = np.concatenate(list(fbank(np.array_split(samples, chunks), bins)))
    np.testing.assert_allclose(ours, kaldi_fbank(samples, bins), atol=2e-3)


def test_features_of_human_speech_are_kaldis(shared):
    lines = (shared / "speech/manifest.jsonl").read_text().splitlines()
    paths = [shared / "speech" / json.loads(line)["audio"] for line in lines]
    for path in [path for path in paths if "librispeech" in path.parts][::10]:
        ours = np.concatenate(list(fbank(read_audio(path), 40)))
        np.testing.assert_allclose(ours, kaldi_fbank(soundfile.read(path)[0], 40), atol=5e-3)


def test_opposite_phase_does_not_cancel(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.stack([NOISE, -NOISE], axis=1), 16000, "FLOAT")
    np.testing.assert_allclose(np.concatenate(list(read_audio(tmp_path / "a.wav"))), NOISE)


def test_other_sample_rates_keep_their_length(tmp_path):
    soundfile.write(tmp_path / "a.flac", NOISE, 8000)
    assert sum(map(len, read_audio(tmp_path / "a.flac"))) == pytest.approx(2 * len(NOISE), abs=2)


def test_audio_inside_a_project_is_found_after_the_project_moves(tmp_path, monkeypatch):
    (clips := tmp_path / "before/clips").mkdir(parents=True)
    soundfile.write(clips / "a.flac", NOISE, 16_000)
    records = [{"id": each, "split": each, "text": "a", "audio": "a.flac"} for each in SPLITS]
    path = write_manifest(clips / "m.jsonl", records)
    prepared, job = make_job(tmp_path / "corpus"), make_job(tmp_path / "features")
    corpus.run(prepared, CorpusParams(path=str(path)), needs_media=True)
    monkeypatch.chdir(clips.parent.rename(tmp_path / "after"))
    features.run(job, prepared.out, FeatureParams(), part_size=2)
    features.merge(job, FeatureParams())
    (place,) = read_jsonl(job.out / "test.jsonl")
    assert place["count"] == pytest.approx(len(NOISE) / 160, abs=3)


def run_stage(folder, **fields):
    records = [
        {"id": split, "split": split, "text": "a", **fields} for split in ("train", "val", "test")
    ]
    path = write_manifest(folder / "m.jsonl", records)
    prepared, job = make_job(folder / "corpus"), make_job(folder / "features")
    corpus.run(prepared, CorpusParams(path=str(path)), needs_media=True)
    features.run(job, prepared.out, FeatureParams(), part_size=2)
    features.merge(job, FeatureParams())
    (place,) = read_jsonl(job.out / "test.jsonl")
    frames = StoredFrames(str(job.out / place.pop("file")), **place).load()
    return frames, read_json(job.out / "statistics.json")


def test_given_features_keep_their_width_and_values(tmp_path):
    matrix = np.random.default_rng(0).normal(5, 2, (300, 43)).astype(np.float32)
    np.save(tmp_path / "a.npy", matrix)
    frames, statistics = run_stage(tmp_path, features="a.npy")
    np.testing.assert_allclose(frames, matrix, atol=0.01)
    np.testing.assert_allclose(statistics["mean"], matrix.mean(0), atol=0.01)
    np.testing.assert_allclose(statistics["std"], matrix.std(0), atol=0.01)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"audio": "m.jsonl"}, "m.jsonl: cannot be read as audio"),
        ({"audio": "empty.wav"}, "empty.wav: empty"),
        ({"features": "pickled.npy"}, "pickled.npy: not a NumPy"),
        ({"features": "nan.npy"}, "nan.npy: holds values that are not finite"),
        ({"audio": "a.wav", "text": [{"text": "a", "start": 900, "end": 2000}]}, "in seconds"),
    ],
)
def test_bad_media_is_named(tmp_path, fields, message):
    soundfile.write(tmp_path / "empty.wav", NOISE[:0], 16000)
    soundfile.write(tmp_path / "a.wav", NOISE, 16000)
    np.save(tmp_path / "pickled.npy", np.array([{}]))
    np.save(tmp_path / "nan.npy", np.full((9, 40), np.nan))
    with pytest.raises(InputError, match=message):
        run_stage(tmp_path, **fields)


def voice(hertz, seconds=1.0):
    time = np.arange(round(seconds * 16_000)) / 16_000
    harmonics = sum(np.sin(2 * np.pi * hertz * n * time) / n for n in range(1, 8))
    return (0.1 * harmonics).astype(np.float32)


@pytest.mark.parametrize("hertz", [85, 120, 210, 330])
def test_pitch_finds_a_voice(hertz):
    correlation, log_pitch = strongest_period(voice(hertz).reshape(-1, 400))
    assert np.exp(log_pitch) == pytest.approx(hertz, rel=0.03)
    assert correlation.min() > 0.9


def test_pitch_adds_three_values_that_do_not_depend_on_the_chunks():
    noise = np.random.default_rng(0).normal(0, 0.05, 16_000).astype(np.float32)
    samples = np.concatenate([np.zeros(8000, np.float32), noise, voice(110, 2), voice(220)])
    whole, pieces = (
        np.concatenate([*extract(np.array_split(samples, count), FeatureParams(pitch=True))])
        for count in (1, 37)
    )
    np.testing.assert_allclose(whole, pieces, atol=1e-3)
    np.testing.assert_array_equal(whole[:, :40], next(fbank([samples], 40)))
    voicing, relative, change = whole[:, 40:].T
    assert voicing[160:340].max() < voicing[55:145].min()
    assert relative[340] == pytest.approx(0, abs=0.02)
    assert relative[355] == pytest.approx(2 * np.log(2), abs=0.15)
    assert not change[200:340].any()


@pytest.mark.parametrize("bins", [80, 128])
def test_whispers_features_equal_transformers(bins):
    from transformers import WhisperFeatureExtractor

    samples = voice(150, 2) + np.random.default_rng(0).normal(0, 0.01, 32_000).astype(np.float32)
    expected = WhisperFeatureExtractor(bins)(samples, sampling_rate=16_000).input_features[0].T
    params = FeatureParams(kind="whisper", mel_bins=bins)
    found = np.concatenate([*extract(np.array_split(samples, 3), params)])
    # The first frames differ, as Whisper mirrors the audio where we put silence.
    np.testing.assert_allclose((found[2:200] + 4) / 4, expected[2:200], atol=2e-3)
