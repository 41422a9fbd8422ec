import json

import kaldi_native_fbank as knf
import numpy as np
import pytest
import soundfile
from helpers import make_job, write_manifest

from rbass.data.audio import read_audio
from rbass.data.fbank import fbank
from rbass.errors import InputError
from rbass.files import read_json, read_jsonl
from rbass.frames import StoredFrames
from rbass.params import CorpusParams, FeatureParams
from rbass.stages import corpus, features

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


def extract(folder, **fields):
    records = [
        {"id": split, "split": split, "text": "a", **fields} for split in ("train", "val", "test")
    ]
    path = write_manifest(folder / "m.jsonl", records)
    prepared, job = make_job(folder / "corpus"), make_job(folder / "features")
    corpus.run(prepared, CorpusParams(path=str(path)), needs_media=True)
    features.run(job, prepared.out, FeatureParams(), part_size=2)
    features.merge(job)
    (place,) = read_jsonl(job.out / "test.jsonl")
    frames = StoredFrames(str(job.out / place.pop("file")), **place).load()
    return frames, read_json(job.out / "statistics.json")


def test_given_features_keep_their_width_and_values(tmp_path):
    matrix = np.random.default_rng(0).normal(5, 2, (300, 43)).astype(np.float32)
    np.save(tmp_path / "a.npy", matrix)
    frames, statistics = extract(tmp_path, features="a.npy")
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
        extract(tmp_path, **fields)
