"""Hub models in CTranslate2's format: fetched and converted once, then read from the cache."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from rbass.errors import InputError
from rbass.runtime.progress import say


def converted(name: str) -> Path:
    """The folder of a model given by its hub name, or by a folder in either format."""
    given = Path(name)
    if (given / "model.bin").is_file():
        return given
    label = name.replace("/", "--")
    if given.is_dir():
        files = sorted(given.resolve().iterdir())
        state = str([(file, file.stat().st_mtime_ns) for file in files])
        label = hashlib.sha256(state.encode()).hexdigest()[:32]
    cache = Path(os.environ.get("RBASS_CACHE") or user_cache_path("rbass")) / "models"
    folder = cache / f"{label}.int8"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / ".lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not folder.exists():
                say(f"Fetching and converting {name}, once")
                _convert_apart(name, Path(scratch) / "model")
                (Path(scratch) / "model").rename(folder)
    return folder


def _convert_apart(name: str, folder: Path) -> None:
    """In another process, so that this one never holds the full-size weights."""
    command = [sys.executable, "-P", "-m", "rbass.runtime.convert", name, str(folder)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise InputError(done.stdout.strip() or f"{name}: cannot convert the model")
