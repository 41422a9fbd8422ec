"""Reads a transcript in any format that we know. Each format's reader gives cues."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from rbass.errors import InputError
from rbass.storage.files import read_lines
from rbass.storage.inputs import MEDIA_SUFFIXES, Media, head_of, looks_like_text, name_of
from rbass.text.readers import docx, plain, stamped, unsupported
from rbass.text.readers.cues import Parsed, transcript_of
from rbass.text.readers.markup import without_controls
from rbass.text.transcript import Transcript

MAX_BYTES = 100_000_000
"""JSON with a time on every word takes 25 times the bytes of its text."""
MAX_CHARACTERS = 20_000_000


READERS = (
    "captions",
    "ass",
    "ttml",
    "textgrid",
    "recognised",
    "markdown",
)
"""Modules of this package, in the order in which they are tried. Each is a `Reader`."""


class Reader(Protocol):
    SUFFIXES: Sequence[str]

    def recognises(self, lines: Sequence[str]) -> bool:
        """Whether these lines are in the format, whatever the file is called."""

    def read(self, lines: Sequence[str], name: str) -> Parsed:
        """`name` is the file's, for messages."""


_READERS: list[Reader] = [resolve_name(f"{__name__}.{name}") for name in READERS]
_BY_SUFFIX = {suffix: reader for reader in _READERS for suffix in reader.SUFFIXES}
SUFFIXES = frozenset((".txt", ".docx", *_BY_SUFFIX))
"""Of the files that a run over a folder takes for transcripts."""


def is_transcript(media: Media) -> bool:
    """Or some other document: anything but a recording."""
    if not isinstance(media, Path) or (suffix := media.suffix.lower()) in MEDIA_SUFFIXES:
        return False
    return suffix in SUFFIXES or looks_like_text(head_of(media))


def read_transcript(path: Path, language: str | None = None) -> Transcript:
    """It may have no words. Without `language`, that is detected."""
    name, head = name_of(path), head_of(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name}: a transcript may be up to {MAX_BYTES // 10**6} MB")
    if kind := unsupported.binary(head):
        raise unsupported.refusal(name, kind)
    if docx.recognises(head):
        return _parse(docx.lines_of(path, name, MAX_BYTES), name, "", language)
    try:
        lines = list(read_lines(path))
    except InputError as error:
        raise InputError(str(error).replace(str(path), name, 1)) from None
    return _parse(lines, name, path.suffix.lower(), language)


def parse_transcript(text: str, name: str, language: str | None = None) -> Transcript:
    """`text` is the transcript itself, in any of the formats that are text."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return _parse(lines, name, "", language)


def _parse(lines: Sequence[str], name: str, suffix: str, language: str | None) -> Transcript:
    lines = [_as_typed(line) for line in lines]
    known = next((each for each in _READERS if each.recognises(lines)), None)
    if not known and (kind := unsupported.markup(lines, suffix)):
        raise unsupported.refusal(name, kind)
    reader = known or _BY_SUFFIX.get(suffix)
    reading = reader.read(lines, name) if reader else stamped.read(lines) or plain.read(lines)
    if sum(len(cue.text) for cue in reading.cues) > MAX_CHARACTERS:
        raise InputError(f"{name}: a transcript may hold up to {MAX_CHARACTERS:,} characters")
    return transcript_of(reading, name, language)


def _as_typed(line: str) -> str:
    """Word and web pages put in no-break spaces, and macOS parts a letter from its accent."""
    return unicodedata.normalize("NFC", without_controls(line)).replace("\xa0", " ")
