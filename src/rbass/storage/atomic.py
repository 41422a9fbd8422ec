"""Writes a file whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` unless the block fails.

    It keeps the permissions of the file that it replaces. A link at `path` is not followed.
    """
    partial = path.with_name(f".{token_hex(6)}.partial")
    old = path.stat() if path.is_file() and not path.is_symlink() else None
    try:
        partial.touch(0o600 if old else 0o666, exist_ok=False)
        yield partial
        if old and sys.platform != "win32":
            # Only root can give a file away, but anyone can keep a group that they are in.
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):
                    os.chown(partial, owner, group)
            partial.chmod(stat.S_IMODE(old.st_mode))
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def write_whole(path: Path, contents: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(contents)
