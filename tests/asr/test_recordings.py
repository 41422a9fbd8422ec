"""Whisper on synthetic speech, through the Python interface."""

import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import jiwer
import numpy as np
import pytest
import soundfile
from support.recordings import (
    RATE,
    TALK,
    TINY,
    encode,
    music,
    noise,
    silence,
    speech,
    spoken,
    starts,
    wav,
)

import rbass
from rbass.asr.whisper import model as whisper
from rbass.asr.whisper.recogniser import WhisperRecogniser
from rbass.audio.buffer import FRAME_SECONDS, AudioBuffer, frames_in
from rbass.audio.decode import read_audio
from rbass.errors import InputError
from rbass.metrics.wer import word_error_rate
from rbass.text.sentences import split
from rbass.text.tokens import words
from rbass.text.transcript import Sentence, join

# Whisper's smallest model gets wrong about one synthetic word in seven.
USUAL_WER = 30


def transcribe(path, **options):
    return rbass.transcribe(path, recogniser=TINY, **options)


def summarize(path, **options):
    return rbass.summarize(path, recogniser=TINY, **options)


def errors(text, first=0, last=None):
    return word_error_rate([(text, " ".join(TALK[first:last]))])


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
def given(monkeypatch):
    """The seconds of each clip that a recogniser is given, with the terms that it is shown."""
    clips, transcribe = [], WhisperRecogniser.transcribe

    def spy(self, batch):
        clips.extend((len(clip) * FRAME_SECONDS, self._prompt) for clip in batch)
        return transcribe(self, batch)

    monkeypatch.setattr(WhisperRecogniser, "transcribe", spy)
    return clips


def test_the_accurate_recogniser_is_given_only_the_clips_that_are_quoted(talk, given):
    summary = summarize(talk, terms=["tomatoes"], sentences=1)
    check_sentences(summary)
    assert (summary.language, len(summary.sentences)) == ("en", 1)
    assert summary.duration == pytest.approx(starts()[-1], abs=0.01)
    assert "tomato" in summary.summary.lower()
    accurate = [seconds for seconds, terms in given if terms == " tomatoes."]
    assert 0 < sum(accurate) < 0.8 * summary.duration
    for block in summary.blocks:
        near = [s for s in summary.sentences if s.start < block.end and block.start < s.end]
        assert block.kept == bool(near)


def test_a_quotation_is_a_sentence_of_the_full_transcription(talk):
    summary = summarize(talk, sentences=8)
    check_sentences(summary)
    assert len(summary.sentences) >= 7
    assert set(summary.sentences) <= {Sentence.of(each) for each in split(transcribe(talk))}


def test_a_consultation_is_quoted_as_it_is_transcribed(shared):
    path, terms = shared / "consultations/GAS0003.mp3", ["travel"]
    # A summary reads 15 s past its range.
    whole = rbass.transcribe(path, end=90, terms=terms).text
    assert "does it travel anywhere else" in whole.lower()
    summary = rbass.summarize(path, end=75, terms=terms, sentences=2)
    assert not all(block.kept for block in summary.blocks)
    assert [each.text in whole for each in summary.sentences] == [True, True]
    assert not summary.summary.endswith("?")


@pytest.mark.parametrize("command", ["transcribe", "stream"])
def test_a_sentence_goes_on_after_a_pause_at_which_the_clip_ends(tmp_path, monkeypatch, command):
    head, tail = spoken(("I would never", "recommend this drug for children with a fever."))
    path = wav(tmp_path / "a.wav", speech(0, 1), head, silence(3.5), tail, speech(1, 2))
    # Whether Whisper closes the clip with a full stop may depend on the processor.
    decode = whisper.Whisper.decode

    def closing(self, *arguments, **options):
        found = decode(self, *arguments, **options)
        for each in found:
            if each.words and words(each.words[-1].text) == ["never"]:
                each.words[-1] = each.words[-1]._replace(text="never. ", closing=0.5)
            if each.words and words(each.words[0].text) == ["recommend"]:
                each.words[0] = each.words[0]._replace(text="Recommend ")
        return found

    monkeypatch.setattr(whisper.Whisper, "decode", closing)
    split_at = AudioBuffer.split
    monkeypatch.setattr(AudioBuffer, "split", lambda *a: split_at(*a[:2], frames_in(7)))
    if command == "transcribe":
        texts = [join(sentence) for sentence in split(transcribe(path, language="en"))]
    else:
        terms = ["recommend", "children"]
        *_, last = rbass.stream(path, recogniser=TINY, language="en", terms=terms, sentences=1)
        texts = [sentence.text for sentence in last.sentences]
    (advice,) = [text for text in texts if "ecommend" in text]
    assert re.match(r"I \w+ never,? recommend", advice)


def test_the_sample_with_a_pause_is_quoted_whole(shared):
    summary = summarize(shared / "../faults/media/pause.flac", sentences=6)
    assert re.search(r"I \w+ never,? recommend this", summary.summary)


FRENCH = (
    "Bonjour à tous, et merci beaucoup d'être venus ce soir.",
    "Nous allons parler de la vie dans un petit village de France.",
    "Je suis très content de vous voir ici avec vos enfants.",
)


@pytest.fixture(scope="module")
def two_languages(tmp_path_factory):
    """A recording that turns from French to English within a clip, and the time of the turn."""
    french = np.concatenate([np.append(each, silence(0.6)) for each in spoken(FRENCH, "fr")])
    path = wav(tmp_path_factory.mktemp("talk") / "a.wav", french, speech(0, 4))
    return path, len(french) / RATE


def test_each_part_is_transcribed_in_its_own_language(two_languages):
    path, turn = two_languages
    transcript = transcribe(path)
    assert transcript.language == "en"
    french = [word for word in transcript.words if word.end < turn]
    english = transcript.words[len(french) :]
    assert [{word.language for word in part} for part in (french, english)] == [{"fr"}, {"en"}]
    assert word_error_rate([(join(french), " ".join(FRENCH))]) < 60
    assert errors(join(english), 0, 4) < USUAL_WER
    assert {word.language for word in transcribe(path, language="en").words} == {"en"}


def test_a_stream_quotes_each_part_in_its_own_language(two_languages, tmp_path):
    # With this much English, it is the main language wherever the draft puts the change.
    path = wav(tmp_path / "a.wav", *read_audio(two_languages[0]), speech(4, 6))
    *_, last = rbass.stream(path, recogniser=TINY, draft=TINY, sentences=20)
    assert last.language == "en"
    assert {"bonjour", "vous", "garden", "brother"} <= set(words(last.summary))


def test_the_sample_in_two_languages_is_not_translated(shared):
    transcript = rbass.transcribe(shared / "../faults/media/two-languages.opus", end=29)
    assert "Merci beaucoup" in transcript.text
    assert "in the only sense" in transcript.text
    assert all(word.language == ("fr" if word.start < 18 else "en") for word in transcript.words)


def test_a_translation_is_english_throughout(shared):
    path = shared / "../faults/media/two-languages.opus"
    transcript = rbass.transcribe(path, end=29, translate=True)
    assert "thank you very much" in transcript.text.lower()
    assert "in the only sense" in transcript.text
    assert "Merci" not in transcript.text
    assert {word.language for word in transcript.words} == {transcript.language} == {"en"}


def test_noisy_english_is_not_taken_for_another_language(shared):
    for name in ("dev00", "trn03", "trn07", "sample"):
        transcript = transcribe(shared / f"speakers/{name}.flac")
        assert {word.language for word in transcript.words} == {"en"}, name


@pytest.mark.parametrize("run", [transcribe, summarize])
def test_more_terms_than_fit_are_refused_before_any_work(talk, given, run):
    terms = [f"Zyx{n}" for n in range(81)]
    with pytest.raises(InputError, match=r"room for only the first (\d+) of these 81") as error:
        run(talk, terms=terms)
    assert not given
    fitting = int(re.search(r"first (\d+)", str(error.value))[1])
    assert whisper.prompt_for(TINY, terms[:fitting]).endswith(f" Zyx{fitting - 1}.")
    with pytest.raises(InputError):
        whisper.prompt_for(TINY, terms[: fitting + 1])


def test_every_one_of_many_short_terms_is_shown(tmp_path, monkeypatch):
    model = whisper.load(TINY, 1, 1, False)
    engine = Mock(wraps=model._model)
    monkeypatch.setattr(model, "_model", engine)
    terms = [*map(str, range(104)), "garden"]
    assert transcribe(wav(tmp_path / "a.wav", speech(0, 1)), terms=terms).words
    prompts = engine.generate.call_args_list[0].args[1]
    assert model._vocabulary.decode(prompts[0]) == f" {', '.join(terms)}."


def test_an_unknown_name_has_a_lower_confidence_than_plain_words(tmp_path):
    (sound,) = spoken(("The weather was very nice when I came to Zorblatchik.",))
    found = transcribe(wav(tmp_path / "a.wav", sound), language="en").to_dict()["words"]
    confidences = [word["confidence"] for word in found]
    assert 0 <= min(confidences[9:]) < 0.3 < 0.7 < np.median(confidences[:9]) <= 1


def test_a_clip_without_punctuation_is_decoded_again(tmp_path, monkeypatch):
    decode, calls = whisper.Whisper.decode, []

    def bare_once(self, *arguments, **options):
        calls.append(found := decode(self, *arguments, **options))
        if len(calls) > 1:
            return found
        bare = [word._replace(text=re.sub("[.,!?]", "", word.text)) for word in found[0].words]
        return [found[0]._replace(words=bare, score=-0.1)]

    monkeypatch.setattr(whisper.Whisper, "decode", bare_once)
    assert len(split(transcribe(wav(tmp_path / "a.wav", speech(0, 4)), language="en"))) == 4


@pytest.mark.parametrize("said", ["don't", "do"])
def test_an_unsure_verb_is_negated_only_if_it_was_said_so(tmp_path, monkeypatch, said):
    decode = whisper.Whisper.decode

    def unsure(self, batch, *arguments, **options):
        found = decode(self, batch, *arguments, **options)
        if len(batch[0][0].states) == 1500:
            found[0].words[1] = found[0].words[1]._replace(text="do ", confidence=0.6)
        return found

    monkeypatch.setattr(whisper.Whisper, "decode", unsure)
    path = wav(tmp_path / "a.wav", *spoken((f"We {said} have to water the garden every day.",)))
    assert transcribe(path, language="en").text.startswith(f"We {said} have to")


def test_a_meeting_keeps_its_punctuation_and_shows_its_doubt(shared):
    transcript = rbass.transcribe(shared / "speakers/ES2004a-excerpt.flac", start=53.6)
    found = transcript.words
    verb = found[[words(word.text) for word in found].index(["metal"]) - 4]
    assert verb.text == "don't " or (verb.text == "do " and verb.confidence < 0.9)
    assert len([each for each in split(transcript) if each[0].start > 76]) >= 2


def test_keep_all_gives_everything_to_the_accurate_recogniser(talk, given):
    summary = summarize(talk, terms=["tomatoes"], keep_all=True, words=30)
    check_sentences(summary)
    assert all(terms for _, terms in given)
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


def test_a_quiet_speaker_after_a_loud_one_is_transcribed(tmp_path):
    transcript = transcribe(wav(tmp_path / "a.wav", speech(0, 3), speech(3, 6) / 150))
    for first, last in ((0, 3), (3, 6)):
        inside = [w.text for w in transcript.words if starts()[first] < w.end < starts()[last]]
        assert errors("".join(inside), first, last) < USUAL_WER


def test_words_at_a_cut_are_neither_lost_nor_doubled(tmp_path, given):
    unbroken = [each[: np.flatnonzero(np.abs(each) > 0.01)[-1]] for each in spoken()]
    transcript = transcribe(wav(tmp_path / "a.wav", *unbroken))
    assert len(given) >= 3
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
def test_speech_is_retried_where_whisper_fails(tmp_path, monkeypatch, fault):
    true_tokens, calls = whisper._text_tokens, []

    def failing_once(*arguments):
        calls.append(tokens := true_tokens(*arguments))
        faulty = {
            "stops early": tokens[:30],
            "skips the start": tokens[30:],
            "loops": tokens[:16] * 9,
        }
        return faulty[fault] if len(calls) == 1 else tokens

    monkeypatch.setattr(whisper, "_text_tokens", failing_once)
    transcript = transcribe(wav(tmp_path / "a.wav", speech(0, 5)))
    assert errors(transcript.text, 0, 5) < USUAL_WER


def test_a_time_range_keeps_the_recordings_times(talk):
    summary = summarize(talk, start=starts()[4] - 0.3, end=starts()[7] - 0.3)
    assert len(summary.sentences) == 3
    check_sentences(summary)
    with pytest.raises(InputError, match="ends before 1:00:00"):
        summarize(talk, start=3600)
    with pytest.raises(InputError, match="ends before"):
        summarize(talk, start=starts()[-1] + 1)


def test_a_time_range_cuts_no_spoken_sentence(talk):
    start, end = starts()[4] + 1, starts()[7] - 1.6
    summary = summarize(talk, start=start, end=end)
    assert len(summary.sentences) == 3
    assert summary.duration == pytest.approx(end - start, abs=0.01)
    check_sentences(summary)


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
    [({"language": "zu"}, "knows no language 'zu'"), ({"track": 2}, "no audio track 2")],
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


def test_speech_that_starts_under_applause_is_transcribed(shared):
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
