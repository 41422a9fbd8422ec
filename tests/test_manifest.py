import gzip
import json
from collections import Counter

import pytest
from corpora import read
from helpers import make_job, write_manifest

from rbass.data.manifest import read_corpus
from rbass.data.stored import read_recordings
from rbass.errors import InputError
from rbass.params import CorpusParams
from rbass.stages import corpus

RECORDS = [
    {"id": "1", "split": "train", "transcript": "kör és kár", "summary": "egy"},
    {"id": "2", "split": "val", "transcript": "two\u2028words", "summary": "kettő"},
]
CLEAN = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\n" + CLEAN.replace("\n", "\n  \n"),
        CLEAN.replace('"summary"', '"Summary "').replace('"val"', '"Dev"'),
        CLEAN.replace('"1"', "1").replace('"transcript"', '"text"'),
        CLEAN.replace('"kör és kár"', '["kör és", "kár"], "audio": null, "speaker": 3'),
        CLEAN.replace('"summary": "egy"', '"summaries": ["egy", " "]'),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "m.jsonl").write_bytes(text.encode())
    (tmp_path / "m.JSONL.GZ").write_bytes(gzip.compress(text.encode()))
    expected = [("1", "train", "kör és kár", ["egy"]), ("2", "val", "two words", ["kettő"])]
    assert read(tmp_path / "m.jsonl") == read(tmp_path / "m.JSONL.GZ") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"My corpus\n" + CLEAN.encode(), "m.jsonl:1: not a JSON object"),
        (json.dumps(RECORDS, indent=1).encode(), "m.jsonl:1: not a JSON object on one line"),
        (json.dumps(RECORDS).encode(), "m.jsonl:1: not a JSON object"),
        (bytes(range(256)), "m.jsonl: not text"),
        ((CLEAN + CLEAN).encode(), "m.jsonl:3: the id '1' is used twice"),
        (b'{"summary": "a"}', "m.jsonl:1: no transcript"),
        (b'{"text": "a", "split": "eval"}', "split: 'eval' is not"),
        (b'{"text": "a", "summary": {"a": 1}}', "summaries.0"),
        (b'{"text": [{"text": "a", "start": 2, "end": 1}]}', "end is before start"),
        (b'{"text": [{"text": "a", "start": 2}]}', "both start and end"),
        (b'{"text": [{"text": "a", "start": NaN, "end": 1}]}', "finite"),
        (b'{"text": [{"text": "a", "start": 0, "end": 1}, "b"]}', "every segment"),
        (b"[" * 100_000, "m.jsonl:1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_manifest_gets_one_line_with_the_place_and_cause(tmp_path, content, message):
    (tmp_path / "m.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path / "m.jsonl")
    assert "\n" not in str(caught.value)


def test_a_truncated_archive_is_named(tmp_path):
    (tmp_path / "m.jsonl.gz").write_bytes(gzip.compress(CLEAN.encode())[:-12])
    with pytest.raises(InputError, match=r"m\.jsonl\.gz"):
        read(tmp_path)


def test_media_is_found_from_the_manifest_and_must_exist(tmp_path):
    manifest = write_manifest(tmp_path / "m.jsonl", [{"audio": "clips/a.wav", "text": "a"}])
    with pytest.raises(InputError, match=r"m\.jsonl:1: .*clips/a\.wav: no such file"):
        read(manifest, needs_media=True)
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips/a.wav").touch()
    (recording,) = read_corpus(manifest, needs_media=True)
    assert (recording.id, recording.audio) == ("clips/a.wav", str(tmp_path / "clips/a.wav"))


def test_splits_come_from_the_record_then_the_file_name_then_the_id(tmp_path):
    write_manifest(tmp_path / "my_dev-01.jsonl", [{"text": "a"}, {"text": "b", "split": "test"}])
    write_manifest(tmp_path / "latest.jsonl", [{"id": n, "text": "a"} for n in range(1000)])
    splits = [split for _, split, *_ in read(tmp_path)]
    assert splits[1000:] == ["val", "test"]
    assert Counter(splits) == pytest.approx({"train": 800, "val": 100, "test": 100}, abs=30)


def test_a_limit_takes_evenly_spaced_recordings(tmp_path):
    records = [{"id": n, "text": "a", "split": "test"} for n in range(10, 20)]
    path = write_manifest(tmp_path / "m.jsonl", RECORDS + records)
    job = make_job(tmp_path)
    corpus.run(job, CorpusParams(path=str(path), test=5), needs_media=False)
    assert [each.id for each in read_recordings(job.out, "test")] == ["10", "12", "14", "16", "18"]


def test_an_empty_split_is_refused(tmp_path):
    path = write_manifest(tmp_path / "m.jsonl", RECORDS)
    with pytest.raises(InputError, match="no recordings for test"):
        corpus.run(make_job(tmp_path), CorpusParams(path=str(path)), needs_media=False)


def test_how2_is_read_as_it_is(shared):
    counts = Counter(each.split for each in read_corpus(shared / "how2", needs_media=False))
    assert counts == {"train": 68_190, "val": 2520, "test": 2094}
