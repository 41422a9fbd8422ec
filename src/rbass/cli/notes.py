"""`rbass notes` and `rbass ask`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rbass.cli import arguments as shared
from rbass.cli.summaries import run
from rbass.errors import InputError
from rbass.options import LLM, RECOGNISER, SPEAKER_MODEL, TEMPLATE, NotesOptions, WritingOptions

app = typer.Typer()


@app.command(cls=shared.WithSpeakers)
def notes(
    context: typer.Context,
    files: shared.Files = None,
    template: Annotated[
        str, Option(help="general, meeting, lecture, consultation, or a YAML file.")
    ] = TEMPLATE,
    form: shared.SummaryFormat = None,
    as_json: shared.AsJson = False,
    out: shared.Out = None,
    recording: shared.Recording = None,
    llm: shared.Llm = LLM,
    llm_model: shared.LlmModel = None,
    language: shared.Language = None,
    translate: shared.Translate = False,
    track: shared.Track = 1,
    start: shared.Start = "0",
    end: shared.End = None,
    terms: shared.Terms = None,
    speakers: shared.SpeakerCount = None,
    no_speakers: Annotated[bool, Option("--no-speakers", help="Do not label who speaks.")] = False,
    names: shared.Names = "",
    keep_all: shared.KeepAll = False,
    recogniser: shared.RecogniserName = RECOGNISER,
    draft: shared.Draft = None,
    speaker_model: shared.SpeakerModel = SPEAKER_MODEL,
    punctuator: shared.Punctuator = None,
    force: shared.Force = False,
) -> None:
    """Write notes of a recording or a transcript. Each statement cites what it rests on."""
    from rbass.api.notetaking import note_taker

    if no_speakers and (speakers is not None or names):
        raise InputError("give --no-speakers, or --speakers and --names, not both")
    options = shared.options_of(context, NotesOptions)
    if no_speakers:
        options["speakers"] = False
    run("notes", note_taker(**options), files or [], options, context)


@app.command(cls=shared.WithSpeakers)
def ask(
    context: typer.Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A file or a folder. - reads stdin.")],
    question: Annotated[str, Argument(metavar="QUESTION")],
    form: shared.SummaryFormat = None,
    as_json: shared.AsJson = False,
    out: shared.Out = None,
    recording: shared.Recording = None,
    llm: shared.Llm = LLM,
    llm_model: shared.LlmModel = None,
    language: shared.Language = None,
    translate: shared.Translate = False,
    track: shared.Track = 1,
    start: shared.Start = "0",
    end: shared.End = None,
    terms: shared.Terms = None,
    speakers: shared.SpeakerCount = None,
    names: shared.Names = "",
    keep_all: shared.KeepAll = False,
    recogniser: shared.RecogniserName = RECOGNISER,
    draft: shared.Draft = None,
    speaker_model: shared.SpeakerModel = SPEAKER_MODEL,
    punctuator: shared.Punctuator = None,
    force: shared.Force = False,
) -> None:
    """Answer a question from a recording or a transcript, or say that it was not discussed."""
    from rbass.api.notetaking import Answerer

    options = shared.options_of(context, WritingOptions)
    run("answer", Answerer(question, **options), [file], options | {"about": question}, context)
