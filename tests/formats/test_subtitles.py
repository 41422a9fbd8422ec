"""Subtitles can be read in time, and show who speaks."""

from html import unescape

import pysubs2
from support.helpers import shown

from rbass.text.transcript import Transcript, Word


def subtitles(form, *turns, duration=60):
    words = [
        Word(f"{text} ", start + n / 10, start + (n + 1) / 10, speaker)
        for start, speaker, said in turns
        for n, text in enumerate(said.split())
    ]
    return pysubs2.SSAFile.from_string(shown(form, Transcript(words, "en", duration)))


def test_a_cue_stays_until_it_is_read_but_not_past_the_next_or_the_end():
    fast = "This has exactly thirty-four keys."
    turns = [(0, None, "No."), (5, None, fast), (10, None, fast), (11, None, fast)]
    times = [(cue.start, cue.end) for cue in subtitles("srt", *turns, duration=12)]
    assert times == [(0, 1000), (5000, 7000), (10_000, 11_000), (11_000, 12_000)]


def test_a_change_of_speaker_is_seen_on_the_screen():
    turns = [(0, "Ann", "Good morning."), (2, "Ann", "Come in."), (4, "Bob", "Thank you.")]
    texts = [unescape(cue.plaintext) for cue in subtitles("vtt", *turns)]
    assert texts == ["Good morning.", "Come in.", ">> Thank you."]


def test_a_name_takes_room_on_its_line():
    (cue,) = subtitles("srt", (0, "Doctor Ann Smith", "This has exactly thirty-four keys."))
    assert cue.plaintext.startswith("Doctor Ann Smith: This")
    assert max(map(len, cue.plaintext.splitlines())) <= 42
