"""Where results go, what they may replace, and when a file counts as done."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from support.recordings import silence, wav

from rbass.api import Summarizer
from rbass.cli import main
from rbass.cli.origins import Origins
from rbass.storage.atomic import replacing
from rbass.storage.receipts import ResultFile

CATS, DOGS = "Cats sleep all day.\n", "Dogs bark at night.\n"
BOTH = "Cats sleep all day. Dogs bark at night.\n"
RESULT = Path("in/t.txt.summary.txt")


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def rbass(tmp_path, monkeypatch, capfd):
    """The command in this process, in a folder that holds in/t.txt."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rbass.runtime.engines.take_over_allocator", lambda: None)
    monkeypatch.setattr("rbass.cli.recordings.unwind_on_signals", lambda: None)
    write("in/t.txt", CATS)

    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["rbass", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        (out, err), code = capfd.readouterr(), stop.value.code
        return Done(1, out, f"{err}{code}\n") if isinstance(code, str) else Done(code, out, err)

    return command


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def shell(line):
    done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, timeout=300)
    return Done(done.returncode, done.stdout, done.stderr)


def tree():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(done, message):
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("transcribe -o a.wav b.wav", "a.wav: is a recording's name"),
        ("transcribe -o a.wav b.wav in", "a.wav: is a recording's name"),
        ("transcribe -o take2 b.wav", "take2: holds a recording"),
        ("summarize in/t.txt -o to-a.txt", "to-a.txt: holds a recording"),
        ("summarize in/t.txt -o hard.txt", "hard.txt: is an input"),
        ("summarize in/t.txt -o soft.txt", "soft.txt: is an input"),
        ("summarize soft.txt -o in/t.txt --force", "in/t.txt: is an input"),
        ("summarize in/t.txt -o locked.txt", "locked.txt: is read-only"),
        ("summarize in/t.txt -o locked.txt/a.txt", "locked.txt is not a folder"),
        ("summarize in/t.txt hard.txt -o locked.txt", "locked.txt is not a folder"),
        ("summarize in/t.txt --abstractive --llm m -o m/punctuator.json", "is an input"),
    ],
)
def test_a_result_replaces_no_recording_or_input(rbass, arguments, message):
    for name in ("a.wav", "b.wav"):
        wav(Path(name), silence(1))
    shutil.copy("a.wav", "take2")
    Path("to-a.txt").symlink_to("a.wav")
    Path("soft.txt").symlink_to("in/t.txt")
    Path("hard.txt").hardlink_to("in/t.txt")
    write("locked.txt", "mine").chmod(0o444)
    write("m/punctuator.json", "{}")
    before = tree()
    assert_refused(rbass(*arguments.split()), message)
    assert tree() == before


@pytest.mark.usefixtures("rbass")
def test_a_result_does_not_replace_what_stdin_reads():
    assert_refused(shell("rbass summarize -o in/t.txt < in/t.txt"), "in/t.txt: is an input")
    assert Path("in/t.txt").read_text() == CATS


@pytest.mark.usefixtures("rbass")
def test_a_descriptor_is_written_where_it_stands():
    write("log", "before\n")
    assert shell("rbass summarize in/t.txt -o /dev/stdout >> log").status == 0
    assert Path("log").read_text() == f"before\n{CATS}"
    with open("other", "wb", buffering=0) as file:
        file.write(b"before\n")
        arguments = ["rbass", "summarize", "in/t.txt", "-o", f"/dev/fd/{file.fileno()}"]
        subprocess.run(arguments, pass_fds=[file.fileno()], check=True)
        file.write(b"after\n")
    assert Path("other").read_text() == f"before\n{CATS}after\n"


def test_a_folder_into_stdout_saves_nothing(rbass):
    assert rbass("summarize", "in", "-o", "-")[:2] == (0, CATS)
    assert list(tree()) == [Path("in/t.txt")]


def test_a_named_file_keeps_its_mode_and_its_link(rbass):
    write("private.txt", "old").chmod(0o600)
    Path("link.txt").symlink_to("private.txt")
    assert rbass("summarize", "in/t.txt", "-o", "link.txt").status == 0
    assert Path("link.txt").is_symlink()
    assert Path("private.txt").read_text() == CATS
    assert stat.S_IMODE(Path("private.txt").stat().st_mode) == 0o600


def test_a_trailing_slash_names_a_folder(rbass):
    assert rbass("summarize", "in/t.txt", "-o", "notes/").status == 0
    assert Path("notes/t.txt.summary.txt").read_text() == CATS


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    def fail():
        with replacing(write(tmp_path / "a", "old")) as partial:
            partial.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


def test_another_folders_file_of_the_same_name_is_not_done(rbass):
    write("other/t.txt", DOGS)
    for folder, text in (("in", CATS), ("other", DOGS)):
        assert rbass("summarize", folder, "-o", "out").status == 0
        assert Path("out/t.txt.summary.txt").read_text() == text


def test_done_goes_by_content_and_not_by_time(rbass):
    rbass("summarize", "in")
    os.utime(write("in/t.txt", DOGS), (0, 0))
    assert rbass("summarize", "in").out == RESULT.read_text() == DOGS
    shutil.copytree("in", "copy", copy_function=shutil.copy)
    assert "done already" in rbass("summarize", "copy").err
    assert "done already" not in rbass("summarize", "copy", "--force").err


@pytest.mark.parametrize("out", ["in", RESULT])
def test_a_single_run_is_done_only_for_its_own_options(rbass, out):
    write("in/t.txt", BOTH)
    rbass("summarize", "in")
    rbass("summarize", "in/t.txt", "-o", out, "--sentences", 1)
    assert RESULT.read_text() in (CATS, DOGS)
    assert "done already" in rbass("summarize", "in", "--sentences", 1).err
    assert rbass("summarize", "in").out == RESULT.read_text() == CATS + DOGS


@pytest.mark.parametrize(("option", "file"), [("model", "bundle/w"), ("punctuator", "encoder/w")])
def test_a_models_content_counts_and_its_place_does_not(tmp_path, option, file):
    def origin(folder, weights):
        write(tmp_path / folder / file, weights)
        source = write(tmp_path / "t.txt", CATS)
        return Origins({option: str(tmp_path / folder)}, False).of(source, tmp_path / "s.txt")

    assert origin("a", "one") == origin("b", "one") != origin("a", "two")


def test_a_run_that_was_cut_short_is_neither_done_nor_edited(rbass):
    ResultFile(RESULT, set(), RESULT.parent, force=False).write(b"An update of a stream.")
    assert rbass("summarize", "in").out == RESULT.read_text() == CATS


def test_an_edited_result_is_left_alone_and_named(rbass):
    rbass("summarize", "in")
    write(RESULT, "Mine.")
    for text, status in ((CATS, 0), (DOGS, 1)):
        write("in/t.txt", text)
        done = rbass("summarize", "in")
        assert (done.status, done.out, RESULT.read_text()) == (status, "", "Mine.")
        assert f"{RESULT}: has been edited; left alone" in done.err
    assert rbass("summarize", "in", "--force").out == RESULT.read_text() == DOGS


def test_a_result_that_is_edited_during_the_work_is_left_alone(rbass, monkeypatch):
    summarize = Summarizer.summarize
    monkeypatch.setattr(
        Summarizer, "summarize", lambda *a: write(RESULT, "Mine.") and summarize(*a)
    )
    assert (rbass("summarize", "in").status, RESULT.read_text()) == (1, "Mine.")


@pytest.mark.parametrize("receipt", [None, "0" * 64, "unfinished"], ids=["none", "old", "cut"])
def test_a_result_without_a_receipt_for_its_content_is_left_alone(rbass, receipt):
    write(RESULT, "Mine.")
    write("in/u.txt", DOGS)
    if receipt:
        write("in/.rbass-options/t.txt.summary.txt.sha256", receipt)
    done = rbass("summarize", "in")
    assert (done.status, done.out, RESULT.read_text()) == (1, f"==> in/u.txt <==\n{DOGS}", "Mine.")
    assert f"{RESULT}: may have been written by hand" in done.err
    assert (rbass("summarize", "in", "--force").status, RESULT.read_text()) == (0, CATS)


@pytest.mark.parametrize("exists", [False, True])
def test_a_link_in_a_results_place_is_never_followed(rbass, exists):
    if exists:
        write("outside.txt", "Mine.")
    RESULT.symlink_to("../outside.txt")
    done = rbass("summarize", "in")
    assert (done.status, RESULT.is_symlink()) == (1, True)
    assert f"{RESULT}: is a link; left alone" in done.err
    assert rbass("summarize", "in", "--force").status == 0
    assert (RESULT.is_symlink(), RESULT.read_text()) == (False, CATS)
    assert tree().get(Path("outside.txt")) == (b"Mine." if exists else None)


@pytest.mark.parametrize("link", ["out/sub", "out/sub/.rbass-options"])
def test_a_link_on_the_way_to_a_result_is_never_followed(rbass, link):
    write("in/sub/t.txt", DOGS)
    Path("outside").mkdir()
    Path(link).parent.mkdir(parents=True)
    Path(link).symlink_to(Path("outside").resolve())
    assert f"{link} is a link" in rbass("summarize", "in", "-o", "out", "--force").err
    assert os.listdir("outside") == []


def test_force_does_not_replace_an_input(rbass):
    RESULT.hardlink_to("in/t.txt")
    assert f"{RESULT}: is an input" in rbass("summarize", "in", "--force").err
    assert RESULT.samefile("in/t.txt")


def test_a_second_run_prints_every_result(rbass):
    write("in/u.txt", DOGS)
    first, second = (rbass("summarize", "in", "--json") for _ in range(2))
    assert (second.out, second.err.count("done already")) == (first.out, 2)
    third = rbass("summarize", Path("in").resolve(), "--json")
    assert [
        (each["file"], each["summary"]) for each in map(json.loads, third.out.splitlines())
    ] == [
        (os.path.abspath("in/t.txt"), CATS.strip()),
        (os.path.abspath("in/u.txt"), DOGS.strip()),
    ]


def test_a_folder_run_names_what_it_leaves_out(rbass):
    for name in ("slides.pdf", ".hidden.txt", "talk.summary.txt", *(f"{n}.jpg" for n in range(50))):
        write(f"in/{name}", DOGS)
    write("in/package.json", '{"name": "a"}')
    os.mkfifo("in/x.txt")
    Path("in/up").symlink_to("..")
    done = rbass("summarize", "in", "-o", "out")
    assert done.status == 0
    assert [path.name for path in Path("out").glob("*.txt")] == [RESULT.name]
    pictures = ", ".join(f"in/{name}.jpg" for name in (0, 1, *range(10, 17)))
    assert {line for line in done.err.splitlines() if "left out" in line} == {
        "rbass: left out (hidden): in/.hidden.txt",
        "rbass: left out (not a file): in/x.txt",
        "rbass: left out (a link to a folder): in/up",
        "rbass: left out (a summary already): in/talk.summary.txt",
        "rbass: left out (not a transcript): in/package.json",
        f"rbass: left out (another kind of file): in/slides.pdf, {pictures} and 41 more (41 .jpg)",
    }


def test_what_cannot_be_read_is_named_and_fails_the_run(rbass, monkeypatch):
    write("in/locked/u.txt", DOGS)
    Path("in/gone.txt").symlink_to("nowhere")
    scandir = os.scandir

    def as_a_user(path):
        """Root reads a folder whatever its mode."""
        if str(path) == "in/locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr("os.scandir", as_a_user)
    done = rbass("summarize", "in")
    assert (done.status, RESULT.read_text()) == (1, CATS)
    assert "(cannot be read: Permission denied): in/locked\n" in done.err
    assert "in/gone.txt: no such file\n" in done.err


def test_results_are_not_taken_for_inputs(rbass):
    wav(Path("in/a.wav"), silence(1))
    for form in ("json", "text"):
        assert rbass("transcribe", "in", "--format", form).status == 0
    assert rbass("transcribe", "in", "-o", "in/out").status == 0
    for form in ("json", "markdown", "html", "text"):
        done = rbass("summarize", "in", "--format", form)
        assert done.status == 0
        steps = [line for line in done.err.splitlines() if "No speech" not in line]
        assert steps == ["[1/2] in/a.wav", "[2/2] in/t.txt"]


def test_a_folder_of_transcripts_without_their_recordings_is_read(rbass):
    write("texts/a.wav.transcript.txt", DOGS)
    assert rbass("summarize", "texts").out == DOGS


@pytest.mark.usefixtures("rbass")
def test_the_file_that_stdout_goes_to_is_no_input():
    assert shell("rbass summarize in --json > in/all.json 2> in/log.txt").status == 0
    assert json.loads(Path("in/all.json").read_text())["file"] == "in/t.txt"


def test_options_for_recordings_are_refused_only_if_there_is_none(rbass):
    assert "--draft is for recordings" in rbass("summarize", "in", "--draft", "x").err
    wav(Path("in/a.wav"), silence(1))
    done = rbass("summarize", "in", "--track", 2)
    assert "in/a.wav: no audio track 2" in done.err
    assert RESULT.read_text() == CATS


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_no_escape_code_in_a_name_reaches_the_terminal(rbass, form):
    code = "\x1b]0;title\x07\x9b2J"
    for name, text in {"a.txt": DOGS, "b.mp3": "none", "c.pdf": ""}.items():
        write(f"in/{code}{name}", text)
    done, absent = rbass("summarize", "in", "--format", form), rbass("summarize", code)
    assert not {"\x1b", "\x07", "\x9b"} & set(done.out + done.err + absent.err)
    assert r"in/\x1b]0;title\x07\x9b2Jc.pdf" in done.err
    if form == "json":
        assert json.loads(done.out.split("\n")[0])["file"] == f"in/{code}a.txt"


@pytest.mark.usefixtures("rbass")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rbass summarize <&-", "stdin: is closed"),
        ("rbass summarize in/t.txt >&-", "stdout: is closed"),
        ("rbass score in/t.txt in/t.txt >&-", "stdout: is closed"),
        ("rbass summarize in/t.txt > /dev/full", "stdout: No space left"),
    ],
)
def test_a_stream_that_is_closed_or_full_gets_one_line(line, message):
    assert_refused(shell(line), message)


@pytest.mark.usefixtures("rbass")
def test_a_closed_stderr_puts_no_progress_among_the_results():
    assert shell("rbass summarize in 2>&- <&-")[:2] == (0, CATS)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_removes_the_copy_of_stdin(tmp_path, stop):
    command = ["env", "--default-signal", sys.executable, "-m", "rbass", "summarize"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=env) as child:
        child.stdin.write(CATS.encode() * 500)
        child.stdin.flush()
        while not list(tmp_path.glob("*/input")) and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(stop)
        assert (child.wait(), child.stderr.read()) == (128 + stop, b"")
    assert list(tmp_path.iterdir()) == []


def test_a_signal_ends_a_call_that_does_not_return(tmp_path):
    code = f"""
import hashlib, os, signal, tempfile, threading
from rbass.cli.process import unwind_on_signals
unwind_on_signals()
with tempfile.TemporaryDirectory(dir={str(tmp_path)!r}):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGTERM]).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 143
    assert list(tmp_path.iterdir()) == []
