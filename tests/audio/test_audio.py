"""Reading audio, up to the clips that a recogniser hears."""

import struct
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from support.recordings import RATE, encode, music, noise, silence, speech, starts, wav

from rbass.audio.buffer import LONGEST_CLIP, AudioBuffer
from rbass.audio.decode import excerpt, read_audio
from rbass.audio.gain import levelled
from rbass.errors import InputError

TONE = (0.5 * np.sin(np.arange(2 * RATE) * 0.2)).astype(np.float32)


def read(path, **options):
    warnings = []
    return np.concatenate([*read_audio(path, warn=warnings.append, **options)]), warnings


def onsets(samples):
    """When each tone starts, in seconds."""
    loud = np.abs(samples[: len(samples) // 160 * 160]).reshape(-1, 160).max(axis=1) > 0.2
    return (np.flatnonzero(np.diff(loud.astype(int), prepend=0) == 1) / 100).tolist()


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "flac"), ("a.ts", "aac")])
def test_audio_that_starts_late_in_a_video_keeps_its_time(tmp_path, name, codec):
    samples, warnings = read(encode(tmp_path / name, codec, [(3, TONE)], picture_seconds=9))
    assert onsets(samples) == pytest.approx([3], abs=0.1)
    assert not warnings


@pytest.mark.parametrize("name", ["a.mkv", "a.mov"])
def test_a_gap_becomes_silence(tmp_path, name):
    codec = "pcm_s16le" if name == "a.mkv" else "aac"
    samples, warnings = read(encode(tmp_path / name, codec, [(0, TONE), (25, TONE)]))
    assert onsets(samples) == pytest.approx([0, 25], abs=0.1)
    assert not warnings


@pytest.mark.parametrize("rates", [(44_100, 16_000), (16_000, 48_000)])
@pytest.mark.parametrize(("suffix", "codec"), [("aac", "aac"), ("mp3", "mp3"), ("ts", "aac")])
def test_a_change_of_sample_rate_keeps_the_times(tmp_path, suffix, codec, rates):
    part = [(0, np.concatenate([TONE, silence(3), TONE, silence(1)]))]
    parts = [encode(tmp_path / f"{rate}.{suffix}", codec, part, rate=rate) for rate in rates]
    (joined := tmp_path / f"joined.{suffix}").write_bytes(b"".join(p.read_bytes() for p in parts))
    assert onsets(read(joined)[0]) == pytest.approx([0, 5, 8, 13], abs=0.25)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.m4a", "aac"), ("a.mp3", "mp3"), ("a.flac", "flac")]
)
def test_damage_is_named_and_the_rest_is_read(tmp_path, name, codec):
    sound = np.concatenate([TONE, noise(10, 0.02), TONE])
    content = bytearray(encode(tmp_path / name, codec, [(0, sound)]).read_bytes())
    middle = len(content) // 2
    content[middle : middle + 600] = np.random.default_rng(0).bytes(600)
    (tmp_path / name).write_bytes(content)
    samples, (warning,) = read(tmp_path / name)
    assert onsets(samples)[-1] == pytest.approx(12, abs=0.3)
    assert f"{name}: damaged audio skipped at 0:0" in warning


@pytest.mark.parametrize("stated", [0, 1, 60])
def test_a_header_that_lies_about_the_length_is_named(tmp_path, stated):
    content = bytearray(wav(tmp_path / "a.wav", TONE, silence(3), TONE).read_bytes())
    struct.pack_into("<I", content, content.index(b"data") + 4, 2 * RATE * stated)
    (tmp_path / "a.wav").write_bytes(content)
    samples, (warning,) = read(tmp_path / "a.wav")
    assert onsets(samples) == [0, 5]
    assert "header" in warning


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.flac", "flac"), ("a.mka", "flac")]
)
def test_a_download_that_broke_off_is_named(tmp_path, name, codec):
    content = encode(tmp_path / name, codec, [(0, noise(20))]).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) // 2])
    samples, warnings = read(tmp_path / name)
    assert len(samples) / RATE == pytest.approx(10, abs=1)
    assert "the header gives a length of 0:20" in warnings[-1]


def test_tags_are_neither_audio_nor_damage(tmp_path):
    content = wav(tmp_path / "a.wav", TONE).read_bytes()
    title = b"INAM" + struct.pack("<I", 4000) + b"caf\xe9" * 1000
    content += b"LIST" + struct.pack("<I", len(title) + 4) + b"INFO" + title
    (tmp_path / "a.wav").write_bytes(content)
    samples, warnings = read(tmp_path / "a.wav")
    assert (len(samples), warnings) == (len(TONE), [])


@pytest.mark.parametrize("gains", [(1, -1), (0, 1), (0, 0, 1, 0, 0, 0), (0,) * 9 + (1,)])
def test_channels_give_the_samples_of_the_mono_file(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(TONE, gains), RATE, "FLOAT")
    np.testing.assert_allclose(read(tmp_path / "a.wav")[0], TONE, atol=1e-6)


def test_a_track_can_be_chosen(tmp_path):
    late = np.concatenate([silence(1), TONE])
    path = encode(tmp_path / "a.mka", "flac", [(0, TONE)], [(0, late)])
    assert [onsets(read(path, track=track)[0]) for track in (1, 2)] == [[0], [1]]
    with pytest.raises(InputError, match="no audio track 3; it has 2"):
        read(path, track=3)


@given(st.integers(1, 30), st.integers(0, 50), st.integers(1, 60))
def test_an_excerpt_is_a_slice_however_the_audio_is_chunked(chunks, first, length):
    whole = np.arange(100)
    parts = excerpt(np.array_split(whole, chunks), first / RATE, (first + length) / RATE)
    assert np.concatenate([*parts]).tolist() == whole[first : first + length].tolist()


def test_levelling_raises_only_what_is_quiet_however_it_is_chunked():
    sound = np.concatenate([TONE, TONE / 100, TONE / 100, TONE])
    whole, parts = (np.concatenate([*levelled(np.array_split(sound, n))]).ravel() for n in (1, 37))
    np.testing.assert_array_equal(whole, parts)
    np.testing.assert_allclose(whole[: len(TONE)], TONE)
    assert np.abs(whole[int(2.1 * RATE) : int(2.3 * RATE)]).max() == pytest.approx(0.1, rel=0.05)
    assert np.abs(whole).max() <= 0.5


def test_clips_hold_each_frame_of_speech_once_and_end_between_sentences():
    with AudioBuffer() as buffer:
        clips = list(buffer.fill(np.array_split(speech(), 9)))
        frames = np.concatenate(clips)
        assert np.all(np.diff(frames) > 0)
        assert np.isin(np.flatnonzero(buffer.voicing(np.arange(frames[-1])) > 0.9), frames).all()
        assert len(clips) == 3
        for clip, following in pairwise(clips):
            assert len(clip) <= LONGEST_CLIP
            cut = buffer.time(following[0])
            assert np.any((starts() - 0.7 < cut) & (cut < starts() + 0.05))


@pytest.mark.parametrize("sound", [silence(0), silence(40), noise(40), noise(40, 0.001), music(40)])
def test_no_clip_is_made_of_what_is_not_speech(sound):
    with AudioBuffer() as buffer:
        assert not list(buffer.fill([sound]))
        assert buffer.duration == len(sound) / RATE
