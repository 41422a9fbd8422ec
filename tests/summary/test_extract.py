"""Summaries of transcripts: plain text and captions."""

import io
import json
import re
import textwrap
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.recordings import TALK

import rbass
from rbass.errors import InputError
from rbass.storage.files import read_lines
from rbass.summary.ranking import Ranking
from rbass.text.readers import parse_transcript, read_transcript
from rbass.text.tokens import words
from rbass.text.transcript import Transcript, Word

TEXT = " ".join(TALK)
BARE = " ".join(words(TEXT))


def summarize(text, **options):
    return rbass.Summarizer(**options).summarize_text(text)


def split(text):
    return [sentence.text for sentence in parse_transcript(text, "text").sentences]


def stamp(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}"


def vtt(cues):
    return "WEBVTT\n\n" + "".join(f"{stamp(a)} --> {stamp(b)}\n{text}\n\n" for a, b, text in cues)


LINES = textwrap.wrap(TEXT, 38)
CUES = [(3 * n, 3 * n + 3, line) for n, line in enumerate(LINES)]
SRT = "".join(
    f"{n}\n{stamp(a)} --> {stamp(b)}".replace(".", ",") + f"\n<i>{text}</i>\n\n"
    for n, (a, b, text) in enumerate(CUES, 1)
)


def test_the_summary_is_about_the_subject_and_in_order():
    summary = summarize(TEXT)
    chosen = [TALK.index(sentence.text) for sentence in summary.sentences]
    assert chosen == sorted(chosen)
    assert [position % 2 for position in chosen] == [0, 0, 0], "the odd ones are chatter"
    assert [n for n, block in enumerate(summary.blocks) if block.kept] == chosen
    assert (summary.language, summary.duration, summary.sentences[0].start) == ("en", None, None)


@pytest.mark.parametrize("text", [" ".join(TALK[:n]) for n in (1, 2, 3, 4)] + ["Yes", "No. No."])
@pytest.mark.parametrize("abstractive", [False, True])
def test_a_few_sentences_are_their_own_summary(text, abstractive):
    assert summarize(text, abstractive=abstractive).summary == text


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(TEXT, 72),
        textwrap.fill(TEXT, 25),
        "\ufeff" + textwrap.fill(TEXT, 40).replace("\n", " \r\n"),
        "\n".join(TALK),
        "\n\n".join(textwrap.fill(" ".join(TALK[n : n + 3]), 50) for n in range(0, 18, 3)),
        "\n".join(TEXT.split()),
    ],
    ids=["72", "25", "windows", "a sentence a line", "paragraphs", "a word a line"],
)
def test_wrapping_makes_no_difference(text):
    assert rbass.summarize(io.BytesIO(text.encode())) == summarize(TEXT)


def test_captions_give_the_summary_of_the_clean_text_with_times(tmp_path):
    rolling = [CUES[0]]
    for (_, _, earlier), (start, end, text) in pairwise(CUES):
        rolling += [(start, start + 0.01, f"{earlier}\n "), (start, end, f"{earlier}\n{text}")]
    clean = summarize(vtt(CUES))
    assert clean.summary == summarize(TEXT).summary
    for sentence in clean.sentences:
        line = TEXT.index(sentence.text)
        cue = np.searchsorted(np.cumsum([len(each) + 1 for each in LINES]), line, "right")
        assert 3 * cue <= sentence.start < 3 * cue + 3
    for name, text in {"a.vtt": vtt(rolling), "a.SRT": SRT, "a.txt": SRT, "a": SRT}.items():
        (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
        assert rbass.summarize(tmp_path / name) == clean


def test_only_what_is_said_is_read_from_captions():
    text = """WEBVTT

NOTE not said

first
00:01.000 --> 00:03.000 align:start
<v Ann>R&amp;D <00:02.000><c>costs</c>
[MUSIC]

NOTE nor
this

00:03.000 --> 00:04.000
1984

00:09.000 --> 00:10.000
{\\an8}1984
"""
    cues = [("R&D", 1, 2), ("costs", 2, 3), ("1984", 3, 4), ("1984", 9, 10)]
    said = parse_transcript(text, "a.vtt").words
    assert [(word.text.strip(), word.start) for word in said] == [cue[:2] for cue in cues]


@pytest.mark.model
def test_text_without_marks_is_split_by_a_model_with_its_words_unchanged():
    pieces = split(BARE)
    assert " ".join(pieces) == BARE
    assert all(3 <= len(piece.split()) <= 40 for piece in pieces)
    ends = set(np.cumsum([len(piece.split()) for piece in pieces]))
    true_ends = set(np.cumsum([len(words(sentence)) for sentence in TALK]))
    # F1, which for cuts at random would be about 0.1.
    assert 2 * len(ends & true_ends) / (len(ends) + len(true_ends)) > 0.5
    assert split(textwrap.fill(BARE, 60)) == pieces


def test_captions_without_marks_are_split_at_pauses():
    said, cues, time = [" ".join(words(sentence)) for sentence in TALK], [], 0
    for sentence in said:
        for line in textwrap.wrap(sentence, 30):
            cues.append((time, time := time + 1.5, line))
        time += 0.6
    assert split(vtt(cues)) == said


def test_a_recognisers_stray_and_missing_marks_are_mended():
    long = [
        " ".join(TALK[n].removesuffix(".") for n in range(1, 7)),
        "Bring the app. to your desk.",
    ]
    said = [Word(f"{text} ", n, n + 1) for n, text in enumerate(". ".join(long).split())]
    found = Transcript(said, "en", recognised=True).sentences
    assert found[-1].text == long[-1]
    assert len(found) > 3
    assert all(sentence.text[0].isupper() for sentence in found)


def test_marks_that_end_no_sentence_are_passed_over():
    parts = ["Dr. Smith paid 3.50 at example.com today.", 'He said "no."', "Why?"]
    assert split(" ".join(parts)) == parts
    assert split("今天天气很好。我们去公园\n散步吧！") == ["今天天气很好。", "我们去公园散步吧！"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "hu",
            "Ma arról fogok beszélni, hogy miért nem lehet egy kis kertben is mindent termelni.",
        ),
        ("de", "Heute spreche ich darüber, wie man in einem kleinen Garten auch Tomaten zieht."),
        ("es", "Hoy voy a hablar de cómo se pueden cultivar los tomates en un jardín muy pequeño."),
    ],
)
def test_the_language_of_text_is_found(language, text):
    assert summarize(text).language == language


def test_the_end_of_a_long_input_counts():
    random = Random(0)
    chatter = [f"Well {random.randbytes(3).hex()} it is so, you know." for _ in range(5000)]
    assert "tomatoes" in summarize(" ".join([*chatter, *TALK]), sentences=3).summary


@given(st.integers(1, 300))
def test_a_length_in_words_is_kept_to(limit):
    summary = summarize(TEXT, words=limit)
    assert min(limit, len(TEXT.split())) - 15 < len(summary.summary.split()) <= limit
    assert summary.summary


@given(st.lists(st.text("ab é.你 ", max_size=12), min_size=1, max_size=8))
def test_any_sentences_are_ranked_once_each(texts):
    ranking = Ranking(texts, "en")
    assert sorted(ranking) == list(range(len(texts)))
    assert np.all((ranking.relevance >= 0) & (ranking.relevance <= 1))


def test_a_recognisers_fragment_gives_way_to_whole_sentences():
    texts = [*TALK[:2], TALK[2].lower(), *TALK[3:]]
    assert [2 in Ranking(texts, "en", recognised=heard).choose() for heard in (False, True)] == [
        True,
        False,
    ]


def test_a_sentence_said_again_is_not_chosen_again():
    chosen = [
        each.text for each in summarize(" ".join([TALK[0]] * 6 + TALK), sentences=5).sentences
    ]
    assert len(set(chosen)) == 5


@pytest.mark.parametrize("term", ["Library", "libraries across"])
def test_a_term_is_favoured_even_if_spelt_otherwise(term):
    assert TALK[11] not in summarize(TEXT).summary
    assert TALK[11] in summarize(TEXT, terms=[term]).summary


def test_a_time_range_takes_part_of_the_captions():
    summary = summarize(SRT, start=30, end=60)
    assert all(30 <= (each.start + each.end) / 2 < 60 for each in summary.sentences)
    assert all(each.text in TALK for each in summary.sentences)
    assert summary.blocks[0].start == 30


def test_chapters_start_where_the_subject_changes():
    subjects = ["comets orbit planets telescopes", "bread flour ovens yeast"]
    random = Random(0)
    texts = [
        "The {} and the {} go with {} number {}.".format(*random.sample(subject.split(), 3), n)
        for subject in subjects
        for n in range(20)
    ]
    summary = summarize(vtt((n, n + 1, text) for n, text in enumerate(texts)), sentences=6)
    assert [chapter.start for chapter in summary.chapters] == [0, 20]
    for chapter, subject in zip(summary.chapters, subjects, strict=True):
        assert set(words(chapter.title)) <= set(subject.split())


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", b" \n... \n", {}, "a.txt: holds no text"),
        ("a.txt", bytes(range(256)), {}, "a.txt: not text"),
        ("a.txt", b"Hello.", {"language": "jp"}, "'jp' is not a code"),
        ("a.txt", b"Hello.", {"track": 2}, "a.txt: is a transcript, and --track is for"),
        ("a.txt", b"Hello.", {"draft": "x"}, "--draft is for recordings"),
        ("a.txt", b"Hello.", {"recogniser": "x"}, "--recogniser is for recordings"),
        ("a.txt", b"Hello.", {"start": 5}, "a.txt: has no times"),
        ("a.srt", b"Hello.", {}, "a.srt: no captions"),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:0x\nHello.", {}, "a.srt:2: not a time range"),
        ("a.srt", SRT.encode(), {"start": 900}, "no text in that time range"),
        ("a.mp3", b"Hello.", {}, "a.mp3: cannot be read as audio"),
        ("a.txt", b"Hello.", {"sentences": 1, "words": 1}, "not both"),
        ("a.txt", b"Hello.", {"language": "English"}, "not a code"),
        ("a.txt", TEXT.encode(), {"llm": "m.gguf"}, "behind --abstractive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause(tmp_path, name, content, options, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        rbass.summarize(tmp_path / name, **options)


def test_every_sample_caption_file_gives_a_summary_or_a_reason(shared):
    refused = set()
    for path in shared.glob("formats/subtitles/*/*"):
        try:
            summary = rbass.summarize(path).summary
        except InputError as error:
            refused.add(path.stem)
            assert str(error).startswith(str(path))  # noqa: PT017
        else:
            assert summary
            assert not any(debris in summary for debris in ("-->", "<c", "::cue", "NOTE"))
    assert refused == {"no_captions", "invalid_timeframe"}


def test_youtubes_rolling_captions_are_read_once(shared):
    path = shared / "formats/subtitles/youtube/rolling-auto.vtt"
    text = read_transcript(path).text
    assert text.startswith("Does fast charging hurt the battery? We tested for 167 days. We bought")
    assert rbass.summarize(path).summary == summarize(text).summary


def test_the_ranking_beats_the_opening_words_on_meetings(shared):
    from rbass.metrics.rouge import rouge

    meetings = [json.loads(line) for line in read_lines(shared / "qmsum/test.jsonl.gz")][::3]
    references = [[meeting["general_query_list"][0]["answer"]] for meeting in meetings]
    turns = ([turn["content"] for turn in meeting["meeting_transcripts"]] for meeting in meetings)
    texts = [re.sub(r"\{\w+\}", "", "\n\n".join(each)) for each in turns]
    ours = [summarize(text, words=150).summary for text in texts]
    leads = [
        " ".join(words(text)[: len(words(own))]) for text, own in zip(texts, ours, strict=True)
    ]
    scores = [np.mean(rouge(texts, references, stem=True)["rouge_2"]) for texts in (ours, leads)]
    assert scores[0] > scores[1] + 1


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["JO DOE: Hello all.", "Note: it works."], "Hello all. Note: it works."),
        (["ONE THING: IT WORKS.", "GOOD."], "ONE THING: IT WORKS. GOOD."),
    ],
)
def test_a_speakers_name_is_not_speech(rows, said):
    captions = "".join(f"1:0{n}.000 --> 1:0{n + 1}.000\n{row}\n\n" for n, row in enumerate(rows))
    assert rbass.Summarizer(start="0:30").summarize_text(captions).summary == said


def test_a_table_is_not_taken_for_a_transcript(tmp_path):
    (tmp_path / "corpus.CSV").write_text("id,text\n1,Hello.\n")
    with pytest.raises(rbass.InputError, match="a table"):
        rbass.summarize(tmp_path / "corpus.CSV")


def test_a_text_in_place_of_a_path_is_refused():
    with pytest.raises(rbass.InputError, match="no such file"):
        rbass.summarize("word " * 200)
