"""Finds a trained bundle in a folder, on S3, or in MLflow's registry."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rbass.errors import InputError
from rbass.storage import s3


@contextmanager
def fetched(location: str) -> Iterator[Path]:
    """Its folder, which for a download lasts as long as the context."""
    with tempfile.TemporaryDirectory() as scratch:
        if s3.is_uri(location):
            folder = _from_s3(location, Path(scratch))
        elif location.startswith(("models:/", "runs:/")):
            from rbass.workflow.tracking.client import download

            folder = download(location, Path(scratch))
        elif not (folder := Path(location)).is_dir():
            raise InputError(f"{location}: no such folder; give a folder, s3://… or models:/…")
        # A stage's output holds its bundle one level down.
        for candidate in (folder, folder / "bundle"):
            if (candidate / "bundle.json").is_file():
                yield candidate
                return
        raise InputError(f"{location}: not a model bundle, as it has no bundle.json")


def _from_s3(uri: str, folder: Path) -> Path:
    if uri.endswith(".json"):
        from rbass.workflow.object_store import fetch_output

        return fetch_output(uri, folder)
    for prefix in (f"{uri.rstrip('/')}/", f"{uri.rstrip('/')}/bundle/"):
        # Looked for first, so that a wrong prefix does not download a whole bucket.
        if s3.exists(f"{prefix}bundle.json"):
            names = {each: each.removeprefix(prefix) for each in s3.under(prefix)}
            files = [pair for pair in names.items() if pair[1] and "/" not in pair[1]]
            s3.in_parallel(lambda pair: s3.download(pair[0], folder / pair[1]), files)
            break
    return folder
