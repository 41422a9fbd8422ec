"""`rbass summarize` and `rbass transcribe`, as a shell runs them."""

import json
import os
import subprocess
import sys
from dataclasses import fields

import pytest
from support.helpers import cli, run, shown
from support.recordings import TALK, TINY, silence, speech, wav

import rbass
from rbass.api import Arguments
from rbass.options import Options
from rbass.summary.result import Chapter, Sentence, Summary
from rbass.text.readers import parse_transcript
from rbass.text.transcript import Transcript, Word

TEXT = " ".join(TALK)
MARKUP = "<script>document.title='run'</script> *a* [b](c)"


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return wav(tmp_path_factory.mktemp("talk") / "a #1?.wav", silence(2), speech(0, 3))


def piped(content, *arguments):
    done = subprocess.run(["rbass", *arguments], input=content, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_help_imports_no_heavy_library():
    code = "import sys, rbass.cli; print(*sys.modules)"
    assert not {"numpy", "torch", "av", "pydantic"} & set(
        run(sys.executable, "-c", code).stdout.split()
    )


def test_python_takes_every_option():
    assert set(Arguments.__annotations__) == {field.name for field in fields(Options)}


@pytest.mark.model
def test_json_from_a_pipe_has_the_fields_of_the_python_result(talk):
    result = json.loads(piped(talk.read_bytes(), "summarize", "-", "--json", "--recogniser", TINY))
    assert result == {"file": "-", **rbass.summarize(talk, recogniser=TINY).to_dict()}
    assert set(result["sentences"][0]) == {"text", "start", "end", "speaker"}
    assert set(result["blocks"][0]) == {"start", "end", "kept", "relevance"}
    assert result["blocks"][-1]["end"] == result["duration"]


@pytest.mark.model
def test_a_stream_prints_updates_and_then_the_final_summary(talk):
    lines = piped(talk.read_bytes(), "summarize", "--stream", "--json", "--recogniser", TINY)
    *updates, last = map(json.loads, lines.splitlines())
    assert {update["final"] for update in updates} == {False}
    assert (last["final"], len(last["sentences"])) == (True, 3)


def test_text_from_a_pipe_is_summarized_at_the_length_asked_for():
    assert piped(TEXT.encode(), "summarize", "--sentences", "1") == TALK[0] + "\n"


def test_a_folder_run_goes_on_past_a_bad_file_and_skips_what_is_done(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name, text in {"a.mp3": "no audio", "b.txt": TEXT, "sub/b.TXT": "Hello."}.items():
        (tmp_path / "in" / name).write_text(text)
    done = cli("summarize", "in", "--json", cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert "rbass: in/a.mp3: cannot be read as audio" in done.stderr
    assert [json.loads(line)["file"] for line in done.stdout.splitlines()] == [
        "in/b.txt",
        "in/sub/b.TXT",
    ]

    (tmp_path / "in/a.mp3").unlink()
    (tmp_path / "in/sub/b.TXT").write_text("Goodbye.")
    done = cli("summarize", "in", "--json", cwd=tmp_path)
    assert "in/b.txt: done already" in done.stderr
    assert json.loads(done.stdout.splitlines()[1])["summary"] == "Goodbye."

    for skipped in (False, True):
        done = cli("summarize", "in", "--json", "--sentences", "1", cwd=tmp_path)
        assert ("done already" in done.stderr) == skipped
    assert len(json.loads((tmp_path / "in/b.txt.summary.json").read_text())["sentences"]) == 1

    for _ in range(2):
        cli("summarize", "in", "--out", "in/out", cwd=tmp_path)
    written = [os.path.relpath(path, tmp_path) for path in tmp_path.glob("in/out/**/*.txt")]
    assert sorted(written) == ["in/out/b.txt.summary.txt", "in/out/sub/b.TXT.summary.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["summarize", "none.mp3"], "none.mp3: no such file"),
        (["summarize", "a.txt", "--out", "a.docx"], "cannot be written as docx"),
        (["summarize", "a.txt", "--out", "a.txt"], "would be overwritten"),
        (["summarize", "a.txt", "sub/a.txt", "--out", "out"], "would both be written"),
        (["summarize", "a.txt", "--start", "soon"], "not a time"),
        (["summarize", "a.txt", "--model", "sub"], "sub: not a model bundle"),
        (["transcribe", "a.txt"], "a.txt: not a recording"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(tmp_path, arguments, message):
    (tmp_path / "sub").mkdir()
    for name in ("a.txt", "sub/a.txt"):
        (tmp_path / name).write_text(TEXT)
    done = cli(*arguments, cwd=tmp_path, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr
    assert (tmp_path / "a.txt").read_text() == TEXT


@pytest.mark.model
def test_transcribe_gives_the_same_words_as_json_and_as_captions(talk, tmp_path):
    result = json.loads(run("rbass", "transcribe", talk, "--json", "--recogniser", TINY).stdout)
    assert " ".join(word["word"] for word in result["words"]) == result["text"]
    assert result["words"][0]["start"] == pytest.approx(2, abs=0.2)
    run("rbass", "transcribe", talk, "-o", tmp_path / "a.srt", "--recogniser", TINY)
    lines = (tmp_path / "a.srt").read_text().splitlines()
    assert (lines[0], lines[1][:7], lines[1][8]) == ("1", "00:00:0", ",")
    cues = parse_transcript("\n".join(lines), "a.srt").cues
    assert " ".join(cue.text for cue in cues) == result["text"]
    assert cues[0].start == result["words"][0]["start"]
    assert result["words"][-1]["end"] <= cues[-1].end <= result["duration"]


@pytest.mark.model
def test_captions_fit_a_screen_and_keep_their_text():
    said = f"{TEXT.replace('.', '')} R&D <b> done".split()
    words = [Word(f"{text} ", 3599 + n / 3, 3599 + (n + 1) / 3) for n, text in enumerate(said)]
    lines = shown("vtt", Transcript(words, "en", 4000)).splitlines()
    cues = parse_transcript("\n".join(lines), "a.vtt").cues
    assert " ".join(cue.text for cue in cues).split() == said
    assert max(cue.end - cue.start for cue in cues) <= 7
    assert max(len(line) for line in lines if "&" not in line) <= 42


def test_markdown_has_chapters_and_keeps_text_as_text():
    from markdown_it import MarkdownIt

    summary = Summary(MARKUP, "en", 70, [Sentence(MARKUP, 65, 70)], [], [Chapter("One", 0, [0])])
    tokens = MarkdownIt().parse(shown("markdown", summary, MARKUP))
    texts = ["".join(part.content for part in token.children) for token in tokens if token.children]
    assert texts == [MARKUP, "0:00 One", f"1:05 {MARKUP}"]
    kinds = {part.type for token in tokens for part in token.children or []}
    assert kinds == {"text", "strong_open", "strong_close"}
