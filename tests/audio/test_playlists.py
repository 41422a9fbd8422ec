"""A recording is one file: nothing that it names is opened."""

import io
import struct

import av
import numpy as np
import pytest
from support.helpers import write_manifest
from support.recordings import RATE, encode

from rbass.audio.decode import read_audio
from rbass.corpus.media import read_media
from rbass.corpus.read import read_corpus
from rbass.errors import InputError
from rbass.params import FeatureParams

TONE = (0.5 * np.sin(np.arange(2 * RATE) * 0.2)).astype(np.float32)
HLS = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.flac\n#EXT-X-ENDLIST\n"
CONCAT = "ffconcat version 1.0\nfile other.flac\n"
ID3 = "ID3\x03\0\0\0\0\0\x0a" + "\0" * 10


@pytest.fixture
def folder(tmp_path, monkeypatch):
    encode(tmp_path / "other.flac", "flac", [(0, TONE)])
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.mp3", CONCAT), ("a.wav", ID3 + CONCAT), ("a.m3u8", HLS), ("a.m3u", ID3 + HLS)],
    ids=["concat", "tagged concat", "hls", "tagged hls"],
)
@pytest.mark.parametrize("piped", [False, True])
def test_a_playlist_is_not_a_recording(folder, name, text, piped):
    (folder / name).write_text(text)
    pipe = io.BytesIO(text.encode())
    pipe.name = name
    with pytest.raises(InputError, match=f"{name}: not a recording"):
        list(read_audio(pipe if piped else folder / name))


def test_a_playlist_in_a_corpus_is_not_a_recording(folder):
    (folder / "a.mp3").write_text(CONCAT)
    manifest = write_manifest(folder / "m.jsonl", [{"audio": "a.mp3", "text": "a"}])
    with pytest.raises(InputError, match=r"a\.mp3: not a recording"):
        [read_media(each, folder, FeatureParams()) for each in read_corpus(manifest, True)]


def test_a_pattern_in_a_name_is_no_sequence_of_pictures(folder):
    for name in ("1.pgm", "2.pgm", "%d.pgm"):
        (folder / name).write_bytes(b"P5 1 1 255\n\0")
    with pytest.raises(InputError, match="not a recording"):
        list(read_audio(folder / "%d.pgm"))


def test_a_movie_that_refers_to_another_file_is_not_followed(folder):
    movie = bytearray(encode(folder / "other.mov", "pcm_s16le", [(0, TONE)]).read_bytes())
    alias = bytes(130) + struct.pack(">2H16x2H", 1, 1, 2, 10) + b":other.mov\xff\xff\0\0"
    reference = movie.rindex(b"url ") - 4
    movie[reference : reference + 12] = struct.pack(">I4s4x", 12 + len(alias), b"alis") + alias
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = movie.index(box, movie.rindex(b"moov")) - 4
        struct.pack_into(">I", movie, at, int.from_bytes(movie[at : at + 4]) + len(alias))
    start = movie.index(b"mdat") + 4
    movie[start : start + 2 * len(TONE)] = bytes(2 * len(TONE))
    (path := folder / "a.mov").write_bytes(movie)

    with av.open(path, options={"enable_drefs": "1"}) as following:
        assert next(following.decode()).to_ndarray().any()
    with pytest.raises(InputError, match=r"a\.mov: .*another file"):
        list(read_audio(path))


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        *((suffix, "aac") for suffix in ("3gp", "aac", "flv", "m4a", "mka", "ts")),
        *((suffix, "pcm_s16be") for suffix in ("aiff", "au", "caf")),
        *((suffix, "pcm_s16le") for suffix in ("avi", "nut", "voc", "w64", "wav")),
        *((suffix, suffix) for suffix in ("ac3", "eac3", "flac", "mp2", "mp3", "tta")),
        ("mpg", "mp2"),
        ("opus", "libopus"),
        ("asf", "mp2"),
        ("wv", "wavpack"),
    ],
)
def test_a_real_container_is_read(tmp_path, suffix, codec):
    path = encode(tmp_path / f"a.{suffix}", codec, [(0, TONE)], rate=48_000)
    samples = np.concatenate([*read_audio(path)])
    assert len(samples) / RATE == pytest.approx(2, abs=0.1)
    assert samples.std() == pytest.approx(TONE.std(), rel=0.1)
