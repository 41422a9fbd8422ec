"""`rbass summarize` and `rbass transcribe`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from rbass.cli import arguments as shared
from rbass.cli.batch import Batch
from rbass.cli.origins import model_files
from rbass.cli.process import unwind_on_signals
from rbass.cli.summaries import input_info, run
from rbass.cli.tasks import Planner, Task
from rbass.formats import formats_of
from rbass.options import LLM, RECOGNISER, SPEAKER_MODEL, Options, RecognitionOptions
from rbass.storage.inputs import MEDIA_SUFFIXES

if TYPE_CHECKING:
    TranscriptFormat = str
else:
    TranscriptFormat = Literal[*formats_of("transcript")]

app = typer.Typer()


@app.command(cls=shared.WithSpeakers)
def summarize(
    context: typer.Context,
    files: shared.Files = None,
    about: Annotated[
        str | None, Option(metavar="QUESTION", help="Summarize only what bears on this.")
    ] = None,
    sentences: Annotated[int | None, Option(min=1, help="[default: by the input's length]")] = None,
    words: Annotated[int | None, Option(min=1, help="A length in words instead.")] = None,
    abstractive: Annotated[
        bool, Option("--abstractive", help="Let a language model condense it.")
    ] = False,
    form: shared.SummaryFormat = None,
    as_json: shared.AsJson = False,
    out: shared.Out = None,
    recording: shared.Recording = None,
    stream: Annotated[bool, Option("--stream", help="Update it as audio arrives.")] = False,
    language: shared.Language = None,
    translate: shared.Translate = False,
    track: shared.Track = 1,
    start: shared.Start = "0",
    end: shared.End = None,
    terms: shared.Terms = None,
    speakers: shared.SpeakerCount = None,
    names: shared.Names = "",
    keep_all: shared.KeepAll = False,
    model: Annotated[
        str | None, Option(help="A trained bundle: a folder, s3://... or models:/name/version.")
    ] = None,
    recogniser: shared.RecogniserName = RECOGNISER,
    draft: shared.Draft = None,
    speaker_model: shared.SpeakerModel = SPEAKER_MODEL,
    llm: shared.Llm = LLM,
    llm_model: shared.LlmModel = None,
    punctuator: shared.Punctuator = None,
    force: shared.Force = False,
) -> None:
    """Summarize audio, video or a transcript (text, captions, a meeting's export)."""
    from rbass.api import Summarizer

    options = shared.options_of(context, Options)
    run("summary", Summarizer(**options), files or [], options, context)


@app.command(cls=shared.WithSpeakers)
def transcribe(
    context: typer.Context,
    files: shared.Files = None,
    form: Annotated[TranscriptFormat | None, Option("--format", help=shared.FORMAT_HELP)] = None,
    as_json: shared.AsJson = False,
    out: shared.Out = None,
    language: shared.Language = None,
    translate: shared.Translate = False,
    track: shared.Track = 1,
    start: shared.Start = "0",
    end: shared.End = None,
    terms: shared.Terms = None,
    speakers: shared.SpeakerCount = None,
    names: shared.Names = "",
    recogniser: shared.RecogniserName = RECOGNISER,
    speaker_model: shared.SpeakerModel = SPEAKER_MODEL,
    force: shared.Force = False,
) -> None:
    """Transcribe audio or video, with a time for every word."""
    from rbass import api
    from rbass.runtime.engines import take_over_allocator

    unwind_on_signals()
    take_over_allocator()
    chosen = shared.format_of("transcript", form, as_json, out)
    options = shared.options_of(context, RecognitionOptions)

    def work(task: Task) -> Iterator[str]:
        transcript = api.transcribe(task.source, **options)
        yield chosen.render("transcript", transcript, input_info(task, chosen))

    planner = Planner("transcript", chosen, MEDIA_SUFFIXES, out, force, model_files(options))
    raise typer.Exit(not Batch(planner.plan(files or []), chosen, work, options).run())
