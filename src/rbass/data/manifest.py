"""Reads users' JSON Lines manifests. docs/corpora.md describes the format."""

import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rbass import s3
from rbass.bulk import locate
from rbass.data.pairs import paired_fields
from rbass.errors import InputError, describe
from rbass.files import read_lines
from rbass.records import SPLITS, Recording, Split

_SPLIT_NAMES: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def is_manifest(name: str) -> bool:
    return name.lower().endswith((".jsonl", ".jsonl.gz")) and not name.startswith(".")


def read_corpus(corpus: Path, needs_media: bool) -> Iterator[Recording]:
    """Every recording of a manifest, a folder of them or a folder of media, with absolute paths."""
    if not corpus.exists():
        raise InputError(f"{corpus}: no such file or folder")
    manifests = [corpus]
    if corpus.is_dir():
        manifests = sorted(path for path in corpus.iterdir() if is_manifest(path.name))
    return _listed(manifests, needs_media) if manifests else _paired(corpus)


def _paired(folder: Path) -> Iterator[Recording]:
    recordings = []
    for media, fields in paired_fields(folder):
        parts = media.relative_to(folder).parts[:-1]
        split = next((part for part in parts if part.lower() in _SPLIT_NAMES), None)
        recordings.append((_parse({**fields, "split": split}, folder / "_", 0), split))
    if not recordings:
        raise InputError(
            f"{folder}: the folder holds no .jsonl or .jsonl.gz manifest, and no audio"
        )
    unplaced = [recording for recording, split in recordings if not split]
    unplaced.sort(key=lambda recording: zlib.crc32(recording.id.encode()))
    # Among a few recordings, the hashes may leave a split with none.
    for wanted in SPLITS:
        counts = Counter(recording.split for recording, _ in recordings)
        spare = [recording for recording in unplaced if counts[recording.split] > 1]
        if spare and not counts[wanted]:
            spare[0].split = wanted
    return (recording for recording, _ in recordings)


def _listed(manifests: list[Path], needs_media: bool) -> Iterator[Recording]:
    seen: set[str] = set()
    for path in manifests:
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            try:
                recording = _parse(json.loads(line, object_pairs_hook=_fold_keys), path, number)
                _check(recording, needs_media)
                if recording.id in seen:
                    raise ValueError(f"the id {recording.id!r} is used twice")
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{path}:{number}: not a JSON object on one line ({error.msg})"
                ) from None
            except ValidationError as error:
                raise InputError(f"{path}:{number}: {describe(error)}") from None
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}:{number}: {error}") from None
            seen.add(recording.id)
            yield recording


def _parse(fields: object, path: Path, number: int) -> Recording:
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    identifier = fields.get("id", fields.get("audio", fields.get("features")))
    identifier = f"{path.name}:{number}" if identifier is None else identifier
    segments = _list_under(fields, "transcript", "sentences", "text")
    recording = Recording.model_validate(
        {
            **fields,
            "id": identifier,
            "split": _split(fields.get("split"), path, str(identifier)),
            "transcript": [{"text": part} if isinstance(part, str) else part for part in segments],
            "summaries": _list_under(fields, "summaries", "summary"),
        }
    )
    recording.summaries = [" ".join(text.split()) for text in recording.summaries if text.strip()]
    for name in ("audio", "features"):
        if relative := getattr(recording, name):
            setattr(recording, name, locate(Path(os.path.abspath(path.parent / relative))))
    return recording


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in pairs if value is not None}


def _list_under(fields: dict[str, Any], *names: str) -> list[Any]:
    """The value of the first of `names` that is given."""
    value: Any = next((fields[name] for name in names if fields.get(name)), [])
    return value if isinstance(value, list) else [value]


def _split(given: object, path: Path, identifier: str) -> Split:
    if given:
        if (name := str(given).strip().lower()) not in _SPLIT_NAMES:
            raise ValueError(f"split: {given!r} is not train, val or test")
        return _SPLIT_NAMES[name]
    parts = re.findall("[a-z]+", path.name.lower())
    named = {_SPLIT_NAMES[part] for part in parts if part in _SPLIT_NAMES}
    if len(named) > 1:
        raise ValueError("the file's name fits several splits; give each record a `split`")
    if named:
        return named.pop()
    # By id, so that a recording stays in its split when the corpus grows.
    tenth = zlib.crc32(identifier.encode()) % 10
    return "test" if tenth == 0 else "val" if tenth == 1 else "train"


def _check(recording: Recording, needs_media: bool) -> None:
    if not (recording.text or (recording.audio and recording.summaries)):
        raise ValueError("no transcript, nor `audio` and a summary to make one from")
    if recording.text and not needs_media:
        return
    if not (recording.audio or recording.features):
        raise ValueError("no `audio` or `features`; for transcripts, use the how2-text recipe")
    if not (s3.is_uri(recording.media) or Path(recording.media).is_file()):
        raise ValueError(f"{recording.media}: no such file")
