"""Reads a corpus that has no manifest: a folder of recordings, each beside its summary."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rbass.bulk import LINK_SUFFIX
from rbass.data.sources import MEDIA_SUFFIXES, files_in
from rbass.errors import InputError
from rbass.files import read_lines


def paired_fields(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each recording, with what a manifest's line would say of it."""
    texts = {str(path).casefold(): path for path in files_in(folder, frozenset({".txt"}))}
    # In a pod, links stand in for the recordings.
    files = files_in(folder, MEDIA_SUFFIXES | {LINK_SUFFIX})
    for media in sorted(Path(str(path).removesuffix(LINK_SUFFIX)) for path in files):
        if media.suffix.lower() not in MEDIA_SUFFIXES:
            continue
        stem = media.with_suffix("")
        names = (f"{stem}.summary.txt", f"{stem}.txt")
        if not (found := [texts[name] for name in map(str.casefold, names) if name in texts]):
            raise InputError(f"{media}: no summary beside it, as {stem.name}.txt")
        if not (summary := " ".join(read_lines(found[0])).strip()):
            raise InputError(f"{found[0]}: the summary is empty")
        name = media.relative_to(folder).as_posix()
        yield media, {"id": name, "audio": name, "summary": summary}
