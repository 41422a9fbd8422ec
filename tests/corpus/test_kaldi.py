"""Kaldi's data directories, and How2's release."""

import pickle
import shutil

import numpy as np
import pytest
import soundfile
from support.corpora import archive, extracted, how2_release, matrix, noise, read, write

from rbass.corpus.check import check_corpus
from rbass.corpus.cutting import Piece, cut_blocks, cut_utterances
from rbass.corpus.read import read_corpus
from rbass.corpus.readers.kaldi_objects import read_matrix
from rbass.errors import InputError
from rbass.params import BlockParams
from rbass.storage import remote, s3
from rbass.workflow.object_store import _fetch, _is_text

TEXT = "a one\nb two\nc three\n"


def test_how2s_videos_go_to_the_summarizer_and_its_utterances_to_the_recogniser(tmp_path):
    how2_release(tmp_path / "download/how2_release")
    found = extracted(tmp_path / "download", tmp_path)
    assert [found[f"-v{seed}"][0].split for seed in range(3)] == ["train", "val", "test"]

    video, frames = found["-v2"]
    assert video.summaries == ["learn trick 2"]
    np.testing.assert_allclose(frames, matrix(2500, 2), atol=0.05)
    blocks = cut_blocks(video, len(frames), BlockParams())
    assert [block.text for block in blocks] == ["hello there", "", "good bye 2"]
    assert cut_utterances(video, len(frames), BlockParams()) == []
    # Had the pauses been cut from the video's matrix, its words would still spread over it.
    assert cut_blocks(video, 2000, BlockParams())[1].text == "good bye 2"

    spoken, frames = found["-v2 utterances"]
    np.testing.assert_allclose(frames, np.vstack([matrix(198, 2), matrix(298, 2)]), atol=0.05)
    pieces = cut_utterances(spoken, len(frames), BlockParams(seconds=2))
    assert pieces == [Piece("hello there", 0, 198), Piece("good bye 2", 198, 496)]
    assert spoken.summaries == []


def test_how2s_release_serves_a_text_recipe_without_its_features(tmp_path):
    shutil.rmtree(how2_release(tmp_path) / "audio")
    assert min(read(tmp_path)) == ("-v0", "train", "hello there good bye 0", ["learn trick 0"])
    with pytest.raises(InputError, match=r"holds no audio/fbank_pitch/cv05_sum\.scp"):
        read(tmp_path, needs_media=True)


def test_a_video_without_utterances_is_kept_with_a_warning(tmp_path, capsys):
    shutil.rmtree(how2_release(tmp_path / "how2") / "data/dev5_test_utt")
    video, frames = extracted(tmp_path / "how2", tmp_path)["-v2"]
    assert [block.text for block in cut_blocks(video, len(frames), BlockParams())] == [""] * 3
    assert "dev5_test_sum/text:1: no transcript" in capsys.readouterr().err


def test_a_pod_reads_a_release_through_links(tmp_path, s3_settings):
    release = how2_release(tmp_path / "how2")
    names = [str(path.relative_to(release)) for path in release.rglob("*") if path.is_file()]
    objects = {name: f"s3://rbass/how2/{number}" for number, name in enumerate(names)}
    for name, uri in objects.items():
        s3.upload(release / name, uri)
    local = extracted(release, tmp_path / "local")
    remote = extracted(_fetch(objects, tmp_path / "pod", _is_text), tmp_path / "remote")
    assert list(remote) == list(local)
    assert not list((tmp_path / "pod").rglob("*.ark"))
    for key, (recording, frames) in local.items():
        assert remote[key][0].transcript == recording.transcript
        np.testing.assert_array_equal(remote[key][1], frames)


def test_segments_of_audio_make_one_timed_recording(tmp_path):
    for name in ("train_clean_5", "train_dev", "eval92"):
        files = {
            "text": f"{name}-b SECOND\r\n\r\n{name}-a\tFIRST\r\n",
            "segments": f"\ufeff{name}-b {name} 1.0 2\n{name}-a {name} 0 0.5 A",
            "wav.scp": f"{name} wavs/my {name}.wav\n",
            "summary": f"{name} One.\n{name} Two.\n",
            "split2/1/wav.scp": "a part, which is not read",
        }
        write(tmp_path / "data" / name, files)
        noise(tmp_path / f"wavs/my {name}.wav", 2)
    test, train, val = read_corpus(tmp_path / "data", needs_media=True)
    assert [train.split, val.split, test.split] == ["train", "val", "test"]
    assert [(each.text, each.span) for each in val.transcript] == [
        ("first", (0, 0.5)),
        ("second", (1, 2)),
    ]
    assert val.summaries == ["One.", "Two."]
    assert val.files == [str(tmp_path / "wavs/my train_dev.wav")]


@pytest.mark.parametrize(
    "options", [{}, {"text": True}, *({"compression_method": each} for each in (2, 3, 5))], ids=str
)
def test_matrices_are_read_in_each_form_after_a_move_and_by_range(tmp_path, options):
    script = write(tmp_path / "all", {"text": TEXT}) / "feats.scp"
    archive(script, {key: matrix(30) for key in "abc"}, **options)
    a, b, c = script.read_text().splitlines()
    script.write_text(f"{a.replace(' ', ' /old/machine/')}\n{b}[5:9]\n{c}[:,0:42]\n")
    found = extracted(script.parent, tmp_path)
    for key, expected in {"a": matrix(30), "b": matrix(30)[5:10], "c": matrix(30)}.items():
        np.testing.assert_allclose(found[key][1], expected, atol=0.05)


def test_kaldis_own_compressed_matrices_are_read(shared):
    folder = shared / "formats/kaldi/mini_librispeech2"
    expected = dict(map(str.split, (folder / "utt2num_frames").read_text().splitlines()))
    shapes = {each.id: read_matrix(each.matrices[0]).shape for each in read_corpus(folder, True)}
    assert shapes == {key: (int(count), 13) for key, count in expected.items()}


def test_audio_with_summaries_needs_no_text(tmp_path):
    files = {"wav.scp": "r a.wav", "segments": "u r 0 1", "summary": "r Hi.", "a.wav": ""}
    (recording,) = read_corpus(write(tmp_path, files), needs_media=False)
    assert (recording.audio, recording.summaries) == (str(tmp_path / "a.wav"), ["Hi."])


def test_a_command_runs_only_when_allowed(tmp_path):
    lines = "".join(f"{key} touch ran | cat 'my clip.wav' |\n" for key in "abc")
    folder = write(tmp_path / "all", {"text": TEXT, "wav.scp": lines})
    noise(folder / "my clip.wav")
    assert next(read_corpus(folder, True)).media == str(folder / "my clip.wav")
    with pytest.raises(InputError, match=r"wav\.scp:1: a shell command.*corpus\.run_commands"):
        extracted(folder, tmp_path / "refused")
    assert not (folder / "ran").exists()
    found = extracted(folder, tmp_path / "allowed", run_commands=True)
    assert [len(frames) for _, frames in found.values()] == [98] * 3

    write(folder, {"wav.scp": lines.replace("cat", "no-such-program")})
    with pytest.raises(InputError, match=r"wav\.scp:1: the command failed .*not found"):
        extracted(folder, tmp_path / "failed", run_commands=True)


def test_a_command_in_a_pod_gets_its_files(tmp_path, s3_settings):
    lines = "".join(f"{key} tail -c +3 one.ark |\n" for key in "abc")
    folder = write(tmp_path / "all", {"text": TEXT, "feats.scp": lines})
    archive(tmp_path / "one.scp", {"a": matrix(30)})
    s3.upload(tmp_path / "one.ark", "s3://rbass/one")
    remote.link(folder / "one.ark", "s3://rbass/one")
    found = extracted(folder, tmp_path, run_commands=True)
    np.testing.assert_allclose(found["c"][1], matrix(30), atol=0.01)


def test_neither_a_manifest_nor_a_files_name_can_give_a_command(tmp_path):
    command = '{"file": "a", "command": {"line": "touch ran", "folder": ".", "reads": []}}'
    write(tmp_path, {"m.jsonl": f'{{"text": "a", "packed_audio": {command}}}'})
    assert next(read_corpus(tmp_path / "m.jsonl", False)).kaldi_objects == []
    lines = "".join(f"{key} x;touch ran|:0\n" for key in "abc")
    folder = write(tmp_path / "all", {"text": TEXT, "feats.scp": lines, "x;touch ran|": "no"})
    with pytest.raises(InputError, match="no whole Kaldi object"):
        extracted(folder, tmp_path, run_commands=True)
    assert not list(tmp_path.rglob("ran"))


def test_audio_in_an_archive_is_heard_as_in_a_file(tmp_path):
    noise(tmp_path / "all/a.wav")
    sound = soundfile.read(tmp_path / "all/a.wav", dtype="int16")[::-1]
    archive(script := write(tmp_path / "all", {"text": TEXT}) / "wav.scp", {"b": sound, "c": sound})
    script.write_text(script.read_text() + "a a.wav\n")
    found = extracted(script.parent, tmp_path)
    np.testing.assert_array_equal(found["c"][1], found["a"][1])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"text": TEXT + "a again\n"}, "text:4: the id 'a' is used twice"),
        ({"text": TEXT + "d four\n"}, r"text:4: 'd' is not in .*feats\.scp"),
        ({"segments": "a r 0 1\nb r 1 2\n"}, "text:3: 'c' is not in segments"),
        ({"segments": "a r 0 1\nb r 1,5 2\nc r 2 3"}, "segments:2: not `UTTERANCE"),
        ({"segments": "a r 0 -2\nb r 1 2\nc r 2 3"}, "segments:1: .*end after the start"),
        ({"text": ""}, "all: `text` is missing or empty"),
        ({"summary": "z what"}, "summary:1: 'z' is no recording"),
        ({"frame_shift": "10\n"}, "frame_shift: .*less than or equal to 0.1"),
        ({"feats.scp": "a gone.ark:2\n"}, r"feats\.scp:1: gone\.ark: no such file"),
        ({"feats.scp": ""}, r"no wav\.scp or feats\.scp"),
        ({"feats.ark": b"a \0BCM \0\0"}, r"feats\.ark:2: no whole Kaldi object"),
        ({"feats.ark": b"a PKL" + pickle.dumps(matrix(30))}, "no whole Kaldi object"),
        ({"feats.ark": b"a [ 1 2 3 ]\n"}, "not a Kaldi matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_by_file_and_line(tmp_path, files, message):
    archive(tmp_path / "all/feats.scp", {key: matrix(30) for key in "abc"})
    write(tmp_path / "all", {"text": TEXT} | files)
    if "feats.ark" in files:
        write(tmp_path / "all", {"feats.scp": "".join(f"{key} feats.ark:2\n" for key in "abc")})
    with pytest.raises(InputError, match=message):
        extracted(tmp_path / "all", tmp_path)


def test_a_folder_whose_name_tells_no_split_is_not_mixed_into_the_others(tmp_path):
    write(
        tmp_path,
        {f"{name}/{file}": "a b" for name in ("train", "x") for file in ("text", "utt2spk")},
    )
    with pytest.raises(InputError, match="x: its name tells no split"):
        read(tmp_path)


def test_a_segment_that_ends_at_minus_one_lasts_to_the_end(tmp_path):
    segments = "".join(f"{key} {key} 0.5 -1\n" for key in "abc")
    sounds = "".join(f"{key} a.wav\n" for key in "abc")
    folder = write(tmp_path / "all", {"text": TEXT, "segments": segments, "wav.scp": sounds})
    noise(folder / "a.wav", 3)
    assert extracted(folder, tmp_path)["b"][0].transcript[0].span == (0.5, 3)

    # A text recipe reads no audio, and must not put all the words in one block.
    write(folder, {"text": TEXT.replace("one", "word " * 56)})
    pieces = cut_blocks(next(read_corpus(folder, False)), None, BlockParams())
    assert [len(piece.text.split()) for piece in pieces] == [26, 30]


def test_segments_past_the_audio_are_named(tmp_path):
    segments = "a a 0 3.4\nb b 0 5\nc c 1 90\n"
    sounds = "".join(f"{key} a.wav\n" for key in "abc")
    noise(write(tmp_path, {"text": TEXT, "segments": segments, "wav.scp": sounds}) / "a.wav", 3)
    found = check_corpus(tmp_path, media=True, run_commands=False)
    assert found["problems"] == [
        f"{tmp_path}/text:3: {tmp_path}/a.wav: 3.0 s long, but its transcript has a segment from "
        "1 to 90; times are in seconds"
    ]
    assert f"{tmp_path}/text:2: 3.0 s long, so the segment that ends at 5" in found["warnings"][0]


def test_how2s_utterances_are_joined_by_id_without_segments(tmp_path):
    for path in list(how2_release(tmp_path / "how2").rglob("segments")):
        path.unlink()
    expected = ("-v0", "train", "hello there good bye 0", ["learn trick 0"])
    assert min(read(tmp_path / "how2")) == expected
    with pytest.raises(InputError, match=r"features cannot be aligned.*one of 3 problems"):
        extracted(tmp_path / "how2", tmp_path)
    assert extracted(tmp_path / "how2", tmp_path, align=False)["-v0"][0].text == expected[2]


def test_the_stated_frame_shift_is_used(tmp_path):
    folder = tmp_path / "all"
    archive(folder / "feats.scp", {key + n: matrix(500) for key in "abc" for n in "12"})
    text = "".join(f"{key}1 one two\n{key}2 three four\n" for key in "abc")
    segments = "".join(f"{key}1 {key} 0 4\n{key}2 {key} 5 9\n" for key in "abc")
    write(folder, {"text": text, "segments": segments})
    with pytest.raises(InputError, match=r"last 10.0 s at 0.01 s a frame, and its segments 8.0 s"):
        extracted(folder, tmp_path)
    recording, frames = extracted(write(folder, {"frame_shift": "0.008\n"}), tmp_path)["a"]
    expected = [Piece("one two", 0, 500), Piece("three four", 500, 1000)]
    assert cut_blocks(recording, len(frames), BlockParams(seconds=4)) == expected
    assert cut_utterances(recording, len(frames), BlockParams(seconds=4)) == expected


def test_how2s_frame_shift_is_used(tmp_path):
    release = how2_release(tmp_path / "how2")
    write(
        release / "data", {f"{each.name}/frame_shift": "0.0095" for each in release.glob("data/*")}
    )
    video, frames = extracted(release, tmp_path)["-v0"]
    assert [piece.start for piece in cut_blocks(video, len(frames), BlockParams())] == [
        0,
        1053,
        2106,
    ]
