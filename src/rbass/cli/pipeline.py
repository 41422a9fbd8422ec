"""The commands that make and run a project."""

import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rbass.cli.process import unwind_on_signals
from rbass.errors import InputError
from rbass.runtime.extras import require_extra

app = typer.Typer()
_RECIPES = "demo, whisper, how2, how2-text, how2-retrieval, meetings, qmsum, ranking or study."


@app.command()
def init(
    folder: Annotated[Path, Argument(help="Where to make the project.")],
    recipe: Annotated[
        str,
        Option(help=_RECIPES),
    ] = "demo",
    corpus: Annotated[
        Path | None, Option(help="A manifest, a table, Kaldi data, or a folder of recordings.")
    ] = None,
    language: Annotated[str | None, Option(help="For a study: en, hu, …")] = None,
    punctuator: Annotated[
        Path | None, Option(help="For a study: a trained bundle, in place of training one.")
    ] = None,
) -> None:
    """Start a DVC project from a recipe."""
    require_extra("pipeline", "init")
    from rbass.cluster.render import render
    from rbass.experiments.projects import load_pipeline, start
    from rbass.storage.rollback import undone_on_failure
    from rbass.workflow import project

    unwind_on_signals()
    with undone_on_failure(project.own_paths(folder)):
        start(folder, recipe, corpus, language, punctuator)
        render(load_pipeline(folder / project.PARAMS_FILE), folder)
    print(f"Settings are in {folder / project.PARAMS_FILE}. To run:")
    print(f"  cd {shlex.quote(str(folder))} && dvc repro")


@app.command()
def render(
    check: Annotated[bool, Option("--check", help="Write nothing; fail if it is stale.")] = False,
) -> None:
    """Check params.yaml, and write dvc.yaml, components/ and pipelines/ from it."""
    require_extra("pipeline", "render")
    from rbass.cluster.render import render
    from rbass.experiments.projects import load_pipeline

    render(load_pipeline(), Path(), check)


@app.command()
def stage(
    name: Annotated[str, Argument(help="As in dvc.yaml.")],
    processes: Annotated[
        int, Option(min=1, help="Train in this many, one for each GPU; or run this many shards.")
    ] = 1,
    store: Annotated[str | None, Option(help="Run from and to this S3 prefix, as pods do.")] = None,
    params: Annotated[str, Option(help="With --store: all parameters, as JSON.")] = "{}",
    run: Annotated[str, Option(help="With --store: names the MLflow parent run.")] = "manual",
    given: Annotated[
        list[str] | None, Option("--input", help="With --store: NAME=URI of an earlier output.")
    ] = None,
    shard: Annotated[str, Option(help="With --store: K/N, or merge/N after those.")] = "1/1",
    uri_file: Annotated[Path | None, Option(help="With --store: gets the output's URI.")] = None,
) -> None:
    """Run one stage, of the project in this folder or in a pod."""
    require_extra("pipeline", "stage")
    from rbass.experiments.projects import load_pipeline, pipeline_of_pod
    from rbass.workflow.local import run_stage
    from rbass.workflow.pod import run_step

    if store is None and (given or uri_file or shard != "1/1" or params != "{}"):
        raise InputError("--params, --input, --shard and --uri-file need --store")
    pipeline = load_pipeline() if store is None else pipeline_of_pod(params)
    chosen = pipeline.stage(name)
    require_extra(chosen.extra, f"the stage {name}")
    shards = processes if store is None and chosen.fans_out else 1
    if max(processes, int(os.environ.get("WORLD_SIZE", 1))) > shards and not chosen.trains:
        raise InputError(f"{name}: cannot run in several processes")
    _become_trainers(processes // shards)
    if store is None:
        run_stage(pipeline, name, shards)
    elif uri := run_step(pipeline, name, store, run, given or [], shard):
        print(uri)
        if uri_file:
            uri_file.parent.mkdir(parents=True, exist_ok=True)
            uri_file.write_text(uri)


def _become_trainers(processes: int) -> None:
    """Starts this command again under torchrun, unless it runs there or alone."""
    if processes > 1 and "RANK" not in os.environ:
        options = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
        torchrun = [sys.executable, "-m", "torch.distributed.run", *options]
        os.execv(sys.executable, [*torchrun, "-m", "rbass", "--", *sys.argv[1:]])


@app.command()
def submit(
    to: Annotated[Literal["kubeflow", "argo"], Option(help="Which system runs the pods.")],
    host: Annotated[str | None, Option(help="The URL of its API server.")] = None,
    images: Annotated[Path, Option(help="Written by `make push`.")] = Path("images.lock"),
    sweep: Annotated[str | None, Option(help="KEY=VALUE,VALUE: run each of these.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what would be sent.")] = False,
    wait: Annotated[bool, Option("--wait", help="Show each step's state until the end.")] = False,
) -> None:
    """Run the project in this folder on a Kubernetes cluster."""
    require_extra("cluster", "submit")
    from rbass.cluster.submit import submit
    from rbass.experiments.projects import load_pipeline

    submit(load_pipeline(), to, host, images, sweep, dry_run, wait)


@app.command()
def sync(
    store: Annotated[str | None, Option(help="A cluster's S3 prefix, not this folder.")] = None,
) -> None:
    """Give MLflow the runs that it missed during an outage."""
    require_extra("pipeline", "sync")
    from rbass.workflow import local, pod
    from rbass.workflow.object_store import ObjectStore
    from rbass.workflow.tracking.delivery import deliver_waiting

    with tempfile.TemporaryDirectory() as folder:
        folders = pod.undelivered(ObjectStore(store), Path(folder)) if store else local.UNDELIVERED
        if waiting := deliver_waiting(folders):
            raise InputError(f"{waiting} runs are still waiting for MLflow")


@app.command()
def ui(
    port: Annotated[int, Option(min=1, max=65535, help="On 127.0.0.1.")] = 5000,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Open this project's runs in MLflow."""
    require_extra("pipeline", "ui")
    from rbass.workflow.tracking.server import open_ui

    raise typer.Exit(open_ui(port, browser))
