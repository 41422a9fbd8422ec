"""The `rbass` command. Each subcommand imports what it needs, so that help answers at once."""

import json
import shlex
import sys
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from typer import Argument, Option

from rbass.errors import InputError

app = typer.Typer(
    help="Train and compare speech summarizers that skip the blocks that don't matter.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def init(
    folder: Annotated[Path, Argument(help="Where to make the project.")],
    recipe: Annotated[str, Option(help="demo, how2-text or how2.")] = "demo",
    corpus: Annotated[
        Path | None, Option(help="A JSON Lines manifest, or a folder of them.")
    ] = None,
) -> None:
    """Start a DVC project from a recipe."""
    from rbass.workflow import project

    project.create(folder, recipe, corpus)
    print(f"Settings are in {folder / project.PARAMS_FILE}. To run:")
    print(f"  cd {shlex.quote(str(folder))} && dvc repro")


@app.command()
def render(
    check: Annotated[bool, Option("--check", help="Write nothing; fail if it is stale.")] = False,
) -> None:
    """Check params.yaml, and write dvc.yaml from it."""
    from rbass.params import load_params
    from rbass.workflow import project

    if check:
        project.check_pipeline(Path(), load_params(Path(project.PARAMS_FILE)))
    else:
        project.write_pipeline(Path())


@app.command()
def stage(name: Annotated[str, Argument(help="As in dvc.yaml.")]) -> None:
    """Run one stage of the project in this folder."""
    from rbass.workflow.runner import run_stage

    run_stage(name)


@app.command()
def score(
    hypotheses: Annotated[Path, Argument(metavar="HYP", help="One summary a line.")],
    references: Annotated[list[Path], Argument(metavar="REF...", help="Aligned line by line.")],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    stem: Annotated[bool, Option("--stem", help="Use the Porter stemmer in ROUGE.")] = False,
    bert: Annotated[bool, Option(help="Compute BERTScore, which is most of the time.")] = True,
    bert_model: Annotated[str | None, Option(help="[default: roberta-large]")] = None,
    bert_layer: Annotated[int | None, Option(min=1, help="[default: bert-score's choice]")] = None,
) -> None:
    """Score summaries against references, from 0 to 100."""
    from rbass.metrics.aligned import read_aligned

    texts, given = read_aligned(hypotheses, references)

    from rbass.metrics import scoring
    from rbass.params import EvaluateParams

    model = (bert_model or EvaluateParams().bert_model) if bert else None
    params = EvaluateParams(stem=stem, bert_model=model, bert_layer=bert_layer)
    scores = scoring.score(texts, given, params, "auto")
    means = {
        name: round(fmean(scores[name]), 4) if name in scores else None for name in scoring.METRICS
    }
    if as_json:
        print(json.dumps({**means, "lines": len(texts), "signature": scoring.signature(params)}))
        return
    for name, mean in means.items():
        print(f"{name:<16}{'missing' if mean is None else f'{mean:.2f}':>7}")
    print(f"{len(texts)} lines. {scoring.signature(params)}")


@app.command()
def ui(
    port: Annotated[int, Option(min=1, max=65535, help="On 127.0.0.1.")] = 5000,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Open this project's runs in MLflow."""
    from rbass.workflow.store import open_ui

    raise typer.Exit(open_ui(port, browser))


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"rbass: {error}")
    except OSError as error:
        sys.exit(
            f"rbass: {error.filename}: {error.strerror}" if error.filename else f"rbass: {error}"
        )
