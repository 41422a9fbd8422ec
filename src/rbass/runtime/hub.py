"""Which copy of a named model is loaded: the hub's latest, unless a run has pinned another."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rbass.errors import InputError, Outage

_DESCRIPTIONS = ["*.json", "*.txt", "*.model"]
_fetchers: dict[str, Callable[[], Path]] = {}


@contextmanager
def pinned(fetchers: Mapping[str, Callable[[], Path]]) -> Iterator[None]:
    """Each gives its model's folder, and is called only if the model is used."""
    _fetchers.update(fetchers)
    try:
        yield
    finally:
        _fetchers.clear()


def located(name: str) -> str:
    """What to give a library in place of the name."""
    return str(_fetchers[name]()) if name in _fetchers else name


def latest_revision(name: str) -> str:
    from huggingface_hub import hf_hub_download

    with _asking_for(name):
        return Path(hf_hub_download(name, "config.json")).parent.name


def download(name: str, revision: str | None) -> Path:
    """Of the many formats that a repository may hold, only the weights that are loaded."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    for weights in ("*.safetensors", "*.bin"):
        with _asking_for(name):
            wanted = [*_DESCRIPTIONS, weights]
            found = snapshot_download(
                name, revision=revision, allow_patterns=wanted, ignore_patterns="*/*"
            )
        if any(Path(found).glob(weights)):
            break
    return Path(found)


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    from httpx2 import HTTPError
    from huggingface_hub import errors

    refusals = (
        errors.HFValidationError,
        errors.RepositoryNotFoundError,
        errors.RevisionNotFoundError,
        errors.RemoteEntryNotFoundError,
    )
    try:
        yield
    except (*refusals, HTTPError, OSError, RuntimeError) as error:
        kind = InputError if isinstance(error, refusals) else Outage
        raise kind(f"{name}: cannot fetch the model ({str(error).splitlines()[0]})") from None
