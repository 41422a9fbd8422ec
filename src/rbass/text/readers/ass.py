"""SubStation Alpha: ASS and SSA. pysubs2 would not follow a file's own `Format` line."""

from collections.abc import Sequence
from itertools import islice

import regex

from rbass.errors import InputError
from rbass.text.clock import seconds_in
from rbass.text.readers.cues import Cue, Parsed
from rbass.text.readers.turns import with_speakers

SUFFIXES = (".ass", ".ssa")
_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_DRAWING = regex.compile(r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?:\{[^{}]*\\p0[^{}]*\}|$)")
_OVERRIDE = regex.compile(r"(?<!\\)\{[^{}]*\}")
_ESCAPE = regex.compile(r"\\([Nnh{}])")
_ESCAPED = {"N": "\n", "n": "\n", "h": " "}


def recognises(lines: Sequence[str]) -> bool:
    opening = islice(filter(None, map(str.strip, lines)), 5)
    return any(line.lower() == "[script info]" for line in opening)


def read(lines: Sequence[str], name: str) -> Parsed:
    fields, section = _USUAL_FIELDS.split(","), ""
    # A line is repeated on another layer to give it an outline.
    cues: dict[Cue, None] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        kind, _, rest = line.partition(":")
        if line.startswith("["):
            section = line.lower()
        elif section == "[events]" and kind.lower() == "format":
            fields = [field.strip().lower() for field in rest.split(",")]
        elif kind.lower() == "dialogue":
            try:
                cues[_cue(dict(zip(fields, rest.split(",", len(fields) - 1), strict=True)))] = None
            except InputError, KeyError, ValueError:
                raise InputError(f"{name}:{number}: not a line of {', '.join(fields)}") from None
    return Parsed(with_speakers(sorted(cues, key=lambda cue: cue.start or 0)))


def _cue(event: dict[str, str]) -> Cue:
    text = _OVERRIDE.sub("", _DRAWING.sub("", event["text"]))
    text = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)
    speaker = (event.get("name") or event.get("actor") or "").strip()
    return Cue(text.strip(), seconds_in(event["start"]), seconds_in(event["end"]), speaker or None)
