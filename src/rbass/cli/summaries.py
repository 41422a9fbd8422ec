"""Runs `summarize`, `notes` or `ask` on a command's files."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import typer

from rbass.cli.arguments import format_of
from rbass.cli.batch import Batch
from rbass.cli.origins import model_files
from rbass.cli.process import unwind_on_signals
from rbass.cli.tasks import Planner, Task
from rbass.errors import InputError, printable
from rbass.formats import Format, InputInfo
from rbass.storage.inputs import MEDIA_SUFFIXES
from rbass.text.clock import clock

if TYPE_CHECKING:
    from rbass.api import Summarizer


def run(
    kind: str,
    summarizer: Summarizer,
    files: list[Path],
    options: Mapping[str, Any],
    context: typer.Context,
) -> None:
    from rbass.runtime.engines import take_over_allocator
    from rbass.text.readers import SUFFIXES, is_transcript

    unwind_on_signals()
    take_over_allocator()
    given = context.params
    out, stream = given["out"], given.get("stream")
    recording = given["recording"] and Path(given["recording"])
    chosen = format_of(kind, given["form"], given["as_json"], out)
    needed = [*model_files(options), *filter(None, [recording])]
    plan = Planner(kind, chosen, MEDIA_SUFFIXES | SUFFIXES, out, given["force"], needed).plan(files)
    if stream and not chosen.joinable and any(task.stream for task in plan.tasks):
        raise InputError("a page that is kept up to date needs a file: give --out")
    if recording and not (plan.single and chosen.name == "html"):
        raise InputError("--recording is for the HTML page of one transcript")
    summarizer.load()
    # Among recordings, a transcript is no reason to refuse --track or --draft.
    mixed = any(task.input.path.suffix.lower() in MEDIA_SUFFIXES for task in plan.tasks)

    def work(task: Task) -> Iterator[str]:
        path = task.input.path
        text_among_recordings = mixed and os.path.isfile(path) and is_transcript(path)
        fitting = summarizer.for_text() if text_among_recordings else summarizer
        source = input_info(task, chosen, recording)
        if not stream:
            yield chosen.render(kind, fitting.summarize(task.source), source)
            return
        shown = None
        for summary in fitting.stream(task.source):
            text = chosen.render(kind, summary, source)
            if task.file or chosen.name == "json":
                yield text
            elif text != shown:
                yield f"--- after {clock(summary.duration or 0)} ---\n{(shown := text)}"

    raise typer.Exit(not Batch(plan, chosen, work, {**options, "recording": recording}).run())


def input_info(task: Task, chosen: Format, recording: Path | None = None) -> InputInfo:
    from rbass.text.readers import is_transcript

    path, url = recording or task.input.path, None
    if chosen.names_input and path.is_file() and not is_transcript(path):
        near = task.file and os.path.relpath(path.resolve(), task.file.real.parent)
        url = quote(os.fsencode(Path(near).as_posix())) if near else path.resolve().as_uri()
    return InputInfo(task.input.path, printable(task.input.title), url)
