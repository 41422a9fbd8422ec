"""Media and features, which a pod reads from S3 as it needs them rather than copying them all.

In a pod, such a file is stood in for by a link: a file beside its place that holds its URI.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rbass.storage import s3
from rbass.storage.files import sha256

LINK_SUFFIX = ".s3-link"


def link(path: Path, uri: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Path(f"{path}{LINK_SUFFIX}").write_text(uri)


def locate(path: Path) -> str:
    """The URI that stands in for the file, or else its path."""
    stand_in = Path(f"{path}{LINK_SUFFIX}")
    return stand_in.read_text() if stand_in.exists() else str(path)


def read_range(location: str, offset: int, length: int) -> bytes:
    if s3.is_uri(location):
        return s3.read(location, offset, length)
    with open(location, "rb") as file:
        file.seek(offset)
        return file.read(length)


def will_read(path: str, offset: int, length: int) -> None:
    """Asks the kernel to read ahead, where it takes such advice."""
    if hasattr(os, "posix_fadvise"):
        with open(path, "rb", buffering=0) as file:
            os.posix_fadvise(file.fileno(), offset, length, os.POSIX_FADV_WILLNEED)


@contextmanager
def local_copy(location: str) -> Iterator[Path]:
    if not s3.is_uri(location):
        yield Path(location)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, location.rpartition("/")[2])
        s3.download(location, path)
        yield path


def hashes(folder: Path) -> dict[str, str]:
    """Each file's SHA-256 by its relative path. A link's object is named after its own."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if name.endswith(LINK_SUFFIX):
            found[name.removesuffix(LINK_SUFFIX)] = path.read_text().rpartition("/")[2]
        elif path.is_file():
            found[name] = sha256(path)
    return dict(sorted(found.items()))
