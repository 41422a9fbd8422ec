"""Tables, captioned folders and How2's text files."""

import json

import pytest
from support.corpora import noise, read, write

from rbass.corpus.check import check_corpus
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.read import read_corpus
from rbass.errors import InputError
from rbass.params import BlockParams

CSV = 'id,split,transcript,summary\n-1,train,"Hi, café",A\n2,val,"He said ""no""",B\n'
ROWS = [("-1", "train", "Hi, café", ["A"]), ("2", "val", 'He said "no"', ["B"])]
TSV = 'id\tsplit\ttext\tsummary\n-1\ttrain\tHi, café\tA\n2\tval\tHe said "no"\tB\n'
SRT = "1\n00:00:01,000 --> 00:00:02,500\nHello <i>there</i>\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", "Summary\nExported on Monday, 3 May\n,,,\n" + CSV.replace("\n", "\n\n,,,\n")),
        ("a.csv", "sep=;\n" + CSV.replace(",", ";").replace("Hi;", "Hi,")),
        ("a.csv", CSV.replace("transcript,summary", " Transcript , SUMMARY 1")),
        ("a.csv", CSV.replace("Hi, ", "Hi,\n").replace(',"', ', "')),
        ("a.csv", CSV.replace("\n", ",notes,\n")),
        ("a.csv", CSV.replace("\n2", "\n\ufeffid,split,transcript,summary\n2")),
        ("a.tsv", TSV),
        ("a.txt", TSV.replace('He said "no"', '"He said ""no"""')),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, text):
    assert read(write(tmp_path, {name: text}) / name) == ROWS


def test_a_quote_that_opens_a_tsv_cell_may_be_just_text(tmp_path):
    write(tmp_path, {"test.tsv": 'text\tsummary\n"No" he said\tA\n"Why\tB\n'})
    assert [row[1:3] for row in read(tmp_path)] == [("test", '"No" he said'), ("test", '"Why')]


def test_rows_with_times_are_segments_of_their_recording(tmp_path):
    rows = "audio;start (s);end (s);text;summary 1;summary 2\n"
    rows += "x.wav;1:00;61,5;b;S;T\nx.wav;0;1E+00;a;S;\n"
    write(tmp_path, {"a.csv": rows, "x.wav": ""})
    (recording,) = read_corpus(tmp_path, needs_media=True)
    assert (recording.audio, recording.summaries) == (str(tmp_path / "x.wav"), ["S", "T"])
    assert [(s.text, s.span) for s in recording.transcript] == [("a", (0, 1)), ("b", (60, 61.5))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "a.csv: none of the first 50 lines is a header"),
        (CSV.replace('"Hi, café"', "Hi, café"), "a.csv:2: 5 cells under 4 headings"),
        (CSV + '3,test,"open,C\n4,test,d,D\n', "a.csv:4: a cell's double quotes do not pair"),
        (CSV.replace("Hi, ", "Hi,\n") + "3,test,,C\n", "a.csv:5: no transcript"),
        ("text,Text\na,b\n", "a.csv:1: more than one `text` column"),
        ("text,summary\na.srt,b\n", "a.csv:2: a.srt is a file's name"),
        ("id,start,end,text\na,soon,2,b\n", "a.csv:2: 'soon' is not a time"),
        ('id,start,end,text\na,1,"1,234",b\n', "a.csv:2: the comma in '1,234' may mark"),
        ("id,start,end,text\na,0,1,b\na,3,2,c\n", "a.csv:3: end is before start"),
        ("id,start,end,text\na,0,2000000,b\n", "a.csv:2: has a time past"),
        ("id,split,start,end,text\na,val,0,1,b\na,test,1,2,c\n", "a.csv:3: split: 'test', where"),
        ("text,summary\na," + "b" * 30_001, "a.csv:2: a summary is over 30,000"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_bad_table_gets_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path, {"a.csv": text}) / "a.csv")


@pytest.mark.parametrize(
    "names",
    [
        ("test/a.b.mp3", "test/a.b.srt", "test/a.b.txt"),
        ("test/a.MP4", "test/A.en-GB.vtt", "test/a.description"),
        ("audio/test/a.wav", "captions/test/a.srt", "summaries/test/a.txt"),
    ],
)
def test_captions_are_a_recordings_transcript(tmp_path, names):
    write(tmp_path, {"sizes.csv": "file,bytes\n"} | dict(zip(names, ("", SRT, "Hi."), strict=True)))
    (recording,) = read_corpus(tmp_path, needs_media=True)
    assert (recording.split, recording.audio) == ("test", str(tmp_path / names[0]))
    assert (recording.text, recording.transcript[0].span) == ("Hello there", (1, 2.5))
    (tmp_path / names[0]).unlink()
    assert read(tmp_path) == [(names[1], "test", "Hello there", ["Hi."])]


def test_captions_in_two_languages_are_not_guessed_between(tmp_path):
    write(tmp_path, {"a.wav": "", "a.txt": "Hi.", "a.en.srt": SRT, "a.de.srt": SRT})
    with pytest.raises(InputError, match=r"a\.wav: has captions in several files"):
        read(tmp_path)


def test_how2s_text_is_matched_by_id(tmp_path):
    files = {"tran.tok.txt": "-a one .\nb two\n", "desc.tok.txt": "b second\n-a first\n"}
    folder = write(tmp_path / "text/sum_devtest", files)
    assert read(tmp_path) == [("-a", "test", "one .", ["first"]), ("b", "test", "two", ["second"])]
    write(folder, {"desc.tok.txt": "-a first\n"})
    with pytest.raises(InputError, match=r"tran\.tok\.txt:2: no summary"):
        read(tmp_path)


def test_lines_without_ids_must_be_as_many(tmp_path):
    write(tmp_path, {"sum_cv/cv_tran_text.txt": "one\ntwo\n\n", "sum_cv/cv_desc_text.txt": "first"})
    with pytest.raises(InputError, match=r"has 2 lines, where cv_desc_text\.txt has 1"):
        read(tmp_path)


def test_how2s_text_without_ids_is_matched_by_line(shared):
    rows = {row[0]: row for row in read(shared / "how2/layout-sample")}
    assert sorted(row[1] for row in rows.values()) == sorted(["train", "val", "test"] * 2)
    _, split, transcript, (summary,) = rows["DOx-0ZSIZkA"]
    assert (split, transcript[:12], summary[:13]) == ("train", "hi everybody", "when choosing")


@pytest.mark.parametrize("separator", "\t|")
def test_a_quotation_over_several_rows_leaves_them_rows(tmp_path, separator):
    sentences = ['"Stop, he said.', "Nobody moved.", 'Then they ran."']
    rows = [f"x\t{n}.mp3\t{sentence}\t2\t\n" for n, sentence in enumerate(sentences)]
    table = "".join(["client_id\tpath\tsentence\tup_votes\tage\n", *rows])
    clips = {f"clips/{n}.mp3": "" for n in range(3)}
    write(tmp_path, {"test.tsv": table.replace("\t", separator)} | clips)
    assert [(each.audio, each.text) for each in read_corpus(tmp_path, True)] == [
        (str(tmp_path / name), sentence) for name, sentence in zip(clips, sentences, strict=True)
    ]


@pytest.mark.parametrize(
    "table",
    [
        'id\ttext\tsummary\na\t"one\ntwo\n\nthree"\tS\n',
        'id\tsummary\ttext\na\tS\t"one\ntwo\nthree"\n',
        'text\tsummary\tnotes\n"one\ntwo three"\tS\tx\n',
        'id\ttext\tsummary\na\t"one\ttwo\nthree"\tS\n',
        '"text"\t"summary"\n"one\ttwo\nthree"\t"S"\n',
    ],
)
def test_a_spreadsheets_cell_may_hold_several_lines(tmp_path, table):
    assert [row[2:] for row in read(write(tmp_path, {"a.tsv": table}))] == [
        ("one two three", ["S"])
    ]


@pytest.mark.parametrize("times", [("start,end,", "0,1,", "1,2,"), ("", "", "")])
def test_rows_with_a_speaker_are_turns_of_their_recording(tmp_path, times):
    table = "{}id,Speaker,text,summary\n{}a,Ada,Ready?,S\n{}a,2,Yes.,\n".format(*times)
    (recording,) = read_corpus(write(tmp_path, {"a.csv": table}), needs_media=False)
    turns = [(each.speaker, each.text) for each in recording.transcript]
    assert (turns, recording.summaries) == ([("Ada", "Ready?"), ("2", "Yes.")], ["S"])


DIALOGUE = "D: What brings you in?\n\nP: Pain.\nHere.\n\nD: Since when?\n\nP: Monday, 9:30.\n"
TURNS = [
    ("D", "What brings you in?"),
    ("P", "Pain. Here."),
    ("D", "Since when?"),
    ("P", "Monday, 9:30."),
]


def turns(path, needs_media=False):
    (recording,) = read_corpus(path, needs_media)
    return [(each.speaker, each.text) for each in recording.transcript], recording.summaries


@pytest.mark.parametrize(
    "files",
    [
        {"m.jsonl": json.dumps({"text": text, "summary": "S"})}
        for text in (
            DIALOGUE,
            " ".join(DIALOGUE.split()),
            DIALOGUE.split("\n\n"),
            [{"text": text, "speaker": speaker} for speaker, text in TURNS],
            [{"text": ": ".join(t), "start": n, "end": n + 1} for n, t in enumerate(TURNS)],
            "".join(f"[0:0{n}] {name}: {text}\n" for n, (name, text) in enumerate(TURNS)),
        )
    ]
    + [
        {"m.csv": f'text,summary\n"{DIALOGUE}",S\n'},
        {"a.txt": DIALOGUE, "a.summary.txt": "S", "README.txt": "About", "notes.json": "{}"},
        {"a.wav": "", "a.txt": DIALOGUE, "a.summary.txt": "S", "a.json": '{"views": 3}'},
        {"a.wav": "", "a.txt": DIALOGUE, "a.description": "S"},
        {"a.wav": "", "a.transcript.txt": DIALOGUE, "a.txt": "S"},
        {"a.wav": "", "a.md": DIALOGUE, "a.txt": "S"},
        {"audio/a.wav": "", "transcripts/a.txt": DIALOGUE, "summaries/a.txt": "S"},
    ],
    ids=" ".join,
)
def test_names_and_times_are_never_speech(tmp_path, files):
    assert turns(write(tmp_path, files)) == (TURNS, ["S"])


@pytest.mark.parametrize("text", ["step one : [music] stir", "NEVER: mix them. Note: - it burns"])
def test_text_without_speakers_stays_as_it_is(tmp_path, text):
    write(tmp_path, {"m.jsonl": json.dumps({"text": text})})
    assert turns(tmp_path) == ([(None, text)], [])


def test_a_transcript_is_not_taken_for_a_summary(tmp_path):
    prose = "and then we went on " * 20
    files = {"a.txt": DIALOGUE, "b.txt": prose, "c.txt": prose, "d.txt": "S: Pain.\nP: Rest."}
    write(tmp_path, files | {"c.srt": SRT.replace("Hello", prose)})
    for name in "abcd":
        noise(tmp_path / f"{name}.wav", 40)
    problems = check_corpus(tmp_path, media=True, run_commands=False)["problems"]
    assert [each.removeprefix(f"{tmp_path}/") for each in problems] == [
        "a.wav: a.txt is a transcript; add a summary, as a.summary.txt",
        "b.wav: b.txt has 100 words for 40 s, as a transcript does; give the summary as "
        "b.summary.txt",
        "c.wav: c.txt is a transcript; add a summary, as c.summary.txt",
    ]


WORDS = [{"word": " Early", "start": 1, "end": 2}, {"word": " late.", "start": 28, "end": 29}]
WHISPER = json.dumps(
    {"segments": [{"start": 1, "end": 29, "text": " Early late.", "words": WORDS}]}
)


def test_a_recognisers_file_keeps_its_word_times(tmp_path):
    write(tmp_path, {"a.json": WHISPER, "a.txt": "S"})
    blocks = cut_blocks(next(read_corpus(tmp_path, False)), None, BlockParams(seconds=5))
    assert [block.text for block in blocks] == ["Early", "", "", "", "", "late."]


def test_a_tables_stretch_is_written_as_its_other_times_are(tmp_path):
    write(tmp_path, {"a.csv": "path;offset;duration;text\na.wav;;2,5;a\na.wav;1:01,5;;b\n"})
    found = [(each.offset, each.duration) for each in read_corpus(tmp_path, False)]
    assert found == [(None, 2.5), (61.5, None)]


def test_words_timed_past_the_audio_are_refused(tmp_path):
    noise(write(tmp_path, {"a.json": WHISPER, "a.txt": "S"}) / "a.wav", 25)
    problems = check_corpus(tmp_path, media=True, run_commands=False)["problems"]
    assert "25.0 s long, but its transcript has a segment from 28 to 29" in problems[-1]
