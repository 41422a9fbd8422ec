"""The `rbass` command. Each subcommand imports what it needs, so that help answers at once."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from rbass.cli import bench, check, cluster, notes, pipeline, recordings, score, stage
from rbass.cli.process import occupy_closed_streams
from rbass.errors import InputError, explain, printable

app = typer.Typer(
    help="Run, train and compare speech summarizers that skip the blocks that don't matter.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(recordings.app)
app.add_typer(notes.app)
app.add_typer(pipeline.app)
app.add_typer(stage.app)
app.add_typer(cluster.app)
app.add_typer(check.app)
app.add_typer(score.app)
app.add_typer(bench.app, name="bench")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rbass {version('rbass')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version)
    ] = False,
) -> None: ...


def main() -> None:
    occupy_closed_streams()
    # On a GPU, torch would compile some kernels, and fail where there is no C compiler.
    os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
    # Full collections would slow the import of torch and MLflow, and again the exit.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
    atexit.register(gc.freeze)
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"rbass: {printable(explain(error))}")
