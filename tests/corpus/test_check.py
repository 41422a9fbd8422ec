"""`rbass check`."""

import csv
import json

import pytest
from support.corpora import archive, how2_release, matrix, noise, read, write
from support.helpers import cli, write_manifest

from rbass.corpus.check import check_corpus
from rbass.corpus.records import SPLITS


def test_every_problem_is_listed_at_once_with_sizes_and_recurrences(tmp_path):
    noise(tmp_path / "a.wav", 3)
    noise(tmp_path / "copy.aiff", 3)
    noise(tmp_path / "b.wav", 2, seed=1)
    records = [
        {"split": "train", "audio": "a.wav", "text": "one two", "summary": "The same."},
        {"split": "val", "audio": "b.wav", "text": "three", "summary": "the SAME"},
        {"split": "test", "audio": "copy.aiff", "text": "four", "summary": "Another"},
        {"split": "train", "audio": "m.jsonl", "text": "five", "summary": "No audio"},
        {"split": "train", "audio": "a.wav", "text": "six"},
        {"split": "later", "text": "seven"},
        {"audio": "gone.wav", "text": "eight"},
        [],
    ]
    write_manifest(tmp_path / "m.jsonl", records)
    done = cli("check", "m.jsonl", "--json", cwd=tmp_path, check=False)
    assert (done.returncode, done.stderr) == (1, "rbass: m.jsonl: 5 problems\n")
    found = json.loads(done.stdout)
    causes = ("cannot be read as audio", "used twice", "'later'", "no such file", "not a JSON")
    for line, (problem, cause) in enumerate(zip(found["problems"], causes, strict=True), 4):
        assert problem.startswith(f"m.jsonl:{line}: ")
        assert cause in problem
    assert [each["hours"] for each in found["splits"]] == [0.0008, 0.0006, 0.0008]
    assert found["splits"][0]["transcript_words"] == {"min": 1, "median": 1.5, "max": 2}
    assert {(each["kind"], each["place"], each["also_at"]) for each in found["recurring"]} == {
        ("summary", "m.jsonl:2", "m.jsonl:1"),
        ("audio", "m.jsonl:3", "m.jsonl:1"),
    }


def test_a_file_that_cannot_be_read_does_not_hide_the_next(tmp_path):
    files = {"a.jsonl": b"\xff\0\1\2", "b.jsonl": "[\n{\n}\n]", "c.jsonl": "", "d.jsonl": "{}"}
    found = check_corpus(write(tmp_path, files), media=True, run_commands=False)
    causes = ("a.jsonl: not text", "b.jsonl:1: not a JSON object", "d.jsonl:1: no transcript")
    assert all(cause in each for cause, each in zip(causes, found["problems"], strict=True))
    assert f"{tmp_path}/c.jsonl: gave no recordings" in found["warnings"]


def test_a_sound_corpus_passes(tmp_path):
    lines = cli("check", how2_release(tmp_path)).stdout.splitlines()
    assert " ".join(lines[1].split()) == "train 1 0.01 25 / 25 / 25 5 / 5 / 5 3 / 3 / 3"
    assert lines[-1] == "No problems."


def test_a_kaldi_folders_faults_are_all_found(tmp_path):
    archive(tmp_path / "feats.scp", {"a": matrix(30), "b": matrix(30, columns=40)})
    more = "c feats.ark:7\nd cat x |\ne cat y |\n"
    texts = "".join(f"{key} word {key}\n" for key in "abcdefa")
    write(tmp_path, {"feats.scp": (tmp_path / "feats.scp").read_text() + more, "text": texts})
    problems = check_corpus(tmp_path, media=True, run_commands=False)["problems"]
    places = [each.removeprefix(f"{tmp_path}/").partition(": ")[0] for each in problems]
    assert places == ["feats.scp:4", "text:2", "text:3", "text:6", "text:7"]
    assert len(check_corpus(tmp_path, media=False, run_commands=False)["problems"]) == 1


@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("a.csv", ",", "cp1252"), ("a.txt", "\t", "utf-16")]
)
def test_excels_files_give_the_result_of_the_utf8_one(tmp_path, name, separator, encoding):
    rows = [("split", "transcript", "summary")]
    rows += [
        (split, f"The café pays £{n}, José said.", "It’s\nsettled.")
        for n, split in enumerate(SPLITS)
    ]
    for path, codec in ((tmp_path / name, encoding), (tmp_path / f"clean-{name}", "utf-8")):
        with path.open("w", encoding=codec, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    assert read(tmp_path / name)[0][1:] == (
        "train",
        "The café pays £0, José said.",
        ["It’s settled."],
    )
    saved, clean = (check_corpus(tmp_path / each, True, False) for each in (name, f"clean-{name}"))
    assert (saved["splits"], saved["problems"]) == (clean["splits"], [])
