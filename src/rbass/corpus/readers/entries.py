"""What the readers of every corpus layout give, and how they find their files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import isfile
from pathlib import Path
from typing import Any

from rbass.storage import s3
from rbass.storage.files import read_lines
from rbass.storage.remote import LINK_SUFFIX, locate

# Enough for downloads/how2_release/data/cv05_sum, given downloads.
_DEEPEST_FOLDER = 3


@dataclass(frozen=True)
class Entry:
    """What a manifest's line would say of a recording, and where that was read."""

    file: Path
    line: int | None
    fields: dict[str, Any]
    derived: dict[str, Any] = field(default_factory=dict)
    """Fields of a recording that no manifest may set, such as a command."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)


def is_there(path: Path) -> bool:
    """In a pod, a link stands in for most of a corpus's files."""
    return isfile(path) or isfile(f"{path}{LINK_SUFFIX}")


def located(name: str, folder: Path) -> str:
    return name if s3.is_uri(name) else locate(folder / name)


def fetched(path: Path) -> Path:
    if not isfile(path) and s3.is_uri(location := locate(path)):
        s3.download(location, path)
    return path


def corpus_lines(path: Path) -> Iterator[str]:
    return read_lines(fetched(path))


def folders_in(corpus: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `Path.walk`, in order, to a small depth and without what is hidden."""
    for folder, folders, names in corpus.walk(follow_symlinks=True):
        deeper = len(folder.parts) - len(corpus.parts) < _DEEPEST_FOLDER
        folders[:] = sorted(name for name in folders if deeper and not name.startswith("."))
        shown = {name.removesuffix(LINK_SUFFIX) for name in names if not name.startswith(".")}
        yield folder, folders, sorted(shown)
