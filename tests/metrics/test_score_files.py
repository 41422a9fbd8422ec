"""`rbass score` on JSON Lines and tables, and on texts too long for BERTScore."""

import json

import pytest
from support.helpers import cli

from rbass.errors import InputError
from rbass.metrics.aligned import read_aligned


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def keyed(column, *ids):
    return lines(*({column: each, "summary": f"s{n}"} for n, each in enumerate(ids)))


def aligned(folder, *files, documents=None):
    paths = [folder / f"{number}{suffix}" for number, (suffix, _) in enumerate(files)]
    for path, (_, text) in zip(paths, files, strict=True):
        path.write_text(text)
    if documents:
        (folder / "documents").write_text(documents)
    return read_aligned(paths[0], paths[1:], documents and folder / "documents")


OURS = lines({"file": "in/a.txt", "summary": "one"}, {"file": "in/b.txt", "summary": "two"})


def test_keys_are_not_words(tmp_path):
    aligned(tmp_path, (".jsonl", OURS), (".jsonl", OURS.replace("one", "x").replace("two", "y")))
    done = cli("score", "0.jsonl", "1.jsonl", "--no-bert", "--json", cwd=tmp_path)
    assert (json.loads(done.stdout)["rouge_1"], json.loads(done.stdout)["lines"]) == (0, 2)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            ".jsonl",
            lines({"file": "in/b.txt", "summary": "y"}, {"file": "in/a.txt", "summary": "x"}),
        ),
        (".txt", lines({"ID": "b", "Reference": "y"}, {"ID": "a", "Reference": "x"})),
        (".json", json.dumps([{"id": "b", "gold": "y"}, {"id": "a", "gold": "x"}], indent=2)),
        (".csv", 'My gold\n\nSummary;File;Text\n"y";refs\\b.txt;no\n;;\nx;refs\\a.txt;no\n'),
        (".tsv", "id\tprediction\treference\nb.txt\tno\ty\na.txt\tno\tx\n"),
        ("", "id,summary\nb,y\na,x\n"),
        (".csv", "summary\nx\ny\n"),
        (".txt", "x\ny\n"),
    ],
)
def test_references_are_joined_by_id_or_else_by_position(tmp_path, suffix, text):
    found = aligned(tmp_path, (".out", OURS), (suffix, text))
    assert found == (["one", "two"], [["x"], ["y"]], [])


def test_references_may_come_in_lists_columns_and_files_and_documents_by_id(tmp_path):
    found = aligned(
        tmp_path,
        (".jsonl", lines({"id": 1, "summary": ""}, {"id": 2, "summary": "two\nlines"})),
        (".jsonl", lines({"id": "2", "summaries": ["a", "b"]})),
        (".csv", 'id,ref 1,ref 2\n2,,c\n1,"d,\ne",f\n'),
        documents=lines({"id": 2, "transcript": "second"}, {"id": 1, "transcript": "first"}),
    )
    assert found == (["", "two lines"], [["d, e", "f"], ["a", "b", "c"]], ["first", "second"])


def test_paths_are_matched_below_their_common_folder(tmp_path):
    ours, theirs = keyed("file", "in/x/t.txt", "in/y/t.txt"), keyed("id", "y/t", "x/t")
    assert aligned(tmp_path, ("", ours), ("", theirs)).references == [["s1"], ["s0"]]


def test_a_sentence_with_a_columns_name_in_it_is_no_header(tmp_path):
    text = "text, sound and video\n[music] summary\n"
    assert aligned(tmp_path, (".txt", text), (".txt", text)).texts == text.splitlines()


@pytest.mark.parametrize(
    ("ours", "suffix", "theirs", "message"),
    [
        (keyed("id", "a", "b"), "", keyed("id", "a"), "1: no reference for 'b'"),
        (keyed("id", "a"), "", keyed("id", "a", "b"), "1:2: .*0 has no `id` for 'b'"),
        (keyed("id", "a.1"), "", keyed("id", "a"), "1:1: .*0 has no `id` for 'a'"),
        (keyed("id", "a", "a"), "", keyed("id", "a"), "0: 'a' repeats, on lines 1 and 2"),
        (keyed("id", "a"), ".csv", "id,summary\na,x\na,y", "'a' repeats, on lines 2 and 3"),
        (keyed("id", "a", None), "", keyed("id", "a"), "0:2: no `id`"),
        (keyed("file", "a.mp3", "a.srt"), "", keyed("id", "a"), "'a' may be 'a.srt' or 'a.mp3'"),
        (keyed("id", "a", "b"), "", "x\n", "1: has 1 lines, where .*0 has 2"),
        (keyed("id", "a"), "", "x\ny\n", "0: has 1 lines, where .*1 has 2"),
        ("a", ".csv", "id,notes\na,x", "no column for the reference"),
        ("a", ".csv", "summary,target\na,x", "`summary` and `target` may each hold"),
        ("a", ".csv", "id,summary\na,x, y", "1.csv:2: 3 cells under 2 headings"),
        (lines({"pred1": "a", "pred2": "b"}), "", "x", "`pred1` and `pred2` may each hold"),
        (lines({"summary": "a"}, {"text": "b"}), "", "x\ny", "0:2: no `summary`"),
        (lines({"summary": ["a", "b"]}), "", "x", "0:1: `summary` is a list"),
        (lines({"summary": 1}), "", "x", "0:1: `summary` is not text"),
        (OURS[:-5], "", "x\ny", "0:2: not JSON"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_paired_is_named(tmp_path, ours, suffix, theirs, message):
    with pytest.raises(InputError, match=message):
        aligned(tmp_path, ("", ours), (suffix, theirs))
