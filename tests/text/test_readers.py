"""Every transcript format gives the words, speakers and times that were written in it."""

import io
import json
import re
from functools import partial
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import layouts
from support.helpers import shown
from support.layouts import Turn, hms

import rbass
from rbass.errors import InputError
from rbass.text.readers import parse_transcript, read_transcript
from rbass.text.transcript import Transcript, Word

# What each holds, beside the words: speakers, starts, ends.
HOLDS = {
    "speakers, starts, ends": """srt zoom_vtt teams_vtt sbv ass ttml ttml_by_pysubs2 bracketed
        older_teams_docx textgrid short_textgrid whisperx amazon call_analytics""",
    "speakers, starts": """teams_docx teams_copy teams_page otter zoom_captions name_above_time
        name_and_time leading""",
    "starts, ends": "whisper whisper_cpp",
    "starts": "youtube youtube_for_screen_readers",
    "speakers": "dialogue",
}
FORMATS = {name: holds for holds, names in HOLDS.items() for name in names.split()}
SPEECH = """the roof WE never No. no, 7 7 1984 -$500 -.5 -f 2**10 a[0] [not] (NASA) (NOT) x<y
y>z List<String> R&D &copy=1 >> 100% "yes" it's NEVER: NOTE COVID-19: Q3 10:30 [3:16] wait... why?
stop! e.g. naïve Ωμέγα a_b #1 --force 5. Budget minutes"""
AWKWARD = SPEECH.split()
NAMES = ["Anna Berg", "TOM", "Dr. Okafor", "Speaker 2", "SPEAKER_01", "Zoë van Dijk", "Xiomara Qu"]


@st.composite
def conversations(draw):
    """Everyone speaks twice, as a name that is said once may be any word."""
    cast = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True))
    speakers = draw(st.permutations(2 * cast + draw(st.lists(st.sampled_from(cast), max_size=3))))
    turns, time = [], draw(st.sampled_from([0, 58, 3590]))
    for speaker in speakers:
        # One word alone is not given all of a caption's time.
        text = " ".join(draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=8)))
        if turns and draw(st.integers(0, 4)) == 4:
            text = turns[-1].text
        start = time + draw(st.integers(0, 4))
        turns.append(Turn(speaker, text, start, time := start + draw(st.integers(1, 9))))
    return turns


def read(folder, content, name="a.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_transcript(folder / name)


def assert_holds(transcript, turns, holds):
    assert transcript.text.split() == " ".join(turn.text for turn in turns).split()
    assert transcript.timed == ("starts" in holds)
    said = iter(transcript.words)
    for turn in turns:
        words = [next(said) for _ in turn.text.split()]
        assert {word.speaker for word in words} == {turn.speaker if "speakers" in holds else None}
        assert words[0].start == pytest.approx(turn.start) or "starts" not in holds
        assert words[-1].end == pytest.approx(turn.end) or "ends" not in holds


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=25)
@given(turns=conversations())
def test_what_is_written_is_read(tmp_path_factory, form, turns):
    if form.startswith("youtube"):
        # Where no line names a speaker, one that opens with ">>" marks a new one.
        turns = [turn._replace(text=turn.text.replace(">> ", "so ")) for turn in turns]
    transcript = read(tmp_path_factory.getbasetemp(), getattr(layouts, form)(turns))
    assert_holds(transcript, turns, FORMATS[form])


@pytest.mark.parametrize(
    "write",
    [*(partial(shown, name) for name in ("srt", "vtt")), lambda each: json.dumps(each.to_dict())],
    ids=["srt", "vtt", "json"],
)
@given(turns=conversations())
def test_our_own_outputs_are_read(write, turns):
    turns = [turn._replace(text=f"So {turn.text} it is.") for turn in turns]
    written = parse_transcript(layouts.whisperx(turns), "a")
    again = parse_transcript(write(written), "a")
    assert [(w.text, w.speaker) for w in again.words] == [
        (w.text, w.speaker) for w in written.words
    ]
    assert again.words[0].start == turns[0].start


@given(turns=conversations())
def test_markdown_is_read_as_it_shows(tmp_path_factory, turns):
    escaped = (re.sub(r"([^\w\s]|_)", r"\\\1", turn.text) for turn in turns)
    text = "".join(
        f"**{turn.speaker}:** {each}\n\n" for turn, each in zip(turns, escaped, strict=True)
    )
    assert_holds(read(tmp_path_factory.getbasetemp(), text, "a.md"), turns, "speakers")


def captions(*texts):
    return "".join(
        f"{n + 1}\n{hms(4 * n, ',000')} --> {hms(4 * n + 4, ',000')}\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def turns_of(transcript):
    turns = groupby(transcript.words, lambda word: word.speaker)
    return [(speaker, "".join(word.text for word in words).strip()) for speaker, words in turns]


@pytest.mark.parametrize(
    "texts",
    [
        ["NEVER: leave it running.", "DO NOT: touch it.", "COVID-19: it is back."],
        [
            "COVID-19: it is back.",
            "We know.",
            "COVID-19: it is gone.",
            "the thing is: no",
            "the thing is: yes",
        ],
        ["GAS: leave at once.", "We mean it.", "GAS: shut it off.", "See <https://example.org/>."],
        ["WARNING: it is hot.", "WARNING: it is sharp.", "NEVER: run.", "NEVER: push."],
        ["BLEACH: it burns.", "Side Effects: there are few.", "Step 1: mix.", "Step 2: bake."],
        ["NIEMALS: Wasser ins Öl.", "NIEMALS: allein arbeiten."],
        ["We are at", "-$20 now, or", "-.25 each, with", "-v and", "- 3 degrees."],
        ["Take b[1] and [not] the (WHO) one, if a<b and b>c, as a Vec<u> or Map<K, V>."],
        ["She studied art (music) there (no laughter allowed)."],
        ["Shift n >> 3, or", ">> 4."],
        ["Dial", "9", "9", "9", "now."],
        ["No.", "No.\nI said no."],
        ["Open /?a=1&copy=2&para=3 at AT&T."],
        ["We meet from", "10:00 --> 10:30 each day."],
        ["NOTE that", "STYLE matters."],
    ],
    ids=lambda texts: texts[0][:20],
)
def test_captions_keep_what_only_looks_like_markup(texts):
    assert turns_of(parse_transcript(captions(*texts), "a")) == [
        (None, " ".join(" ".join(texts).split()))
    ]


@pytest.mark.parametrize(
    ("texts", "turns"),
    [
        (
            ["ANN: No.", "BOB: No.", "Q3 2024: it fell."],
            [("ANN", "No."), ("BOB", "No."), (None, "Q3 2024: it fell.")],
        ),
        (
            ["SUNDAR PICHAI: Hello,", "everyone.", ">> Hi."],
            [("SUNDAR PICHAI", "Hello, everyone."), (None, "Hi.")],
        ),
        (["JO DOE: Hello all.", "Note: it works."], [("JO DOE", "Hello all. Note: it works.")]),
        (["- ANNA: Ready?\n- TOM: Yes."], [("ANNA", "Ready?"), ("TOM", "Yes.")]),
        (["-Ready?\n-Yes."], [(None, "Ready? Yes.")]),
        (
            ["[SPEAKER_00]: One.", "[SPEAKER_01]: Two."],
            [("SPEAKER_00", "One."), ("SPEAKER_01", "Two.")],
        ),
        (["<v Ann>Tom: look.</v> <v.loud Tom>No."], [("Ann", "Tom: look."), ("Tom", "No.")]),
        (
            ["lightnode: One.", "kim | EF: Two."] * 2,
            [("lightnode", "One."), ("kim | EF", "Two.")] * 2,
        ),
        (
            ["[MUSIC PLAYING]", "♪ So (laughs) it is [inaudible].", "(Applause)"],
            [(None, "So it is.")],
        ),
        (["<font color=red><b>Hot</b></font> &amp; {\\an8}<x>cold</x>"], [(None, "Hot & cold")]),
        (["\x1b[31mRed\x1b[0m \x1b]0;title\x07and &#27;plain\x08"], [(None, "Red and plain")]),
    ],
    ids=lambda value: value[0][:20] if isinstance(value[0], str) else "",
)
def test_captions_lose_their_markup_and_keep_their_speakers(texts, turns):
    assert turns_of(parse_transcript(captions(*texts), "a")) == turns


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("-->", "->"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: re.sub(r"(?m)^\d\n(?=0)", "", text),
        lambda text: text.replace(" ", "\xa0").replace("é", "e\u0301"),
        lambda text: f"Our meeting\n\n{text}",
    ],
    ids=["short arrow", "double spacing", "no gaps", "no numbers", "no-break spaces", "a title"],
)
def test_untidy_captions_give_the_same_transcript(change):
    clean = captions("Anna Berg: The café’s code is", "7", "4", "4", "today.")
    assert parse_transcript(change(clean), "a") == parse_transcript(clean, "a")


@pytest.mark.parametrize(
    "text",
    [
        "The plan.\n10:00 --> 10:30 tea.\nThen the roof.",
        "9:00 Welcome\n9:30 The roof\n10:15 Lunch",
        "10:00\nWelcome\n10:30\nThe roof",
        "3:16 One verse.\n3:17 Another verse.",
        "We meet at 10:30\nand we leave at 11:45\nas usual.",
        "Boil it for\n5 minutes\nand rest it for\n10 minutes\nat least.",
        "Read John [3:16] today.\nThen Mark [4:12] too.",
    ],
    ids=lambda text: text[:12],
)
def test_text_that_mentions_times_is_plain_text(text):
    transcript = parse_transcript(text, "a")
    assert (transcript.timed, transcript.text.split()) == (False, text.split())


def test_a_name_may_stand_above_its_speech():
    turns = [("Anna Berg", "We go."), ("Tom Lee", "We do not."), ("Anna Berg", "Fine.")]
    assert turns_of(parse_transcript("".join(f"{a}\n{b}\n" for a, b in turns), "a")) == turns
    stamped = "".join(f"00:00:0{n} {a}\n{b}\n" for n, (a, b) in enumerate(turns))
    assert turns_of(parse_transcript(stamped, "a")) == turns
    assert parse_transcript("Anna Berg\nTom Lee\nBoth came.", "a").text.startswith("Anna Berg Tom")


def test_a_time_that_was_said_is_not_a_stamp():
    transcript = parse_transcript("0:00\nwe meet at\n0:03\n10:30\n0:06\nevery day", "a")
    assert [(cue.text, cue.start) for cue in transcript.cues] == [
        ("we meet at", 0),
        ("10:30", 3),
        ("every day", 6),
    ]


def test_markdown_loses_only_its_markup(tmp_path):
    text = (
        "# Sums\n\nWe get 2**10, 2*3*4 and **not** `a_b`, in [John 3](http://x) [3:16].\n\n2027. Go"
    )
    assert read(tmp_path, text, "a.md").text == (
        "Sums We get 2**10, 2*3*4 and not a_b, in John 3 [3:16]. 2027. Go"
    )


def test_ass_follows_its_own_format_line():
    text = r"""[Script Info]
[Events]
Format: Start, End, Text
Comment: 0:00:00.00,0:00:01.00,Not said
Dialogue: 0:00:01.50,0:00:03.00,{\p1}m 0 0 l 9 9{\p0}Yes,\Nwe buy\hit.
Dialogue: 0:00:01.50,0:00:03.00,Yes,\Nwe buy\hit."""
    assert [vars(cue) for cue in parse_transcript(text, "a").cues] == [
        {"text": "Yes, we buy it.", "start": 1.5, "end": 3, "speaker": None}
    ]


def test_words_without_spaces_or_punctuation_take_them_from_the_text():
    for text, said in {
        "Hello, big-eyed world.": ["Hello", "big", "eyed", "world"],
        "你好。再见。": ["你好。", "再见。"],
    }.items():
        words = [{"word": word, "start": n, "end": n + 1} for n, word in enumerate(said)]
        transcript = parse_transcript(json.dumps({"text": text, "words": words}), "a")
        assert (transcript.text, transcript.words[-1].start) == (text, len(said) - 1)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "<!DOCTYPE html><p>Hello.</p>", "HTML, which rbass does not read"),
        ("a.txt", "<SAMI><BODY><SYNC Start=0>Hello.", "SAMI"),
        ("a", '<?xml version="1.0"?><transcript><text>Hello.</text></transcript>', "XML"),
        ("a.rtf", r"{\rtf1 Hello.}", "RTF"),
        ("a.sub", "{0}{25}Hello.", "MicroDVD"),
        ("a.txt", "start\tend\ttext\n0\t900\tHello.", "a table"),
        ("a.stm", "call 1 Ann 0.00 1.50 hello", "STM"),
        ("a.pdf", b"%PDF-1.7\n\0\1", "PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "an old Word"),
        ("a.docx", b"PK\3\4\0\0", "a damaged Word document"),
        ("a.json", '{"name": "a package"}', "JSON, but not a transcript"),
        ("a.txt", '{"text": "a"}\n{"text": "b"}', "not one JSON transcript"),
        ("a.json", '{"segments": [{"text": "a", "start": NaN}]}', "an impossible time"),
        ("a.ttml", "<tt><body><p>Hello.</body></tt>", "not valid TTML"),
        ("a.TextGrid", layouts.textgrid([Turn("A", "Hello.", 0, 1)])[:-30], "not a whole TextGrid"),
        ("a.ass", "[Script Info]\nDialogue: 0,soon", "a.ass:2: not a line of layer"),
        ("a.srt", captions("One.", "Two.").replace("08,000", "0B,000"), "a.srt:6: not a time"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_other_markup_and_damage_are_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name)


MEETING = [
    Turn("Anna <Berg>", "We have to mend the roof.", 1, 4),
    Turn("Tom Lee", "I do not agree.", 5, 8),
]


def test_every_output_shows_the_speakers():
    summary = rbass.summarize(io.BytesIO(layouts.whisperx(MEETING).encode()))
    assert summary.summary == "We have to mend the roof. I do not agree."
    assert [each["speaker"] for each in summary.to_dict()["sentences"]] == [
        "Anna <Berg>",
        "Tom Lee",
    ]
    assert shown("text", summary).splitlines()[1] == "[0:05] Tom Lee: I do not agree."
    assert r"- **0:01** Anna \<Berg\>: We have" in shown("markdown", summary, "a")
    assert "<bdi>Anna &lt;Berg&gt;</bdi>:</b> We have" in shown("html", summary, "a")
    transcript = parse_transcript(layouts.whisperx(MEETING), "a")
    assert shown("text", transcript).endswith("\nTom Lee: I do not agree.")
    assert "\n<v Anna &lt;Berg&gt;>We have" in shown("vtt", transcript)


def test_a_transcript_and_its_json_give_the_same_summary():
    said = [Word(f"{text} ", n, n + 1, None, 0.5) for n, text in enumerate(["It", "is", "so."])]
    transcript = Transcript(said, "en", 3, recognised=True)
    saved = io.BytesIO(json.dumps(transcript.to_dict()).encode())
    assert rbass.summarize(transcript) == rbass.summarize(saved)
    assert rbass.summarize(transcript).sentences[0].speaker is None
    silent = rbass.summarize(Transcript([], None, 3, ["a: No speech found"]))
    assert (silent.summary, silent.warnings) == ("", ["a: No speech found"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_pipe_may_bring_any_encoding_or_a_word_document(encoding):
    text = "The café’s oven costs £900."
    assert rbass.summarize(io.BytesIO(text.encode(encoding))).summary == text
    assert (
        rbass.summarize(io.BytesIO(layouts.teams_docx([Turn("Ann", text, 1, 2)]))).summary == text
    )


def test_a_late_caption_makes_a_small_result():
    summary = rbass.Summarizer().summarize_text("1\n999:00:00,000 --> 999:00:02,000\nHello there.")
    assert [(each.start, each.kept) for each in summary.blocks] == [(0, False), (999 * 3600, True)]
    long = rbass.Summarizer().summarize_text("Yes it is. " * 20_000)
    assert len(shown("html", summary, "a")) < 10_000
    assert shown("html", long, "a").count("--relevance: ") <= 720


@pytest.mark.parametrize(
    "form",
    [
        "teams_vtt",
        "teams_docx",
        "older_teams_docx",
        "teams_copy",
        "teams_page",
        "otter",
        "zoom_captions",
    ],
)
def test_a_real_meeting_has_one_summary_in_every_layout(shared, tmp_path, form):
    path = shared / "exports/zoom-meeting.vtt"
    cues = re.findall(r"(\d\d):(\d\d):(\d\d)\S+ --> .*\n(.*?): (.*)", path.read_text("utf-8"))
    starts = [3600 * int(h) + 60 * int(m) + int(s) for h, m, s, *_ in cues]
    turns = [Turn(*cue[3:], start, start + 1) for cue, start in zip(cues, starts, strict=True)]
    if form in ("otter", "teams_docx"):
        # These give a paragraph for each turn, not for each caption.
        own = (list(group) for _, group in groupby(turns, lambda turn: turn.speaker))
        turns = [each[0]._replace(text=" ".join(turn.text for turn in each)) for each in own]
    laid_out = read(tmp_path, getattr(layouts, form)(turns))
    assert turns_of(laid_out) == turns_of(read_transcript(path))
    ours, theirs = (rbass.summarize(each).sentences for each in (path, tmp_path / "a.txt"))
    assert [(each.speaker, each.text) for each in ours] == [(s.speaker, s.text) for s in theirs]


@pytest.mark.parametrize(
    ("name", "speaker", "opening", "start"),
    [
        ("exports/teams.docx", "Jane Doe", "Hi! I'm Jane", 0),
        ("exports/amazon-transcribe.json", "AGENT", "Thank you for calling", 0.04),
        ("exports/french-radio.whisper.json", None, "C'est évident", 0.4),
        ("exports/lecture.sbv", None, "Okay, welcome back.", 0.4),
        ("consultations/GAS0003.txt", "D", "What brings you", 0),
        ("primock57/transcripts/day1_consultation01_doctor.TextGrid", "Doctor", "Hello?", 2.533),
    ],
)
def test_real_exports_are_read(shared, name, speaker, opening, start):
    transcript = read_transcript(shared / name)
    assert (transcript.words[0].speaker, transcript.words[0].start) == (speaker, start)
    assert transcript.text.startswith(opening)
    assert not re.search(r"-->|<UN|\d:\d\d[:.]\d|\b[DP]:", transcript.text)


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=15)
@given(turns=conversations(), data=st.data())
def test_a_damaged_file_is_read_or_refused(form, turns, data):
    text = getattr(layouts, form)(turns)
    if isinstance(text, str):
        first = data.draw(st.integers(0, len(text)))
        last = first + data.draw(st.integers(0, 20))
        text = text[:first] + data.draw(st.text('0:."<>[]{}-\n a', max_size=3)) + text[last:]
        try:
            summary = rbass.Summarizer().summarize_text(text)
        except InputError as error:
            assert str(error).startswith("<text>:")  # noqa: PT017
        else:
            assert summary.summary
