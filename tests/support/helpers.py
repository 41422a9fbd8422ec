"""Ways to run rbass and to write its inputs. Nothing here imports torch."""

import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from ruamel.yaml import YAML

from rbass.cli import main
from rbass.formats import InputInfo, formats_of
from rbass.workflow.job import Job

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared" / "data"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def run(*command, cwd=None, check=True, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def cli(*arguments, cwd=None, check=True, env=None):
    """As `run("rbass", …)`, but in this process, which spares the start-up."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        chdir(cwd or "."),
        patch.dict(os.environ, env or {}),
        patch.object(sys, "argv", ["rbass", *map(str, arguments)]),
        patch("rbass.cli.cluster.unwind_on_signals"),
        patch("rbass.cli.pipeline.unwind_on_signals"),
        patch("rbass.cli.recordings.unwind_on_signals"),
        patch("rbass.cli.summaries.unwind_on_signals"),
        patch("rbass.runtime.engines.take_over_allocator"),
        redirect_stdout(out),
        redirect_stderr(err),
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            # KFP inspects the stack for every task, which is slow under pytest's frames.
            thread.submit(main).result()
        except SystemExit as stop:
            status = stop.code
    if isinstance(status, str):
        print(status, file=err)
        status = 1
    done = subprocess.CompletedProcess(
        arguments, status or 0, *(each.buffer.getvalue().decode() for each in (out, err))
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def shown(name, result, title=""):
    kind = type(result).__name__.lower()
    return formats_of(kind)[name].render(kind, result, InputInfo(title=title))


def make_job(folder, log=lambda metrics, step: None):
    folders = [folder / name for name in ("out", "scratch", "checkpoints")]
    for each in folders:
        each.mkdir(parents=True, exist_ok=True)
    return Job(*folders, log)


def write_manifest(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def edit_params(project, **sections):
    yaml = YAML()
    params = yaml.load(project / "params.yaml")
    for name, changes in sections.items():
        params[name] = {**params.get(name, {}), **changes} if isinstance(changes, dict) else changes
    yaml.dump(params, project / "params.yaml")
