"""Follows docs/architecture.md on a copy of the source: a new file, and a line in a table."""

import os
import re
import shutil
import sys

import pytest
from support.helpers import ROOT, edit_params, run
from support.projects import table

PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
EXAMPLE = r"```python\n# src/(\S+)\n(.*?)```.*?`(\w+)` in `src/(\S+)`:\s+```diff\n\+(.*?)```"


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs `rbass` with every example of the page added to it."""
    source = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "src", source, dirs_exist_ok=True)
    examples = re.findall(EXAMPLE, PAGE, re.DOTALL)
    assert [name for _, _, name, _, _ in examples] == ["POLICIES", "READERS", "FORMATS"]
    for file, code, name, holder, line in examples:
        assert not (source / file).exists()
        assert line.count("\n") == 1
        (source / file).write_text(code)
        text, found = re.subn(
            rf"(?m)^{name} = .\n",
            lambda top, line=line: top[0] + line,
            (source / holder).read_text(),
        )
        assert found == 1
        (source / holder).write_text(text)
    env = os.environ | {"PYTHONPATH": str(source)}
    return lambda *words, cwd=None: run(sys.executable, *words, cwd=cwd, env=env).stdout


def test_a_reader_and_a_format(extended, tmp_path):
    (tmp_path / "talk.lrc").write_text(
        "[ti:A talk]\n[00:01.50]Tomatoes need sun.\n[01:02.00]Water them daily.\n"
    )
    extended("-m", "rbass", "summarize", tmp_path, "--format", "org")
    assert (tmp_path / "talk.lrc.summary.org").read_text() == (
        "* talk.lrc\n- 0:01 :: Tomatoes need sun.\n- 1:02 :: Water them daily.\n"
    )


def test_a_policy_gets_its_rows_and_survives_a_bundle(extended, released, tmp_path):
    project = shutil.copytree(released / "project", tmp_path / "project")
    edit_params(project, decode={"systems": ["wordy"]})
    script = """
import rbass
from pathlib import Path
from rbass.bass.bundle import Bundle
from rbass.bass.policies.wordy import Wordy
from rbass.cli import app
from rbass.nn.device import Runtime

for command in "render", "stage decode", "stage evaluate", "stage report":
    app(command.split(), standalone_mode=False)
bundle = Bundle.load(Path("work/bass/bundle"), Runtime.choose("fp32"))
bundle.policy = Wordy()
bundle.save(Path("wordy"))
blocks = rbass.Summarizer(model="wordy").summarize_text("the " * 7 + "tomato " * 7).blocks
print([block.kept for block in blocks])
"""
    assert extended("-c", script, cwd=project).endswith("[False, True]\n")
    rows = table(project)
    assert float(rows["wordy 0.3"]["dropped_pct"]) < float(rows["wordy 0.5"]["dropped_pct"])
    assert rows["random as wordy 0.5"]["dropped_pct"] == rows["wordy 0.5"]["dropped_pct"]
