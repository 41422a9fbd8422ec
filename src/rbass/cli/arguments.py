"""The options that the commands for recordings share."""

from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Context, Option
from typer.core import TyperCommand

from rbass.errors import InputError
from rbass.formats import Format, formats_of
from rbass.options import RecognitionOptions

if TYPE_CHECKING:
    _SummaryFormat = str
else:
    _SummaryFormat = Literal[*formats_of("summary")]

_OTHER_FORMATS = ("doc", "docx", "odt", "pdf", "xlsx", "csv", "html", "srt", "vtt")
FORMAT_HELP = "[default: by the name of --out, else text]"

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
Recording = Annotated[
    Path | None,
    Option(exists=True, dir_okay=False, help="What the page of a transcript should play."),
]
KeepAll = Annotated[bool, Option("--keep-all", help="Skip nothing.")]
Draft = Annotated[str | None, Option(help="The cheap one. [default: by language]")]
Llm = Annotated[str, Option(help="A hub name, a GGUF file, or an OpenAI-compatible server's URL.")]
LlmModel = Annotated[str | None, Option(help="Which of a server's models. [default: its only one]")]
Punctuator = Annotated[str | None, Option(metavar="PATH", help="A trained punctuator's folder.")]
SummaryFormat = Annotated[_SummaryFormat | None, Option("--format", help=FORMAT_HELP)]


class WithSpeakers(TyperCommand):
    """Typer has no option whose value may be left out, so a bare --speakers is given 0."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = zip_longest(args, args[1:], fillvalue="")
        filled = [
            f"{each}=0" if each == "--speakers" and not after.isdecimal() else each
            for each, after in pairs
        ]
        return super().parse_args(ctx, filled)


def options_of(context: Context, kind: type[RecognitionOptions]) -> dict[str, Any]:
    """The command's parameters that are fields of `kind`."""
    given = context.params
    options = {each.name: given[each.name] for each in fields(kind) if each.name in given}
    options["speakers"] = kind.speakers if given["speakers"] is None else given["speakers"] or True
    return options | {"terms": ",".join(options["terms"] or []).split(",")}


def format_of(kind: str, name: str | None, as_json: bool, out: str | None) -> Format:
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
