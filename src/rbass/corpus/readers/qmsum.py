"""Reads QMSum as it is published: a meeting on each line, or in each JSON file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines, folders_in
from rbass.corpus.readers.json_lines import json_fields
from rbass.corpus.splits import SPLIT_NAMES, splits_named

_TURNS = "meeting_transcripts"
_MARKER = re.compile(r"\{\w+\}")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,?!]|'\w|n't)")
_HELD_OUT_EVERY = 8


def published_folder(corpus: Path) -> Path:
    """Its repository has each meeting four times: by genre and in ALL, as lines and as files."""
    inside = (corpus / each for each in ("data/ALL/jsonl", "ALL/jsonl", "jsonl"))
    return next(filter(Path.is_dir, inside), corpus)


def meeting_files(corpus: Path) -> list[Path]:
    """Those of the folders that are named after a split, if they hold meetings."""
    paths = [
        folder / name
        for folder, _, names in folders_in(corpus)
        for name in names
        if name.lower().endswith(".json") and folder.name.lower() in SPLIT_NAMES
    ]
    with Problems(keep_going=True).at(corpus):
        if paths and any(_TURNS in line for line in corpus_lines(paths[0])):
            return paths
    return []


def file_entries(path: Path, problems: Problems) -> Iterator[Entry]:
    with problems.at(path):
        fields = json_fields("\n".join(corpus_lines(path)))
        yield Entry(path, None, {"id": path.stem, "split": path.parent.name} | fields)


def with_meetings(
    entries: Iterable[Entry], files: list[Path], problems: Problems
) -> Iterator[Entry]:
    """Each of QMSum's records as a manifest's. Without a validation split, one is held out."""
    places = [each for path in files for each in (path, path.parent)]
    holds_out, training = "val" not in set().union(*map(splits_named, places)), 0
    for entry in entries:
        with problems.at(entry.place):
            if _TURNS in (fields := entry.fields):
                trains = "train" in splits_named(entry.file if entry.line else entry.file.parent)
                if holds_out and trains and not (entry.line and "split" in fields):
                    fields["split"] = "train" if training % _HELD_OUT_EVERY else "val"
                    training += 1
                fields |= _as_manifest(fields)
            yield entry


def _as_manifest(meeting: dict[str, Any]) -> dict[str, Any]:
    """The answer to the first general query is the summary of the whole."""
    general, specific = (meeting.get(f"{kind}_query_list", []) for kind in ("general", "specific"))
    try:
        return {
            "transcript": [
                {"text": _cleaned(turn["content"]), "speaker": turn.get("speaker")}
                for turn in meeting[_TURNS]
            ],
            "summaries": [each["answer"] for each in general[:1]],
            "queries": [
                {**each, "spans": each.get("relevant_text_span", [])} for each in general + specific
            ],
        }
    except AttributeError, LookupError, TypeError:
        raise ValueError(
            "not a meeting of QMSum, whose turns have a `content` and whose queries an `answer`"
        ) from None


def _cleaned(turn: str) -> str:
    """Without markers such as {vocalsound}, and with each mark beside its word."""
    return _SPACE_BEFORE_MARK.sub("", " ".join(_MARKER.sub("", turn).split()))
