"""`rbass bench`."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from rbass.options import LLM, RECOGNISER, TEMPLATE
from rbass.runtime.extras import require_extra

app = typer.Typer(help="Time rbass beside a peer, in one run.", no_args_is_help=True)

AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Repeats = Annotated[int, Option(min=1, help="Timed rounds, after a warm-up.")]
Threads = Annotated[int | None, Option(min=1, help="For both sides. [default: every core]")]
Beams = Annotated[
    list[int] | None,
    Option("--beam", min=1, help="May be repeated; the widest gives the ratio. [default: 8, 4, 1]"),
]
_BEAMS = [8, 4, 1]


@app.command()
def decode(
    beams: Beams = None, repeats: Repeats = 3, threads: Threads = None, as_json: AsJson = False
) -> None:
    """The search against ESPnet's, with one block of memory and with four."""
    _report("decode", threads, as_json, beams or _BEAMS, repeats)


@app.command()
def gate(
    beams: Beams = None,
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto",
    together: Annotated[bool, Option(help="Batch the recordings, on all sides.")] = True,
    repeats: Repeats = 3,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """The scout and the gate against BASS, streaming and for a final summary."""
    _report("gate", threads, as_json, beams or _BEAMS, repeats, precision, together)


@app.command()
def train(
    precision: Annotated[Literal["auto", "fp32", "bf16"], Option(help="Of our side.")] = "auto",
    repeats: Repeats = 3,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Training against ESPnet's trainer."""
    _report("train", threads, as_json, repeats, precision)


@app.command()
def features(
    files: Annotated[list[Path] | None, Argument(help="[default: generated noise]")] = None,
    repeats: Repeats = 5,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Feature extraction against lhotse's."""
    _report("features", threads, as_json, files or [], repeats)


@app.command()
def summarize(
    audio: Annotated[Path, Option(help="A recording of speech.")],
    reference: Annotated[Path | None, Option(help="What is said, as text, for the WER.")] = None,
    recogniser: Annotated[str, Option(help="The accurate model, on both sides.")] = RECOGNISER,
    repeats: Repeats = 1,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Summarizing a recording against transcribing it with faster-whisper."""
    _report("summarize", threads, as_json, audio, repeats, reference, recogniser)


@app.command()
def notes(
    file: Annotated[Path, Argument(help="A transcript, or a recording.")],
    template: Annotated[str, Option(help="On both sides.")] = TEMPLATE,
    llm: Annotated[str, Option(help="On both sides.")] = LLM,
    repeats: Repeats = 1,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Notes from the passages that are kept, against notes from all of them."""
    _report("notes", threads, as_json, file, repeats, template, llm)


def _report(name: str, threads: int | None, as_json: bool, *arguments: object) -> None:
    require_extra("train", "bench")
    if threads:
        # The numerical libraries read these once, as they load.
        for library in ("OMP", "MKL", "OPENBLAS"):
            os.environ[f"{library}_NUM_THREADS"] = str(threads)
    from rbass.bench.measure import hardware
    from rbass.runtime.allocator import reuse_freed_memory
    from rbass.storage.yaml_files import to_yaml

    reuse_freed_memory()
    with redirect_stdout(sys.stderr):  # the peers print
        run: Callable[..., dict[str, Any]] = import_module(f"rbass.bench.{name}").run
        result = {"benchmark": name, **run(*arguments), "hardware": hardware()}
    print(json.dumps(result) if as_json else to_yaml(result).rstrip())
