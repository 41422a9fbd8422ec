"""`rbass summarize` and `rbass transcribe`."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args
from urllib.parse import quote

import typer
from typer import Argument, Option

from rbass.errors import InputError
from rbass.options import RECOGNISER, REWRITER
from rbass.text.clock import clock

if TYPE_CHECKING:
    from rbass.api import Summary
    from rbass.cli.batch import Task

app = typer.Typer()

SummaryFormat = Literal["text", "markdown", "html", "json"]
TranscriptFormat = Literal["text", "srt", "vtt", "json"]
_SUFFIXES = {"text": "txt", "markdown": "md"}
_OTHER_FORMATS = ("doc", "docx", "odt", "pdf", "xlsx", "csv", "html", "srt", "vtt")
_FORMAT_HELP = "[default: by the name of --out, else text]"

Files = Annotated[
    list[Path] | None, Argument(metavar="FILE", help="Files or folders. - or none reads stdin.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Out = Annotated[
    Path | None, Option("--out", "--output", "-o", help="A file; for several inputs, a folder.")
]
Force = Annotated[bool, Option("--force", help="Redo what a run over a folder has done.")]
Language = Annotated[str | None, Option(help="A code such as en or hu. [default: detected]")]
Track = Annotated[int, Option(min=1, help="Which audio track, from 1.")]
Start = Annotated[str, Option(metavar="TIME", help="As 90 or 1:30.")]
End = Annotated[str | None, Option(metavar="TIME", help="As --start. [default: the end]")]
Terms = Annotated[
    list[str] | None, Option("--terms", "--term", help="Names and terms to favour, with commas.")
]
Recogniser = Annotated[str, Option(help="The accurate Whisper model: a hub name or a folder.")]


@app.command()
def summarize(
    files: Files = None,
    sentences: Annotated[int | None, Option(min=1, help="[default: by the input's length]")] = None,
    words: Annotated[int | None, Option(min=1, help="A length in words instead.")] = None,
    abstractive: Annotated[
        bool, Option("--abstractive", help="Let a language model condense it.")
    ] = False,
    form: Annotated[SummaryFormat | None, Option("--format", help=_FORMAT_HELP)] = None,
    as_json: AsJson = False,
    out: Out = None,
    stream: Annotated[bool, Option("--stream", help="Update it as audio arrives.")] = False,
    language: Language = None,
    track: Track = 1,
    start: Start = "0",
    end: End = None,
    terms: Terms = None,
    keep_all: Annotated[bool, Option("--keep-all", help="Turn the gate off.")] = False,
    model: Annotated[
        str | None, Option(help="A trained bundle: a folder, s3://... or models:/name/version.")
    ] = None,
    recogniser: Recogniser = RECOGNISER,
    draft: Annotated[str | None, Option(help="The cheap one. [default: by language]")] = None,
    rewriter: Annotated[str, Option(help="The model behind --abstractive.")] = REWRITER,
    punctuator: Annotated[Path | None, Option(help="A trained punctuator's folder.")] = None,
    force: Force = False,
) -> None:
    """Summarize audio, video or a transcript (text, captions, a meeting's export)."""
    from rbass.api import Summarizer
    from rbass.cli.batch import Batch
    from rbass.runtime.engines import take_over_allocator
    from rbass.storage.inputs import MEDIA_SUFFIXES
    from rbass.text.readers import SUFFIXES

    take_over_allocator()
    suffix = _suffix(form, as_json, out, get_args(SummaryFormat))
    if stream and suffix == "html" and not out:
        raise InputError("a page that is kept up to date needs a file: give --out")
    options = dict(
        **_listening(language, track, start, end, terms, recogniser),
        sentences=sentences,
        words=words,
        abstractive=abstractive,
        keep_all=keep_all,
        model=model,
        draft=draft,
        rewriter=rewriter,
        punctuator=punctuator,
    )
    summarizer = Summarizer(**options)
    summarizer.load()

    def work(task: "Task") -> Iterator[str]:
        if not stream:
            yield _render(summarizer.summarize(task.source), task, suffix)
            return
        shown = None
        for summary in summarizer.stream(task.source):
            text = _render(summary, task, suffix)
            if task.target or suffix == "json":
                yield text
            elif text != shown:
                yield f"--- after {clock(summary.duration or 0)} ---\n{(shown := text)}"

    batch = Batch("summary", suffix, MEDIA_SUFFIXES | SUFFIXES, out, force, options)
    raise typer.Exit(bool(batch.run(files or [], work)))


@app.command()
def transcribe(
    files: Files = None,
    form: Annotated[TranscriptFormat | None, Option("--format", help=_FORMAT_HELP)] = None,
    as_json: AsJson = False,
    out: Out = None,
    language: Language = None,
    track: Track = 1,
    start: Start = "0",
    end: End = None,
    terms: Terms = None,
    recogniser: Recogniser = RECOGNISER,
    force: Force = False,
) -> None:
    """Transcribe audio or video, with a time for every word."""
    from rbass import api
    from rbass.cli.batch import Batch
    from rbass.formats import transcripts
    from rbass.runtime.engines import take_over_allocator
    from rbass.storage.inputs import MEDIA_SUFFIXES

    take_over_allocator()
    suffix = _suffix(form, as_json, out, get_args(TranscriptFormat))
    options = _listening(language, track, start, end, terms, recogniser)
    writers = {"txt": transcripts.as_text, "srt": transcripts.as_srt, "vtt": transcripts.as_vtt}

    def work(task: "Task") -> Iterator[str]:
        transcript = api.transcribe(task.source, **options)
        yield _json(task, transcript.to_dict()) if suffix == "json" else writers[suffix](transcript)

    batch = Batch("transcript", suffix, MEDIA_SUFFIXES, out, force, options)
    raise typer.Exit(bool(batch.run(files or [], work)))


def _listening(
    language: str | None,
    track: int,
    start: str,
    end: str | None,
    terms: list[str] | None,
    recogniser: str,
) -> dict[str, Any]:
    return {
        "language": language,
        "track": track,
        "start": start,
        "end": end,
        "terms": ",".join(terms or []).split(","),
        "recogniser": recogniser,
    }


def _suffix(form: str | None, as_json: bool, out: Path | None, formats: tuple[str, ...]) -> str:
    if as_json and form not in (None, "json"):
        raise InputError(f"give --json or --format {form}, not both")
    if form := "json" if as_json else form:
        return _SUFFIXES.get(form, form)
    named = out.suffix.lower().lstrip(".") if out else ""
    if named in [_SUFFIXES.get(each, each) for each in formats]:
        return named
    if named in _OTHER_FORMATS:
        raise InputError(
            f"{out}: cannot be written as {named}; the formats are {', '.join(formats)}"
        )
    return "txt"


def _render(summary: "Summary", task: "Task", suffix: str) -> str:
    from rbass.formats import summaries
    from rbass.text.readers import is_transcript

    if suffix == "json":
        return _json(task, summary.to_dict())
    if suffix == "txt":
        return summaries.as_text(summary)
    if suffix == "md":
        return summaries.as_markdown(summary, task.title)
    url = None
    if task.path.is_file() and not is_transcript(task.path):
        media = task.path.resolve()
        near = task.target and os.path.relpath(media, task.target.resolve().parent)
        url = quote(os.fsencode(near)) if near else media.as_uri()
    return summaries.as_html(summary, task.title, url)


def _json(task: "Task", fields: dict[str, Any]) -> str:
    return json.dumps({"file": str(task.path), **fields}, ensure_ascii=False)
