"""The base install, from a wheel, in an environment of its own."""

import os
import sys
from pathlib import Path

import pytest
from support.helpers import ROOT, run
from support.recordings import TALK, TINY, speech, wav


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    run("uv", "build", "--wheel", "--out-dir", folder, ROOT)
    run("uv", "venv", "--python", sys.executable, folder / "env")
    install = "uv", "pip", "install", "--python", folder / "env", "-c", ROOT / "requirements.lock"
    run(*install, *folder.glob("*.whl"))
    return folder / "env"


def rbass(base, *arguments, check=True):
    env = os.environ | {"RBASS_CACHE": str(base / "models"), "PYTHONPATH": ""}
    return run(base / "bin/rbass", *arguments, cwd=base, env=env, check=check)


def test_it_is_small_and_has_no_torch(base):
    assert not list(base.glob("lib/*/site-packages/torch*"))
    assert sum(path.stat().st_size for path in Path(base, "lib").rglob("*")) < 800e6


def test_it_converts_its_models_and_summarizes_speech_and_bare_text(base, tmp_path):
    recording = wav(tmp_path / "talk.wav", speech(0, 2))
    assert "in a small garden" in rbass(base, "summarize", recording, "--recogniser", TINY).stdout
    (tmp_path / "bare.txt").write_text(text := " ".join(TALK).lower().replace(".", ""))
    lines = rbass(base, "summarize", tmp_path / "bare.txt").stdout.splitlines()
    assert lines[0].startswith("today i am going to talk about how to grow tomatoes")
    assert [line in text and len(line.split()) < 25 for line in lines] == [True] * 3


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("init project", "pipeline"),
        ("render", "pipeline"),
        ("stage bass", "pipeline"),
        ("check corpus", "pipeline"),
        ("ui", "pipeline"),
        ("sync", "pipeline"),
        ("submit --to argo", "cluster"),
        ("score a b", "score"),
        ("bench decode", "train"),
        ("summarize pyvenv.cfg --model m", "train"),
        ("summarize pyvenv.cfg --punctuator p", "train"),
    ],
)
def test_a_command_names_the_extra_that_it_needs(base, command, extra):
    done = rbass(base, *command.split(), check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.endswith(f": {'uv ' * (extra == 'train')}pip install 'rbass[{extra}]'\n")
