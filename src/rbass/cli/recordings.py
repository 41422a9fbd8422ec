"""`rbass summarize` and `rbass transcribe`."""

import os
from collections.abc import Iterator
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import quote

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from rbass.cli.batch import Batch
from rbass.cli.origins import model_files
from rbass.cli.process import unwind_on_signals
from rbass.cli.tasks import Planner, Task
from rbass.errors import InputError, printable
from rbass.formats import Format, InputInfo, formats_of
from rbass.options import RECOGNISER, REWRITER, SPEAKER_MODEL, Options, RecognitionOptions
from rbass.storage.inputs import MEDIA_SUFFIXES
from rbass.text.clock import clock

if TYPE_CHECKING:
    SummaryFormat = str
    TranscriptFormat = str
else:
    SummaryFormat = Literal[*formats_of("summary")]
    TranscriptFormat = Literal[*formats_of("transcript")]

app = typer.Typer()

_OTHER_FORMATS = ("doc", "docx", "odt", "pdf", "xlsx", "csv", "html", "srt", "vtt")
_FORMAT_HELP = "[default: by the name of --out, else text]"

Files = Annotated[
    list[Path] | None, Argument(metavar="FILE", help="Files or folders. - or none reads stdin.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Out = Annotated[
    str | None,
    Option("--out", "--output", "-o", metavar="PATH", help="A file, or a folder such as notes/."),
]
Force = Annotated[
    bool, Option("--force", help="Redo what is done, and replace results that were edited.")
]
Language = Annotated[str | None, Option(help="A code such as en or hu. [default: detected]")]
Translate = Annotated[bool, Option("--translate", help="Write the speech in English.")]
Track = Annotated[int, Option(min=1, help="Which audio track, from 1.")]
Start = Annotated[str, Option(metavar="TIME", help="As 90 or 1:30.")]
End = Annotated[str | None, Option(metavar="TIME", help="As --start. [default: the end]")]
Terms = Annotated[
    list[str] | None, Option("--terms", "--term", help="Names and terms to favour, with commas.")
]
RecogniserName = Annotated[str, Option(help="The accurate Whisper model: a hub name or a folder.")]
SpeakerCount = Annotated[
    int | None, Option(min=0, metavar="[N]", help="Label who speaks. N is how many do, if known.")
]
Names = Annotated[
    str, Option(metavar="A,B", help="The speakers' names, in the order in which they first speak.")
]
SpeakerModel = Annotated[
    str, Option(envvar="RBASS_SPEAKER_MODEL", help="A hub name or a folder, with an ONNX file.")
]


class _Command(TyperCommand):
    """Typer has no option whose value may be left out, so a bare --speakers is given 0."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = zip_longest(args, args[1:], fillvalue="")
        filled = [
            f"{each}=0" if each == "--speakers" and not after.isdecimal() else each
            for each, after in pairs
        ]
        return super().parse_args(ctx, filled)


@app.command(cls=_Command)
def summarize(
    context: typer.Context,
    files: Files = None,
    about: Annotated[
        str | None, Option(metavar="QUESTION", help="Summarize only what bears on this.")
    ] = None,
    sentences: Annotated[int | None, Option(min=1, help="[default: by the input's length]")] = None,
    words: Annotated[int | None, Option(min=1, help="A length in words instead.")] = None,
    abstractive: Annotated[
        bool, Option("--abstractive", help="Let a language model condense it.")
    ] = False,
    form: Annotated[SummaryFormat | None, Option("--format", help=_FORMAT_HELP)] = None,
    as_json: AsJson = False,
    out: Out = None,
    recording: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="What the page of a transcript should play."),
    ] = None,
    stream: Annotated[bool, Option("--stream", help="Update it as audio arrives.")] = False,
    language: Language = None,
    translate: Translate = False,
    track: Track = 1,
    start: Start = "0",
    end: End = None,
    terms: Terms = None,
    speakers: SpeakerCount = None,
    names: Names = "",
    keep_all: Annotated[bool, Option("--keep-all", help="Skip nothing.")] = False,
    model: Annotated[
        str | None, Option(help="A trained bundle: a folder, s3://... or models:/name/version.")
    ] = None,
    recogniser: RecogniserName = RECOGNISER,
    draft: Annotated[str | None, Option(help="The cheap one. [default: by language]")] = None,
    speaker_model: SpeakerModel = SPEAKER_MODEL,
    rewriter: Annotated[str, Option(help="The model behind --abstractive.")] = REWRITER,
    punctuator: Annotated[
        str | None, Option(metavar="PATH", help="A trained punctuator's folder.")
    ] = None,
    force: Force = False,
) -> None:
    """Summarize audio, video or a transcript (text, captions, a meeting's export)."""
    from rbass.api import Summarizer
    from rbass.runtime.engines import take_over_allocator
    from rbass.text.readers import SUFFIXES, is_transcript

    unwind_on_signals()
    take_over_allocator()
    chosen = _format("summary", form, as_json, out)
    options = _options(context, Options)
    summarizer = Summarizer(**options)
    needed = [*model_files(options), *filter(None, [recording])]
    planner = Planner("summary", chosen, MEDIA_SUFFIXES | SUFFIXES, out, force, needed)
    plan = planner.plan(files or [])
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
        source = _source(task, chosen, recording)
        if not stream:
            yield chosen.render("summary", fitting.summarize(task.source), source)
            return
        shown = None
        for summary in fitting.stream(task.source):
            text = chosen.render("summary", summary, source)
            if task.file or chosen.name == "json":
                yield text
            elif text != shown:
                yield f"--- after {clock(summary.duration or 0)} ---\n{(shown := text)}"

    raise typer.Exit(not Batch(plan, chosen, work, options | {"recording": recording}).run())


@app.command(cls=_Command)
def transcribe(
    context: typer.Context,
    files: Files = None,
    form: Annotated[TranscriptFormat | None, Option("--format", help=_FORMAT_HELP)] = None,
    as_json: AsJson = False,
    out: Out = None,
    language: Language = None,
    translate: Translate = False,
    track: Track = 1,
    start: Start = "0",
    end: End = None,
    terms: Terms = None,
    speakers: SpeakerCount = None,
    names: Names = "",
    recogniser: RecogniserName = RECOGNISER,
    speaker_model: SpeakerModel = SPEAKER_MODEL,
    force: Force = False,
) -> None:
    """Transcribe audio or video, with a time for every word."""
    from rbass import api
    from rbass.runtime.engines import take_over_allocator

    unwind_on_signals()
    take_over_allocator()
    chosen = _format("transcript", form, as_json, out)
    options = _options(context, RecognitionOptions)

    def work(task: Task) -> Iterator[str]:
        transcript = api.transcribe(task.source, **options)
        yield chosen.render("transcript", transcript, _source(task, chosen))

    planner = Planner("transcript", chosen, MEDIA_SUFFIXES, out, force, model_files(options))
    raise typer.Exit(not Batch(planner.plan(files or []), chosen, work, options).run())


def _options(context: typer.Context, kind: type[RecognitionOptions]) -> dict[str, Any]:
    """The command's parameters that are fields of `kind`."""
    options = {each.name: context.params[each.name] for each in fields(kind)}
    options["speakers"] = options["speakers"] or options["speakers"] == 0
    return options | {"terms": ",".join(options["terms"] or []).split(",")}


def _format(kind: str, name: str | None, as_json: bool, out: str | None) -> Format:
    formats = formats_of(kind)
    if as_json and name not in (None, "json"):
        raise InputError(f"give --json or --format {name}, not both")
    if name := "json" if as_json else name:
        return formats[name]
    suffix = Path(out or "").suffix.lower().lstrip(".")
    by_suffix = {each.suffix: each for each in formats.values()}
    if suffix in _OTHER_FORMATS and suffix not in by_suffix:
        raise InputError(
            f"{out}: cannot be written as {suffix}; the formats are {', '.join(formats)}"
        )
    return by_suffix.get(suffix, formats["text"])


def _source(task: Task, chosen: Format, recording: Path | None = None) -> InputInfo:
    from rbass.text.readers import is_transcript

    path, url = recording or task.input.path, None
    if chosen.names_input and path.is_file() and not is_transcript(path):
        near = task.file and os.path.relpath(path.resolve(), task.file.real.parent)
        url = quote(os.fsencode(Path(near).as_posix())) if near else path.resolve().as_uri()
    return InputInfo(task.input.path, printable(task.input.title), url)
