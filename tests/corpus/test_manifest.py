import gzip
import json
from collections import Counter

import numpy as np
import pytest
import soundfile
from support.corpora import extracted, matrix, noise, read
from support.helpers import make_job, write_manifest

from rbass.corpus.check import check_corpus
from rbass.corpus.cutting import Piece, cut_blocks
from rbass.corpus.read import read_corpus
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer.stages import corpus
from rbass.experiments.summarizer.stored import read_recordings
from rbass.params import BlockParams, CorpusParams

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


def test_a_nemo_line_is_that_stretch_of_its_file(tmp_path):
    noise(tmp_path / "nemo/a.wav", 25)
    spans = {"train": (12.5, 9), "val": (None, 2), "test": (20, None)}
    for split, (offset, duration) in spans.items():
        line = {"audio_filepath": "a.wav", "offset": offset, "duration": duration, "text": split}
        write_manifest(tmp_path / f"nemo/{split}_manifest.json", [line])
    found = extracted(tmp_path / "nemo", tmp_path)
    whole = soundfile.read(tmp_path / "nemo/a.wav")[0]
    for key, start, end in (("a.wav@12.5", 12.5, 21.5), ("a.wav", 0, 2), ("a.wav@20.0", 20, 25)):
        recording, frames = found[key]
        stored = soundfile.read(tmp_path / "corpus/out" / recording.audio)[0]
        np.testing.assert_array_equal(stored, whole[int(start * 16_000) : int(end * 16_000)])
        assert len(frames) == 100 * (end - start) - 2


def test_only_a_stretch_is_copied_and_it_must_lie_in_its_file(tmp_path):
    noise(tmp_path / "a.wav", 3)
    lines = [
        {"split": "train", "id": 1, "text": "a", "audio_filepath": "a.wav", "duration": 2.97},
        {"split": "val", "id": 2, "text": "a", "audio": "a.wav", "duration": "0:03"},
        {"split": "test", "id": 3, "text": "a", "audio": "a.wav", "offset": 0, "duration": 3},
    ]
    found = extracted(write_manifest(tmp_path / "m.jsonl", lines), tmp_path)
    assert [each.audio for each, _ in found.values()] == [str(tmp_path / "a.wav")] * 3
    (tmp_path / "m.csv").write_text("audio_filepath,offset,duration,text\na.wav,2,9,a\n")
    problems = check_corpus(tmp_path / "m.csv", media=True, run_commands=False)["problems"]
    assert "3.0 s long, so it has no stretch from 2 to 11" in problems[-1]


def test_a_manifest_may_state_its_features_frame_shift(tmp_path):
    np.save(tmp_path / "a.npy", matrix(2500))
    words = [{"text": "early", "start": 8, "end": 9}, {"text": "late", "start": 11, "end": 12}]
    line = {"features": "a.npy", "frame_shift": 0.008, "text": words, "summary": "s"}
    lines = [line | {"id": split, "split": split} for split in SPLITS]
    recording, frames = extracted(write_manifest(tmp_path / "m.jsonl", lines), tmp_path)["val"]
    blocks = cut_blocks(recording, len(frames), BlockParams())
    assert blocks == [Piece("early", 0, 1250), Piece("late", 1250, 2500)]
    lines[2]["frame_shift"] = None
    with pytest.raises(InputError, match="3: 100 frames a second, where the first has 125"):
        extracted(write_manifest(tmp_path / "m.jsonl", lines), tmp_path)


def test_the_stage_says_every_fault_in_one_run(tmp_path, capsys):
    noise(tmp_path / "a.wav", 2)
    np.save(tmp_path / "a.npy", matrix(2500))
    lines = [
        {"audio": "m.jsonl"},
        {"audio": "gone.wav"},
        {"audio": "a.wav", "text": [{"text": "a", "start": 50, "end": 51}]},
        {"features": "a.npy"},
    ]
    path = write_manifest(tmp_path / "m.jsonl", [{"text": "a", "summary": "s"} | n for n in lines])
    with pytest.raises(InputError, match="one of 4 problems"):
        corpus.run(make_job(tmp_path), CorpusParams(path=str(path)), needs_media=True)
    causes = ("cannot be read as audio", "no such file", "from 50 to 51", "cannot be aligned")
    said = capsys.readouterr().err.splitlines()[-4:]
    for number, (line, cause) in enumerate(zip(said, causes, strict=True), 1):
        assert line.startswith(f"{path}:{number}: ")
        assert cause in line
