"""Hub models in an engine's format: fetched and converted once, then read from the cache."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from rbass.errors import InputError
from rbass.runtime.hub import located
from rbass.runtime.progress import say


def converted(name: str) -> Path:
    """CTranslate2's folder of a model given by its hub name, or by a folder in either format."""
    name = located(name)
    if (Path(name) / "model.bin").is_file():
        return Path(name)
    return cached_conversion(name, "int8", "rbass.runtime.convert")


def cached_conversion(name: str, suffix: str, converter: str) -> Path:
    """The file or folder that a module makes of a model, when it calls `run_converter`."""
    given, label = Path(name), name.replace("/", "--")
    if given.is_dir():
        files = sorted(given.resolve().iterdir())
        state = str([(file, file.stat().st_mtime_ns) for file in files])
        label = hashlib.sha256(state.encode()).hexdigest()[:32]
    cache = Path(os.environ.get("RBASS_CACHE") or user_cache_path("rbass")) / "models"
    folder = cache / f"{label}.{suffix}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / ".lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not folder.exists():
                say(f"Fetching and converting {name}, once")
                _convert_apart(converter, name, Path(scratch) / "model")
                (Path(scratch) / "model").rename(folder)
    return folder


def _convert_apart(converter: str, name: str, folder: Path) -> None:
    """In another process, so that this one never holds the full-size weights."""
    command = [sys.executable, "-P", "-m", converter, name, str(folder)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise InputError(done.stdout.strip() or f"{name}: cannot convert the model")


def run_converter(convert: Callable[[str, Path], None]) -> None:
    """The other end of `_convert_apart`."""
    try:
        convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # tokenizers raises no narrower kind
        cause = f"{sys.argv[1]}: cannot load the model ({' '.join(str(error).split())[:200]})"
        print(error if isinstance(error, InputError) else cause)
        sys.exit(1)
