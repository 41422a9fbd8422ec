"""A project: a folder with params.yaml, dvc.yaml and DVC's own state."""

import os
import subprocess
import sys
from collections import Counter
from importlib.resources import files
from math import ceil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from rbass.data.kaldi_objects import first_command
from rbass.data.manifest import read_corpus
from rbass.errors import InputError
from rbass.job import say
from rbass.params import read_yaml
from rbass.punctuation.folder import find_punctuator
from rbass.storage.files import to_yaml
from rbass.study.corpus import suggest_train_share
from rbass.workflow import to_dvc
from rbass.workflow.settings import AnyParams, is_study, parse_settings
from rbass.workflow.stage import RESULTS, WORK

PARAMS_FILE = "params.yaml"
DVC_FILE = "dvc.yaml"
STATE = Path(".rbass")
_RECIPES = files("rbass") / "recipes"
# For the recipes whose own settings suit only the corpus that they generate.
_WITH_CORPUS = _RECIPES / "with-corpus"
_MOST_PASSES = 40
_FEWEST_VALIDATIONS = 5
_IGNORED = ("/.rbass/", "/work/", "/results/", "/dvc_plots/")


def recipe_names() -> list[str]:
    return sorted(each.name.removesuffix(".yaml") for each in _RECIPES.iterdir() if each.is_file())


def create(
    folder: Path,
    recipe: str,
    corpus: Path | None,
    language: str | None = None,
    punctuator: Path | None = None,
) -> None:
    """Checks everything first, so that a refusal leaves nothing behind."""
    if recipe not in recipe_names():
        raise InputError(f"no recipe {recipe!r}; choose from {', '.join(recipe_names())}")
    for name in (PARAMS_FILE, DVC_FILE, WORK, RESULTS):
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name}: already exists; choose another folder")
    folder = Path(os.path.abspath(folder))
    settings = YAML().load((_RECIPES / f"{recipe}.yaml").read_text(encoding="utf-8"))
    if (language or punctuator) and not is_study(settings):
        raise InputError("--language and --punctuator are for the study recipe")
    if corpus:
        corpus = Path(os.path.abspath(corpus))
        if folder.is_relative_to(corpus):
            raise InputError(f"{folder}: lies inside the corpus, which would change with each run")
        if is_study(settings):
            _fit_study(settings, folder, corpus, language, punctuator)
        else:
            recordings = _check_corpus(corpus, needs_media="features" in settings)
            if settings["corpus"]["path"] is None:
                settings = YAML().load((_WITH_CORPUS / f"{recipe}.yaml").read_text("utf-8"))
                _fit_training(settings, recordings)
        settings["corpus"]["path"] = to_dvc.portable(corpus, folder)
    elif settings["corpus"]["path"]:
        raise InputError(f"the {recipe} recipe needs --corpus")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PARAMS_FILE).write_text(to_yaml(settings), encoding="utf-8")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n" + "\n".join(_IGNORED) + "\n")
    if not (folder / ".git").exists():
        _run(folder, "git", ["git", "init", "--quiet"])
    if not (folder / ".dvc").exists():
        for arguments in (
            ["init"],
            ["config", "core.analytics", "false"],
            ["config", "core.check_update", "false"],
        ):
            _run(folder, "DVC", [sys.executable, "-m", "dvc", *arguments])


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


def _check_corpus(corpus: Path, needs_media: bool) -> int:
    """Returns the number of training recordings."""
    counts, piped = Counter[str](), False
    for recording in read_corpus(corpus, needs_media):
        counts[recording.split] += 1
        piped = piped or bool(first_command(recording))
    if not counts:
        raise InputError(f"{corpus}: no recordings")
    if piped:
        say(f"{corpus}: its scp files hold commands; if you trust them, set corpus.run_commands")
    return counts["train"]


def _fit_training(settings: Any, recordings: int) -> None:
    """Shortens the stages whose batches are of recordings, which a small corpus soon overfits."""
    recordings = max(recordings, 1)
    for stage in (settings["bass"], settings["scout"]):
        stage["batch_size"] = min(stage["batch_size"], recordings)
        stage["steps"] = min(stage["steps"], ceil(_MOST_PASSES * recordings / stage["batch_size"]))
        stage["validate_every"] = min(
            stage["validate_every"], stage["steps"] // _FEWEST_VALIDATIONS
        )


def _fit_study(
    settings: Any, folder: Path, corpus: Path, language: str | None, punctuator: Path | None
) -> None:
    settings["language"] = (language or settings["language"]).lower()
    parse_settings(settings, "--language")
    share = suggest_train_share(corpus, trains=punctuator is None)
    settings["corpus"]["train_share"] = share
    if punctuator:
        bundle = Path(os.path.abspath(find_punctuator(punctuator)))
        settings["punctuation"]["bundle"] = to_dvc.portable(bundle, folder)


def check_pipeline(folder: Path, params: AnyParams, with_media: bool) -> None:
    """Refuses a dvc.yaml that the parameters no longer give: DVC would reuse stale outputs."""
    expected = to_dvc.pipeline(params)["stages"]
    found = read_yaml(folder / DVC_FILE)
    found = found.get("stages") if isinstance(found, dict) else None
    if with_media and (media := to_dvc.media_dependencies(params, folder)):
        expected["corpus"]["deps"] += media
    if not with_media and isinstance(found, dict):
        expected["corpus"] = found.get("corpus")
    if found != expected:
        raise InputError(f"{folder / DVC_FILE}: no longer fits {PARAMS_FILE}; run `rbass render`")
