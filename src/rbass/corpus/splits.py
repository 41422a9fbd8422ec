"""Which split a recording is in."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rbass.corpus.readers.entries import Entry
from rbass.corpus.records import SPLITS, Split

SPLIT_NAMES: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
# As Kaldi's recipes and How2 name their folders.
_SHORT_NAMES: dict[str, Split] = {
    "tr": "train",
    **dict.fromkeys(("cv", "dt"), "val"),
    **dict.fromkeys(("eval", "et", "devtest"), "test"),
}


def choose_split(given: object, path: Path, identifier: str) -> Split:
    if name := str(given or "").strip().lower():
        if name not in SPLIT_NAMES:
            raise ValueError(f"split: {given!r} is not train, val or test")
        return SPLIT_NAMES[name]
    named = splits_named(path)
    if len(named) > 1:
        raise ValueError("the file's name fits several splits; give each record a `split`")
    return named.pop() if named else _drawn(identifier)


def folder_split(folder: Path) -> Split | None:
    """The later split wins: `train_dev` is for validation, and `dev5_test` for testing."""
    named = splits_named(folder) or splits_named(folder, _SHORT_NAMES)
    return max(named, key=SPLITS.index, default=None)


def fill_splits(entries: Sequence[Entry]) -> None:
    """Draws a split for the entries that have none, and leaves no split empty if it can."""
    unplaced = [entry.fields for entry in entries if not entry.fields["split"]]
    unplaced.sort(key=lambda fields: _hash(fields["id"]))
    for fields in unplaced:
        fields["split"] = _drawn(fields["id"])
    for wanted in SPLITS:
        counts = Counter(entry.fields["split"] for entry in entries)
        spare = [fields for fields in unplaced if counts[fields["split"]] > 1]
        if spare and not counts[wanted]:
            spare[0]["split"] = wanted


def splits_named(path: Path, names: dict[str, Split] = SPLIT_NAMES) -> set[Split]:
    return {names[part] for part in re.findall("[a-z]+", path.name.lower()) if part in names}


def _drawn(identifier: str) -> Split:
    """By id, so that a recording stays in its split when the corpus grows."""
    tenth = _hash(identifier) % 10
    return "test" if tenth == 0 else "val" if tenth == 1 else "train"


def _hash(identifier: str) -> int:
    return zlib.crc32(identifier.encode(errors="replace"))
