"""Runs a stage in a project's folder, as DVC does."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from rbass.errors import InputError
from rbass.storage.files import read_json, write_json
from rbass.workflow import dvc_cache
from rbass.workflow.hardware import Usage
from rbass.workflow.overlaps import check_inputs
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.project import DVC_FILE, STATE, check_pipeline
from rbass.workflow.runner import DIGEST, Launch, Workspace, execute, fingerprint, is_helper
from rbass.workflow.stage import CORPUS, RESULTS, Stage
from rbass.workflow.synced_folders import SyncedFolders

UNDELIVERED = SyncedFolders(STATE / "undelivered")
_OPEN_RUN = STATE / "open-run.json"
_USAGE = STATE / "usage"


class Project(Workspace):
    def __init__(self, stage: Stage, pipeline: dict[str, str]) -> None:
        self._stage, self._target, self.pipeline = stage, stage.output, pipeline
        self.temporary = STATE / "temporary" / stage.name / os.environ.get("RANK", "0")
        # A killed stage leaves its temporary files behind.
        shutil.rmtree(self.temporary, ignore_errors=True)
        self.temporary.mkdir(parents=True)
        self.checkpoints, self.undelivered = SyncedFolders(STATE / "checkpoints"), UNDELIVERED
        self.cache = STATE / "cache" / stage.name

    def reuse(self, out: Path) -> bool:
        return dvc_cache.restore(self._stage, out)

    def save_usage(self, usage: Usage) -> None:
        _USAGE.mkdir(exist_ok=True)
        write_json(_USAGE / f"{self._stage.name}.json", usage.model_dump())

    def publish(self, out: Path) -> Path:
        if self._target == RESULTS:
            # File by file, as users may keep files of their own there.
            shutil.copytree(out, RESULTS, dirs_exist_ok=True)
            return out
        self._target.parent.mkdir(exist_ok=True)
        shutil.rmtree(self._target, ignore_errors=True)
        shutil.move(out, self._target)
        return self._target


def read_usage(project: Path, stage: str) -> Usage:
    return Usage.model_validate(read_json(project / _USAGE / f"{stage}.json"))


def run_stage(params: Pipeline, name: str, launch: Launch) -> None:
    check_inputs(params, Path(), with_media=name == CORPUS)
    if Path(DVC_FILE).exists():
        check_pipeline(Path(), params, with_media=name == CORPUS)
    stage, graph = params.stage(name), params.graph
    inputs = {argument: graph[source].output for argument, source in stage.inputs.items()}
    for folder in inputs.values():
        if not (folder / DIGEST).is_file():
            raise InputError(f"{folder}: missing; run `dvc repro {folder.name}` first")
    settings = stage.settings(params)
    identity = fingerprint(settings, [(folder / DIGEST).read_text() for folder in inputs.values()])
    STATE.mkdir(exist_ok=True)
    if is_helper():
        execute(stage, params, inputs, settings, Project(stage, {}), identity, launch)
        return
    try:
        with FileLock(STATE / f"{name}.lock", timeout=0):
            project = Project(stage, _open_run(params))
            execute(stage, params, inputs, settings, project, identity, launch)
    except Timeout:
        raise InputError(f"{name}: is already running in this project") from None
    if stage.is_report:
        _OPEN_RUN.unlink()


def _open_run(params: Pipeline) -> dict[str, str]:
    """Stages share a pipeline run until the report is written or the parameters change."""
    current = fingerprint(params.model_dump(exclude={"cluster"}))
    with FileLock(STATE / "open-run.lock"):
        if not (_OPEN_RUN.exists() and read_json(_OPEN_RUN)["rbass.params"] == current):
            write_json(_OPEN_RUN, {"rbass.run": uuid4().hex, "rbass.params": current})
        return read_json(_OPEN_RUN)
