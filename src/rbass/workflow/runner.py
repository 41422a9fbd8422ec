"""The one way into a stage: settings, scratch space, atomic output and tracking, in one place."""

import ctypes
import hashlib
import platform
import shutil
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_json

from rbass.errors import InputError
from rbass.files import digest
from rbass.job import Job, say
from rbass.params import Params, load_params
from rbass.workflow.graph import RESULTS, Stage, build_graph
from rbass.workflow.project import DVC_FILE, PARAMS_FILE, STATE, check_pipeline

_DIGEST = "sha256"


def run_stage(name: str) -> None:
    """Runs one stage of the project in the current folder."""
    params = load_params(Path(PARAMS_FILE))
    graph = build_graph(params)
    if Path(DVC_FILE).exists():
        check_pipeline(Path(), params, with_media=name == "corpus")
    if name not in graph:
        raise InputError(f"no stage {name!r}; this project has {', '.join(graph)}")
    inputs = {argument: graph[source].output for argument, source in graph[name].inputs.items()}
    for folder in inputs.values():
        if not (folder / _DIGEST).is_file():
            raise InputError(f"{folder}: missing; run `dvc repro {folder.name}` first")
    STATE.mkdir(exist_ok=True)
    try:
        with FileLock(STATE / f"{name}.lock", timeout=0):
            _run(graph[name], params, inputs, graph["corpus"].output / _DIGEST)
    except Timeout:
        raise InputError(f"{name}: is already running in this project") from None


def _run(stage: Stage, params: Params, inputs: dict[str, Path], data_digest: Path) -> None:
    from rbass.workflow.tracking import Tracker

    started = time.monotonic()
    _reuse_freed_memory()
    settings = stage.settings(params)
    scratch = _scratch(stage, settings, inputs)
    out = scratch / "out"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    with Tracker(params).stage(stage, settings, scratch) as run:
        module = import_module(f"rbass.stages.{stage.module}")
        module.run(Job(out, scratch, run.log), **inputs, **settings)
        if stage.output != RESULTS:
            contents = sorted(path for path in out.rglob("*") if path.is_file())
            (out / _DIGEST).write_text(digest(contents))
        run.log({"stage_seconds": time.monotonic() - started}, 0)
        data_digest = out / _DIGEST if stage.name == "corpus" else data_digest
        run.record(out, data_digest.read_text() if data_digest.exists() else None)
        _publish(out, stage.output)
    shutil.rmtree(scratch.parent)
    say(f"{stage.name}: done in {time.monotonic() - started:.0f} s")


def _scratch(stage: Stage, settings: dict[str, Any], inputs: dict[str, Path]) -> Path:
    """A folder named after all that the stage depends on: a checkpoint in it is safe to resume."""
    digests = {name: (folder / _DIGEST).read_text() for name, folder in inputs.items()}
    fingerprint = hashlib.sha256(to_json([settings, digests])).hexdigest()[:16]
    scratch = STATE / "scratch" / stage.name / fingerprint
    scratch.mkdir(parents=True, exist_ok=True)
    return scratch


def _publish(out: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if target == RESULTS:
        # File by file, as users may keep files of their own there.
        target.mkdir(exist_ok=True)
        for path in out.iterdir():
            shutil.move(path, target / path.name)
        return
    shutil.rmtree(target, ignore_errors=True)
    shutil.move(out, target)


def _reuse_freed_memory() -> None:
    """glibc unmaps large tensors when they are freed, and faults them in again at the next step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, gibibyte = -1, -3, 2**30
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2 * gibibyte - 1)
        libc.mallopt(mmap_threshold, gibibyte)
