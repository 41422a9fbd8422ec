"""Where a result goes: down a stream, or into a file that it may replace."""

import os
import stat
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from rbass.errors import InputError
from rbass.storage.atomic import write_whole
from rbass.storage.inputs import head_of, looks_like_text

Identity = tuple[int, int]
_MOST_LINKS = 40


class StreamError(OSError):
    """No further result can be delivered."""


def identity(file: Path | int) -> Identity | None:
    """What a regular file's names, links and descriptors have in common."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None


def descriptor_named(path: Path) -> int | None:
    """The 1 of /dev/stdout. Opened by name, it would lose its place in a redirected file."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


def open_descriptor(descriptor: int) -> BinaryIO | None:
    """None unless it is open for writing."""
    try:
        os.write(descriptor, b"")
    except OSError, OverflowError:
        return None
    return open(descriptor, "wb", closefd=False)


class Stream:
    """A descriptor, a named pipe or a device. Results are added to it."""

    def __init__(self, file: BinaryIO | None, name: str) -> None:
        if file is None:
            raise InputError(f"{name}: is closed")
        self._file, self._name = file, name

    def write(self, contents: bytes) -> None:
        try:
            self._file.write(contents)
            self._file.flush()
        except OSError as error:
            # Else Python would try again as it exits, and say so.
            with suppress(OSError):
                self._file.close()
            raise StreamError(error.errno, error.strerror, self._name) from None


class NamedFile:
    """A file that the user named. A link to it is followed."""

    def __init__(self, path: Path, inputs: Set[Identity]) -> None:
        self.path, self._inputs = path, inputs

    def check(self) -> None:
        """Refuses now what would otherwise be lost, or would fail once the work is done."""
        if identity(self.path) in self._inputs:
            raise InputError(f"{self.path}: is an input, and would be overwritten")
        if self.path.is_file():
            if not looks_like_text(head_of(self.path)):
                raise InputError(f"{self.path}: holds a recording or other data, not a result")
            if not (self.path.stat().st_mode & 0o222 and os.access(self.path, os.W_OK)):
                raise InputError(f"{self.path}: is read-only")
        check_folder(self.path, self.real.parent)

    def write(self, contents: bytes) -> None:
        self.real.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.real, contents)

    @property
    def real(self) -> Path:
        """Where the result will lie."""
        return Path(os.path.realpath(self.path))


def check_folder(path: Path, folder: Path) -> None:
    """`folder`, in which `path` is to be saved, takes files or can be made."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise InputError(f"{path}: cannot be saved, as {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{path}: cannot be saved, as the folder {nearest} is read-only")
