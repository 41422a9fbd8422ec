"""Folders that outlive a process: checkpoints, and runs that MLflow has yet to receive."""

import shutil
from pathlib import Path

from rbass.storage import s3


class SyncedFolders:
    """Named folders under `root`. With `uri`, S3 holds them and `root` is a working copy."""

    def __init__(self, root: Path, uri: str | None = None) -> None:
        self._root, self._uri = root, uri
        self._synced: set[tuple[object, ...]] = set()

    def open(self, name: str) -> Path:
        folder = self._root / name
        folder.mkdir(parents=True, exist_ok=True)
        s3.in_parallel(
            lambda item: s3.download(item[1], folder / item[0]), self._stored(name).items()
        )
        self._synced |= {_version(folder / file) for file in self._stored(name)}
        return folder

    def save(self, name: str) -> None:
        """Uploads new files in the order of their names, then deletes what the folder has lost."""
        if self._uri:
            folder = self._root / name
            files = sorted(
                p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()
            )
            for file in files:
                if (version := _version(folder / file)) not in self._synced:
                    s3.upload(folder / file, f"{self._uri}/{name}/{file}")
                    self._synced.add(version)
            s3.in_parallel(s3.delete, [u for f, u in self._stored(name).items() if f not in files])

    def remove(self, name: str) -> None:
        shutil.rmtree(self._root / name, ignore_errors=True)
        for uri in reversed(self._stored(name).values()):
            s3.delete(uri)

    def holding(self, file: str) -> list[str]:
        """The names of the folders that have this file."""
        if not self._uri:
            return sorted(path.parent.name for path in self._root.glob(f"*/{file}"))
        return [uri.split("/")[-2] for uri in s3.under(f"{self._uri}/") if uri.endswith(f"/{file}")]

    def _stored(self, name: str) -> dict[str, str]:
        prefix = f"{self._uri}/{name}/"
        return {uri.removeprefix(prefix): uri for uri in s3.under(prefix)} if self._uri else {}


def _version(path: Path) -> tuple[object, ...]:
    found = path.stat()
    return path, found.st_ino, found.st_size, found.st_mtime_ns
