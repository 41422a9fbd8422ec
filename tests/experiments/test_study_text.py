"""Reading a study's corpus, and aligning its transcripts."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import write_manifest

from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.experiments.study.alignment import align, carry_marks, spoken_errors, with_word_times
from rbass.experiments.study.corpus import extra_text, studied, suggest_train_share, training_text
from rbass.experiments.study.params import StudyCorpusParams
from rbass.experiments.study.text_files import read_text_file
from rbass.metrics.punctuation import punctuation_scores
from rbass.punctuation.labels import PunctuatedText

TABLE = "i\tO\n'm\tO\n6,400\tCOMMA\nok\tO\n\tQUESTION\nyes\tPERIOD\n"


def parse(text):
    return PunctuatedText.parse([Segment(text=text)])


def timed(*segments):
    return PunctuatedText.parse(
        [Segment(text=t, start=start, end=end) for t, start, end in segments]
    )


def carried(gold, asr):
    return carry_marks(gold, asr, align(gold, asr, "en")).text


def corpus(path, **settings):
    return StudyCorpusParams(path=str(path), **settings)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Mr. Lee paid 3.5; no: 4! Why?!", ["Mr. Lee paid 3.5.", "no, 4!", "Why!"]),
        ("so we did . uh - fine… ok", ["so we did.", "uh, fine.", "ok"]),
        ("No. Not me. J. Doe of the U.S. Navy", ["No.", "Not me.", "J. Doe of the U.S. Navy"]),
        ("it ended. then more", ["it ended.", "then more"]),
        ('He said "go." We went.', ['He said "go".', "We went."]),
        ("1999. január 3. óta dr. Kiss él. Jó.", ["1999. január 3. óta dr. Kiss él.", "Jó."]),
    ],
)
def test_text_is_parsed_into_words_and_four_marks(text, sentences):
    assert [each.text for each in parse(text).sentences()] == sentences


@pytest.mark.parametrize(
    ("language", "said", "heard", "expected"),
    [
        ("en", "Fifty, I'm sure.", "50 i’m sure", (0, 3)),
        ("en", "in 1969 the 20th time", "in nineteen sixty-nine the twentieth time", (0, 7)),
        (
            "en",
            "2,000 or 150 or 3.5%",
            "two thousand or a hundred and fifty or 3.5 percent",
            (0, 12),
        ),
        ("en", "MISTER LEE IN THE EIGHTIES", "Mr. Lee in the 80s", (0, 5)),
        ("en", "fifty cats", "15 cats too", (2, 2)),
        ("en", "9" * 5000, "9" * 5000, (0, 1)),
        ("hu", "ötven százalék, két kör", "50% 2 kár", (1, 4)),
        ("xx", "50 a", "50 b", (1, 2)),
    ],
    ids=range(8),
)
def test_word_errors_ignore_how_a_word_is_written(language, said, heard, expected):
    assert spoken_errors(said, heard, language) == expected


@pytest.mark.parametrize(
    ("gold", "asr", "expected"),
    [
        ("We met, Tom. Did we?", "we met tim did we", "we met, tim. did we?"),
        ("We met, Tom. Did we?", "we met did we", "we met. did we?"),
        (
            "It cost 25. Too much!",
            "it cost twenty five too, much",
            "it cost twenty five. too much!",
        ),
        ("It was twenty five. Yes.", "it was 25 yes oh", "it was 25. yes oh."),
        ("Well, go.", "go", "go."),
        ("Nothing heard.", "", ""),
    ],
)
def test_marks_are_carried_by_word_alignment(gold, asr, expected):
    assert carried(parse(gold), parse(asr)) == expected


def test_times_decide_where_words_cannot():
    asr = timed(("x", 0, 1), ("y", 5, 6), ("z", 6, 7), ("w", 7, 8))
    assert carried(parse("we go. you run."), asr) == "x y. z w."
    assert carried(timed(("we go.", 0, 2), ("you run.", 5, 8)), asr).startswith("x. y z")


def test_gold_words_take_the_recognisers_pauses_and_never_their_sentences():
    gold, asr = timed(("a b.", 0, 3), ("c.", 4, 5)), timed(("a", 0, 1), ("b", 2, 4), ("c", 4, 5))
    assert with_word_times(gold, asr, align(gold, asr, "en")).pauses == [1, 0, 0]
    assert with_word_times(timed(("a b c.", 0, 3), ("d e.", 4, 5)), None, []).pauses == []


@given(*[st.lists(st.sampled_from(["a", "b,", "c.", "25", "♪"]), min_size=n) for n in (1, 0)])
def test_an_alignment_only_moves_forward_and_uses_every_word(gold, asr):
    reach = align(parse(" ".join(gold)), parse(" ".join(asr)), "en")
    assert (len(reach), reach[-1], sorted(reach)) == (len(gold), len(asr), reach)


def test_punctuation_f1_is_micro_averaged_over_the_marks():
    scores = punctuation_scores([",", ".", "", ".", ""], [",", "?", ",", ".", ""])
    assert scores["comma"] == pytest.approx(
        {"precision": 100, "recall": 50, "f1": 200 / 3, "count": 2}
    )
    assert (scores["question"]["f1"], scores["all"]["f1"]) == (0, pytest.approx(400 / 7))
    assert "exclamation" not in scores


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeffTED talks\r\n\r\nword\tlabel\r\n" + TABLE.replace("\n", "\r\n\r\n"),
        TABLE.lower().replace("\t", ";") + ";\n",
        TABLE.replace("\t", "   "),
        TABLE.replace("6,400", '"6,400"').replace("\t", ","),
        "".join("\t".join(row.split("\t")[::-1]) + "\n" for row in TABLE.splitlines()),
        "".join(f"{n}\t{row}\tseen\n" for n, row in enumerate(TABLE.splitlines())),
    ],
    ids=["clean", "titled", "semicolons", "spaces", "csv", "swapped", "more columns"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "t").write_bytes(content.encode())
    assert read_text_file(tmp_path / "t") == (parse("i'm 6,400, ok? yes."), True)


def test_a_folder_is_sorted_into_training_text_and_pairs(tmp_path):
    files = {
        "test1": TABLE,
        "test1asr": "aim\tCOMMA\n",
        "a.txt": "Hi there.",
        "a.asr.txt": "hi, air",
    }
    for name, text in (files | {"train.txt": "First.", "README": "No.", "x.md": "No."}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "dev.gz").write_bytes(gzip.compress(b"Last."))
    found = [(s.id, s.asr.text, s.asr_has_gold_marks) for s in studied(corpus(tmp_path))]
    assert found == [("a.txt", "hi, air", False), ("test1", "aim,", True)]
    assert [s.gold.text for s in training_text(corpus(tmp_path))] == ["First.", "Last."]
    assert "test1" not in [source.id for source in extra_text(tmp_path)]


def test_manifests_take_the_meeting_corporas_fields(tmp_path):
    meeting = {
        "ID": 7,
        "Genre": "product",
        "meeting_transcripts": [{"speaker": "A", "content": "So {vocalsound} yes ."}],
        "general_query_list": [{"query": "Summarize", "answer": "They  agreed."}],
        "asr": [{"word": "yes", "start": 1, "end": 2}, {"word": "sew", "start": 0, "end": 1}],
    }
    (source,) = studied(corpus(write_manifest(tmp_path / "m.jsonl", [meeting])))
    assert (source.id, source.genre, source.summaries) == ("7", "product", ["They agreed."])
    assert (source.gold.text, source.asr.text) == ("So yes.", "sew yes")


def test_a_corpus_without_splits_is_halved_and_no_text_is_on_both_sides(tmp_path):
    records = [{"id": number, "text": "One two three. " * 50} for number in range(40)]
    path = write_manifest(tmp_path / "m.jsonl", records)
    assert suggest_train_share(path, trains=False) == 0
    halved = corpus(path, train_share=suggest_train_share(path, trains=True))
    sides = [{source.id for source in side(halved)} for side in (studied, training_text)]
    assert all(sides)
    assert sum(map(len, sides)) == len(sides[0] | sides[1]) == 40


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.tsv", TABLE + "what\tCOLON\n", "t.tsv:7: not a word and one of"),
        ("t.txt", "\n", "t.txt: no transcript"),
        ("t.asr.txt", "a", "without its gold text, t.txt"),
        ("train_test.txt", "a", "fits several splits"),
        ("m.jsonl", '{"text": "a"', "m.jsonl:1: not a JSON object"),
        ("m.jsonl", "[1]", "m.jsonl:1: "),
        ("m.jsonl", '{"text": "a", "split": "x"}', "m.jsonl:1: split: 'x'"),
        ("m.jsonl", '{"text": "a", "audio": "no.wav"}', "no.wav: no such file"),
        ("m.jsonl", '{"id": 1, "text": "a"}\n' * 2, "m.jsonl:2: the id '1' is used twice"),
        ("m.jsonl", '{"text": ["a", {"text": "b", "start": 0, "end": 1}]}', "every segment"),
    ],
)
def test_a_bad_corpus_is_named_with_its_fault(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(studied(corpus(tmp_path)))
