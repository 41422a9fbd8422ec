"""The commands that make and run a project."""

import os
import shlex
import tempfile
from pathlib import Path
from typing import Annotated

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
def sync(
    store: Annotated[str | None, Option(help="A cluster's S3 prefix, not this folder.")] = None,
) -> None:
    """Give MLflow the runs that it missed during an outage."""
    require_extra("pipeline", "sync")
    from rbass.experiments.projects import load_pipeline
    from rbass.workflow import local, pod
    from rbass.workflow.object_store import ObjectStore, use_forwarded_store
    from rbass.workflow.project import PARAMS_FILE
    from rbass.workflow.tracking.delivery import deliver_waiting
    from rbass.workflow.tracking.server import configured_uri

    if store:
        use_forwarded_store(store)
        # A run leaves the store once it is delivered, so it must not go to this folder's own file.
        if not configured_uri():
            if not Path(PARAMS_FILE).exists():
                raise InputError("--store: run this in the project, or set MLFLOW_TRACKING_URI")
            os.environ["MLFLOW_TRACKING_URI"] = load_pipeline().cluster.mlflow_url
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
