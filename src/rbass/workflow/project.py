"""A project: a folder with params.yaml, dvc.yaml and DVC's own state."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.storage.yaml_files import read_yaml, to_yaml
from rbass.workflow import to_dvc
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.stage import CORPUS, RESULTS, WORK

PARAMS_FILE = "params.yaml"
DVC_FILE = "dvc.yaml"
STATE = Path(".rbass")
_IGNORED = ("/.rbass/", "/work/", "/results/", "/dvc_plots/")


def check_unused(folder: Path) -> None:
    for name in (PARAMS_FILE, DVC_FILE, WORK, RESULTS):
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name}: already exists; choose another folder")


def create(folder: Path, settings: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PARAMS_FILE).write_text(to_yaml(settings), encoding="utf-8")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n" + "\n".join(_IGNORED) + "\n")
    if not (folder / ".git").exists():
        _run(folder, "git", ["git", "init", "--quiet"])
    if not (folder / ".dvc").exists():
        _run(folder, "DVC", [sys.executable, "-m", "dvc", "init"])
        with (folder / ".dvc/config").open("a", encoding="utf-8") as config:
            config.write("[core]\n    analytics = false\n    check_update = false\n")


def own_paths(folder: Path) -> list[Path]:
    """All that `create` may make or change. DVC adds its files to git's index."""
    names = (PARAMS_FILE, ".gitignore", ".git", ".git/index", ".dvc", ".dvcignore")
    return [folder / name for name in names]


def _run(folder: Path, program: str, command: list[str]) -> None:
    # DVC reports usage to its makers unless told not to.
    quiet = os.environ | {"DVC_NO_ANALYTICS": "1"}
    done = subprocess.run(command, cwd=folder, env=quiet, capture_output=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip() or f"exit status {done.returncode}"
        raise InputError(f"{folder}: {program} could not set it up: {cause}")


def check_pipeline(folder: Path, params: Pipeline, with_media: bool) -> None:
    """Refuses a dvc.yaml that the parameters no longer give: DVC would reuse stale outputs."""
    expected = to_dvc.contents(params, folder if with_media else None)["stages"]
    found = read_yaml(folder / DVC_FILE)
    found = found.get("stages") if isinstance(found, dict) else None
    if not with_media and isinstance(found, dict):
        expected[CORPUS] = found.get(CORPUS)
    if found != expected:
        raise InputError(f"{folder / DVC_FILE}: no longer fits {PARAMS_FILE}; run `rbass render`")
