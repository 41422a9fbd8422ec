"""Whisper on synthetic speech, through the Python interface."""

import io
import os
from concurrent.futures import ThreadPoolExecutor

import jiwer
import numpy as np
import pytest
import soundfile
from recordings import RATE, TALK, TINY, encode, music, noise, silence, speech, spoken, starts, wav

import rbass
from rbass.asr.whisper import Recogniser
from rbass.audio.buffer import AudioBuffer
from rbass.errors import InputError
from rbass.metrics.wer import word_error_rate
from rbass.summary.result import Sentence
from rbass.text.tokens import words

# Whisper's smallest model mishears about one synthetic word in seven.
USUAL_WER = 30


def transcribe(path, **options):
    return rbass.transcribe(path, recogniser=TINY, **options)


def summarize(path, **options):
    return rbass.summarize(path, recogniser=TINY, **options)


def errors(heard, first=0, last=None):
    return word_error_rate([(heard, " ".join(TALK[first:last]))])


def check_sentences(summary, offset=0):
    """Each is the sentence that is spoken at its time."""
    pairs = []
    for sentence in summary.sentences:
        number = np.abs(starts() + offset - sentence.start).argmin()
        assert sentence.start == pytest.approx(starts()[number] + offset, abs=0.3)
        assert sentence.end == pytest.approx(starts()[number + 1] + offset - 0.6, abs=0.4)
        pairs.append((sentence.text, TALK[number]))
    assert pairs
    assert word_error_rate(pairs) < USUAL_WER


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return wav(tmp_path_factory.mktemp("talk") / "talk.wav", speech())


@pytest.fixture
def heard(monkeypatch):
    """The seconds of each clip that a recogniser decodes, with the terms that it is shown."""
    clips, decode = [], Recogniser._decode

    def spy(self, buffer, batch, language, terms, *rest):
        clips.extend((len(buffer.samples(clip)) / RATE, terms) for clip in batch)
        return decode(self, buffer, batch, language, terms, *rest)

    monkeypatch.setattr(Recogniser, "_decode", spy)
    return clips


def test_the_accurate_recogniser_hears_only_what_is_kept(talk, heard):
    summary = summarize(talk, terms=["tomatoes"])
    check_sentences(summary)
    assert (summary.language, len(summary.sentences)) == ("en", 3)
    assert summary.duration == pytest.approx(starts()[-1], abs=0.01)
    assert "tomato" in summary.summary
    (accurate,) = [seconds for seconds, terms in heard if terms]
    assert accurate < summary.duration / 4
    for block in summary.blocks:
        near = [s for s in summary.sentences if s.start < block.end and block.start < s.end]
        assert block.kept == bool(near)


def test_keep_all_gives_everything_to_the_accurate_recogniser(talk, heard):
    summary = summarize(talk, terms=["tomatoes"], keep_all=True, words=30)
    check_sentences(summary)
    assert all(terms for _, terms in heard)
    assert all(block.kept for block in summary.blocks)
    assert len(summary.summary.split()) <= 30


@pytest.mark.parametrize("sound", [silence(0), silence(20), music(20)], ids=["0", "quiet", "music"])
def test_nothing_is_invented_without_speech(tmp_path, sound):
    path = wav(tmp_path / "a.wav", sound)
    summary, transcript = summarize(path), transcribe(path)
    assert (summary.summary, summary.sentences, transcript.words) == ("", [], [])
    assert summary.warnings == transcript.warnings == [f"{path}: No speech found"]


@pytest.mark.parametrize(
    "opening", [silence(60), noise(60), music(60)], ids=["0", "noise", "music"]
)
def test_a_long_opening_changes_neither_language_nor_words_nor_times(tmp_path, opening):
    summary = summarize(wav(tmp_path / "a.wav", opening, speech(0, 3)))
    assert (summary.language, len(summary.sentences)) == ("en", 3)
    check_sentences(summary, offset=60)


def test_a_stereo_file_gives_the_recogniser_the_samples_of_the_mono_one(tmp_path, monkeypatch):
    """Samples, not words: on some processors, the last bit of a sample can change a word."""
    given, samples = [], AudioBuffer.samples
    monkeypatch.setattr(AudioBuffer, "samples", lambda *a: given.append(samples(*a)) or given[-1])
    pcm, first = (speech(0, 2) * 32767).astype(np.int16), []
    for gains in ((1,), (1, -1), (0, 1)):
        given.clear()
        soundfile.write(tmp_path / "a.wav", np.outer(pcm, gains).astype(np.int16), RATE)
        assert errors(transcribe(tmp_path / "a.wav").text, 0, 2) < USUAL_WER
        first.append(given[0])
        np.testing.assert_allclose(first[-1], first[0], atol=1.5 / 32767)


def test_times_in_a_video_with_a_late_start_and_a_gap_are_a_players(tmp_path):
    track = [(7, speech(0, 1)), (40, speech(2, 3))]
    summary = summarize(encode(tmp_path / "a.mkv", "pcm_s16le", track, picture_seconds=50))
    assert [each.start for each in summary.sentences] == pytest.approx([7, 40], abs=0.3)


def test_a_quiet_speaker_after_a_loud_one_is_heard(tmp_path):
    transcript = transcribe(wav(tmp_path / "a.wav", speech(0, 3), speech(3, 6) / 150))
    for first, last in ((0, 3), (3, 6)):
        inside = [w.text for w in transcript.words if starts()[first] < w.end < starts()[last]]
        assert errors("".join(inside), first, last) < USUAL_WER


def test_words_at_a_cut_are_neither_lost_nor_doubled(tmp_path, heard):
    unbroken = [each[: np.flatnonzero(np.abs(each) > 0.01)[-1]] for each in spoken()]
    transcript = transcribe(wav(tmp_path / "a.wav", *unbroken))
    assert len(heard) >= 3
    alignment = jiwer.process_words(
        " ".join(words(" ".join(TALK))), " ".join(words(transcript.text))
    )
    slips = [
        max(each.ref_end_idx - each.ref_start_idx, each.hyp_end_idx - each.hyp_start_idx)
        for each in alignment.alignments[0]
        if each.type in ("insert", "delete")
    ]
    assert max(slips, default=0) <= 2
    assert alignment.wer < USUAL_WER / 100
    assert np.all(np.diff([word.start for word in transcript.words]) >= 0)


@pytest.mark.parametrize("fault", ["stops early", "skips the start", "loops"])
def test_speech_is_heard_again_where_whisper_fails(tmp_path, monkeypatch, fault):
    from rbass.asr import whisper as recogniser

    true_tokens, calls = recogniser._text_tokens, []

    def failing_once(*arguments):
        calls.append(tokens := true_tokens(*arguments))
        faulty = {
            "stops early": tokens[:30],
            "skips the start": tokens[30:],
            "loops": tokens[:16] * 9,
        }
        return faulty[fault] if len(calls) == 1 else tokens

    monkeypatch.setattr(recogniser, "_text_tokens", failing_once)
    transcript = transcribe(wav(tmp_path / "a.wav", speech(0, 5)))
    assert errors(transcript.text, 0, 5) < USUAL_WER


def test_a_time_range_keeps_the_recordings_times(talk):
    summary = summarize(talk, start=starts()[4] - 0.3, end=starts()[7] - 0.3)
    assert len(summary.sentences) == 3
    check_sentences(summary)
    with pytest.raises(InputError, match="ends before 1:00:00"):
        summarize(talk, start=3600)


def test_a_stream_gives_a_summary_before_the_pipe_closes(talk):
    content, (reading, writing) = talk.read_bytes(), os.pipe()
    with open(reading, "rb") as pipe, ThreadPoolExecutor(1) as pool, open(writing, "wb") as feed:
        updates = rbass.stream(pipe, recogniser=TINY)
        pool.submit(feed.write, content[: 2 * 25 * RATE])
        first = next(updates)
        pool.submit(feed.write, content[2 * 25 * RATE :])
        pool.submit(feed.close)
        *_, last = updates
    assert (first.final, last.final, last.warnings) == (False, True, [])
    assert first.duration <= 25 < starts()[-1] - 0.01 < last.duration
    check_sentences(first)
    check_sentences(last)


def test_a_pipe_may_hold_a_format_that_needs_seeking(tmp_path):
    content = encode(tmp_path / "a.m4a", "aac", [(0, speech(0, 1))]).read_bytes()
    assert errors(summarize(io.BytesIO(content)).summary, 0, 1) < USUAL_WER


@pytest.mark.parametrize(
    ("options", "message"),
    [({"language": "xx"}, "knows no language 'xx'"), ({"track": 2}, "no audio track 2")],
)
def test_a_bad_option_gets_its_cause(talk, options, message):
    with pytest.raises(InputError, match=message):
        summarize(talk, **options)


def test_every_sample_media_file_gives_a_result(shared):
    for path in sorted(shared.glob("formats/media/*")):
        summary = summarize(path, language="en")
        if path.stem == "SA1":
            said = "She had your dark suit in greasy wash water all year."
            assert word_error_rate([(summary.summary, said)]) < 40, path
        assert summary.warnings == ([] if summary.summary else [f"{path}: No speech found"])


def test_speech_that_starts_under_applause_is_heard(shared):
    transcript = transcribe(shared / "speech/talks/keynote.mp3", end=24)
    assert transcript.text.startswith("It's great")
    assert transcript.words[1].start == pytest.approx(18.7, abs=0.5)


def test_the_benchmark_reports_its_ratio_and_error_rates(tmp_path):
    from rbass.bench import summarize as bench

    (tmp_path / "said.txt").write_text(" ".join(TALK[:5]))
    result = bench.run(wav(tmp_path / "a.wav", speech(0, 5)), 1, tmp_path / "said.txt", TINY)
    seconds = result["seconds"]
    assert result["ratio"] == pytest.approx(seconds["faster-whisper"] / seconds["rbass"], abs=0.02)
    assert all(0 <= rate < USUAL_WER for rate in result["wer"].values())

    summary = rbass.Summary("", "en", 0, [Sentence("one x three y", 0, 0)])
    rates = bench.error_rates(summary, "a one two z four b", "a one two three four b")
    assert list(rates.values()) == [50, 16.67, 25, 75]
