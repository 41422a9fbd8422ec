"""Queries in a manifest, and QMSum as it is published."""

import json
from collections import Counter

import pytest
from support.helpers import write_manifest

from rbass.corpus.cutting import cut_blocks, marked_blocks
from rbass.corpus.read import read_corpus
from rbass.errors import InputError
from rbass.params import BlockParams

TURNS = [
    ("Ann", "Good morning to all."),
    ("Bob", "The roof leaks again."),
    ("Ann", "We will mend it."),
]
BLOCKS = BlockParams(words=4, seconds=10.0, speakers=True)
MEETING = {
    "meeting_transcripts": [
        {"speaker": "Ann", "content": "Good {vocalsound} morning , all ."},
        {"speaker": "Bob", "content": "{gap}"},
        {"speaker": "Bob", "content": "It does n't leak now ."},
    ],
    "general_query_list": [{"query": "Summarize the meeting.", "answer": "They met."}],
    "specific_query_list": [
        {"query": "Does it leak?", "answer": "No.", "relevant_text_span": [["2", "2"]]}
    ],
}


def read(folder, **fields):
    (recording,) = read_corpus(write_manifest(folder / "m.jsonl", [fields]), False)
    return recording


@pytest.mark.parametrize(
    "transcript",
    [
        [{"speaker": name, "text": text} for name, text in TURNS],
        [f"{name}: {text}" for name, text in TURNS],
        [f"[0:{n}0] {name}: {text}" for n, (name, text) in enumerate(TURNS)],
        [
            {"speaker": name, "text": text, "start": 10 * n, "end": 10 * n + 9}
            for n, (name, text) in enumerate(TURNS)
        ][::-1],
    ],
    ids=["turns", "labels", "stamps", "times out of order"],
)
def test_a_span_marks_the_block_of_its_segment(tmp_path, transcript):
    queries = [{"Question": "What leaks?", "answer": "The roof.", "spans": [[1, 1]]}]
    recording = read(tmp_path, transcript=transcript, queries=queries)
    pieces, (query,) = cut_blocks(recording, None, BLOCKS), recording.queries
    assert [piece.text for piece in pieces] == [f"{name}: {text}" for name, text in TURNS]
    assert (query.text, query.summaries) == ("What leaks?", ["The roof."])
    assert marked_blocks(recording, query, pieces) == [1]


def test_a_short_span_marks_its_best_block_and_none_marks_nothing(tmp_path):
    queries = [{"query": "a", "summary": "b", "spans": spans} for spans in ([[2, 2]], [])]
    recording = read(tmp_path, transcript=["a b c d", "e f", "g", "h"], queries=queries)
    pieces = cut_blocks(recording, None, BLOCKS)
    assert [marked_blocks(recording, each, pieces) for each in recording.queries] == [[1], []]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"query": "a"}, r"queries.0.summaries: missing"),
        ({"query": " ?", "summary": "b"}, "needs a `query`"),
        ({"query": "a", "summary": "b", "spans": [[0, 2]]}, r"\[0, 2\] .* 2 segments"),
        ({"query": "a", "summary": "b", "spans": [[1, 0]]}, r"\[1, 0\]"),
        ({"query": "a", "summary": "b", "spans": [0, 1]}, "spans.0"),
        ("a", "queries.0"),
    ],
)
def test_a_bad_query_is_named_with_its_line(tmp_path, query, message):
    with pytest.raises(InputError, match=f"m.jsonl:1: .*{message}"):
        read(tmp_path, transcript=["a", "b"], queries=[query])


def test_a_meeting_of_qmsum_is_cleaned_and_keeps_its_marks(tmp_path):
    recording = read(tmp_path, **MEETING)
    pieces = cut_blocks(recording, None, BlockParams(words=3, speakers=True))
    assert recording.text == "Good morning, all. It doesn't leak now."
    assert recording.summaries == ["They met."]
    assert [marked_blocks(recording, each, pieces) for each in recording.queries] == [[], [1, 2]]
    with pytest.raises(InputError, match=r"m.jsonl:1: not a meeting of QMSum"):
        read(tmp_path, **MEETING | {"meeting_transcripts": ["hello"]})


@pytest.mark.parametrize("splits", [("train", "val", "test"), ("train", "test")])
@pytest.mark.parametrize("given", ["", "data", "data/ALL", "data/ALL/jsonl", "data/Product"])
def test_every_folder_of_qmsums_repository_gives_each_meeting_once(tmp_path, splits, given):
    for split in splits:
        for folder in "ALL/jsonl", f"ALL/{split}", f"Product/{split}":
            (tmp_path / "data" / folder).mkdir(parents=True, exist_ok=True)
        write_manifest(tmp_path / f"data/ALL/jsonl/{split}.jsonl", [MEETING] * 9)
        for number in range(9):
            for genre in "ALL", "Product":
                path = tmp_path / f"data/{genre}/{split}/{split}{number}.json"
                path.write_text(json.dumps(MEETING, indent=2))
    counts = Counter(each.split for each in read_corpus(tmp_path / given, False))
    held_out = {"train": 7, "val": 2, "test": 9}
    assert counts == (dict.fromkeys(splits, 9) if "val" in splits else held_out)


def test_qmsum_has_its_published_queries(shared):
    tested = list(read_corpus(shared / "qmsum/test.jsonl.gz", False))
    marked = Counter(bool(query.spans) for each in tested for query in each.queries)
    assert ({each.split for each in tested}, marked) == ({"test"}, {True: 244, False: 37})
