"""Tells recordings from transcripts, in files, folders and pipes."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rbass.errors import InputError

Source = str | os.PathLike[str] | BinaryIO
Media = Path | BinaryIO
_MEDIA = """
3gp aac ac3 aif aiff amr ape asf au avi caf flac flv m2ts m4a m4b m4v mka mkv mov mp2 mp3 mp4 mpeg
mpg mts oga ogg ogv opus sph spx ts w64 wav webm wma wmv wv
"""
MEDIA_SUFFIXES = frozenset(f".{name}" for name in _MEDIA.split())
_HEAD_BYTES = 2048
_CONTROL = re.compile(rb"[\x00-\x06\x10-\x19]")
# UTF-16 and UTF-32, Word, PDF, and old Word.
_TEXT_SIGNATURES = (
    b"\xff\xfe",
    b"\xfe\xff",
    b"\0\0\xfe\xff",
    b"PK\3\4",
    b"%PDF",
    b"\xd0\xcf\x11\xe0",
)


class _Copy(Path):
    """What came down a pipe, kept in a file."""

    label: str


def name_of(media: Media) -> str:
    if isinstance(media, Path):
        return media.label if isinstance(media, _Copy) else str(media)
    name = getattr(media, "name", "<stream>")
    return "<stdin>" if name == 0 else str(name)


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


@contextmanager
def opened(source: Source, live: bool = False) -> Iterator[Media]:
    """A file. A pipe is copied to one, since many formats need seeking, unless it is live audio."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            # Unlike `Path.exists`, this takes a name that is too long, such as a text itself.
            if not os.path.exists(path):
                raise InputError(f"{str(path)[:300]}: no such file")
            if path.is_dir():
                raise InputError(f"{path}: is a folder, not a file")
            if path.is_file():
                yield path
                return
            source = stack.enter_context(path.open("rb", buffering=0))
        pipe: Any = _Pipe(source)
        if live and not (source.seekable() or looks_like_text(pipe.head)):
            yield pipe
            return
        copy = _Copy(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        copy.label = pipe.name
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy


def looks_like_text(head: bytes) -> bool:
    """Or like a document. Anything else may be a recording."""
    return head.startswith(_TEXT_SIGNATURES) or not _CONTROL.search(head)


class _Pipe:
    """Shows its first bytes, and never waits for more than has arrived."""

    def __init__(self, stream: BinaryIO) -> None:
        if isinstance(stream, io.TextIOBase):
            raise InputError(f"{name_of(stream)}: open it in binary mode")
        self.name, self._read = name_of(stream), getattr(stream, "read1", stream.read)
        self.head = b""
        while len(self.head) < _HEAD_BYTES and (more := self._read(_HEAD_BYTES)):
            self.head += more

    def read(self, size: int) -> bytes:
        part, self.head = self.head[:size], self.head[size:]
        return part or self._read(size)
