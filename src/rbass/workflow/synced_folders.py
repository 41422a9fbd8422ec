"""Folders that outlive a process: checkpoints, and runs that MLflow has yet to receive."""

import shutil
from pathlib import Path

from rbass.storage import s3


class SyncedFolders:
    """Named folders under `root`. With `uri`, S3 holds them and `root` is a working copy."""

    def __init__(self, root: Path, uri: str | None = None) -> None:
        self._root, self._uri = root, uri

    def open(self, name: str) -> Path:
        folder = self._root / name
        folder.mkdir(parents=True, exist_ok=True)
        s3.in_parallel(
            lambda item: s3.download(item[1], folder / item[0]), self._stored(name).items()
        )
        return folder

    def save(self, name: str) -> None:
        """Uploads in the order of the files' names, then deletes what the folder no longer has."""
        if self._uri:
            folder = self._root / name
            files = sorted(
                p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()
            )
            for file in files:
                s3.upload(folder / file, f"{self._uri}/{name}/{file}")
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
