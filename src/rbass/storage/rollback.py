"""Undoes a change to several files that failed half-way."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def undone_on_failure(paths: Iterable[Path]) -> Iterator[None]:
    """Those that are small files get their contents back, and those that were absent go.

    So do the folders that were made for them, unless something else has been put there.
    """
    paths = [Path(os.path.abspath(path)) for path in paths]
    contents = {path: path.read_bytes() for path in paths if os.path.isfile(path)}
    absent = [path for path in paths if not os.path.lexists(path)]
    folders = {folder for path in absent for folder in path.parents if not os.path.lexists(folder)}
    try:
        yield
    except BaseException:
        for path in absent:
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        for path, before in contents.items():
            if not path.exists() or path.read_bytes() != before:
                path.write_bytes(before)
        raise
