"""A run's pretrained models: each by its revision on the hub, or as a copy in the store."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from rbass.runtime import hub
from rbass.runtime.progress import say
from rbass.storage import s3
from rbass.workflow.object_store import ObjectStore, fetch_output

CACHE_VARIABLE = "RBASS_CACHE"


def pin_models(
    names: Iterable[str], store: ObjectStore, in_store: bool, upload: bool
) -> dict[str, str]:
    """Each one's revision or URI. A folder always goes by the store."""
    sources = {}
    for name in names:
        if not (in_store or Path(name).is_dir()):
            sources[name] = hub.latest_revision(name)
            continue
        folder = Path(name) if Path(name).is_dir() else hub.download(name, None)
        if upload:
            say(f"{name}: copying the model to the store")
        sources[name] = store.put(folder) if upload else store.uri_of(folder)
    return sources


def fetchers(
    names: Iterable[str], sources: Mapping[str, str], temporary: Path
) -> dict[str, Callable[[], Path]]:
    """Without a source, a name is the hub's latest, or else a folder that the pod has."""
    folder = Path(os.environ.get(CACHE_VARIABLE) or temporary) / "stored"
    return {
        name: cache(partial(_fetch, name, sources.get(name), folder))
        for name in names
        if name in sources or not Path(name).is_dir()
    }


def _fetch(name: str, source: str | None, stored: Path) -> Path:
    if not (source and s3.is_uri(source)):
        return hub.download(name, source)
    # bert-score tells a model's kind by its name.
    folder = stored / f"{Path(source).stem}-{Path(name).name}"
    if not folder.exists():
        stored.mkdir(parents=True, exist_ok=True)
        partial_copy = fetch_output(source, Path(tempfile.mkdtemp(dir=stored)))
        try:
            partial_copy.rename(folder)
        except OSError:
            # Another pod that shares the volume was first.
            shutil.rmtree(partial_copy)
    return folder
