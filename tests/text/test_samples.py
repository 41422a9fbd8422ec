"""Small files on which a careless reader changes what was said."""

import pytest

import rbass
from rbass.text.readers import read_transcript

UNCHANGED = [
    "caps-colon.srt",
    "minus.srt",
    "brackets.srt",
    "acronym.srt",
    "repeat.srt",
    "agenda.txt",
    "pause.srt",
    "ellipsis.srt",
]
ONE_MEETING = ["bracket-times.txt", "captions.ttml", "teams-copy.txt", "whisper.json"]


@pytest.fixture
def samples(shared):
    return shared / "../faults/transcripts"


@pytest.mark.parametrize("name", UNCHANGED)
def test_every_word_is_kept(samples, name):
    lines = (samples / name).read_text().splitlines()
    if name.endswith(".srt"):
        timings = [n for n, line in enumerate(lines) if "-->" in line]
        lines = [line for n, line in enumerate(lines) if n not in timings and n + 1 not in timings]
    assert read_transcript(samples / name).text.split() == " ".join(lines).split()


@pytest.mark.parametrize(
    ("name", "count"),
    [("hu.txt", 5), ("de.txt", 3), ("abbr.txt", 3), ("badarrow.srt", 3), ("md-power.md", 3)],
)
def test_sentences_are_counted_as_a_reader_would(samples, name, count):
    assert len(read_transcript(samples / name).sentences) == count


@pytest.mark.parametrize(
    ("name", "tail", "head"),
    [("pause.srt", "recommend", "never"), ("ellipsis.srt", "close", "not")],
)
@pytest.mark.parametrize("length", [1, 2, 3])
def test_no_length_parts_a_sentence_from_its_negation(samples, name, tail, head, length):
    assert tail in read_transcript(samples / name).text
    for sentence in rbass.summarize(samples / name, sentences=length).sentences:
        assert (tail in sentence.text) == (head in sentence.text)


@pytest.mark.parametrize("name", ["teams.vtt", "speakers.srt", "zoom.vtt"])
def test_who_approves_is_told_from_who_does_not(samples, name):
    speakers = {each.text: each.speaker for each in rbass.summarize(samples / name).sentences}
    assert speakers["I approve the budget."].lower().startswith("anna")
    assert speakers["I do not approve the budget."].lower().startswith("tom")


def test_two_speakers_may_say_the_same(samples):
    said = [(s.speaker, s.text) for s in rbass.summarize(samples / "two-noes.srt").sentences]
    assert said == [("ANN", "No."), ("BOB", "No."), (None, "Q3 2024: revenue fell.")]


@pytest.mark.parametrize("name", ONE_MEETING)
def test_each_export_of_a_meeting_has_its_summary(samples, name):
    summary, expected = rbass.summarize(samples / name), rbass.summarize(samples / "otter.txt")
    assert summary.summary == expected.summary
    assert [int(each.start) for each in summary.sentences] == [1, 6, 21]


@pytest.mark.parametrize(
    ("name", "start", "text"),
    [
        ("youtube-paste.txt", 0, "we raised the price by 20 percent last year."),
        ("youtube.sbv", 0, "We buy the oven today."),
        ("subs.ass", 1, "We buy the oven."),
    ],
)
def test_times_and_markup_are_not_speech(samples, name, start, text):
    first = rbass.summarize(samples / name).sentences[0]
    assert (int(first.start), first.text) == (start, text)
