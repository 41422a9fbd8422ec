"""Reads a user's corpus, in any layout, as one manifest. docs/corpora.md describes the layouts."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from rbass.corpus.problems import Problems
from rbass.corpus.queries import read_queries
from rbass.corpus.readers import qmsum
from rbass.corpus.readers.entries import Entry, folders_in, is_there
from rbass.corpus.readers.how2_text import find_text_pairs, text_entries
from rbass.corpus.readers.json_lines import is_nemo_manifest, json_entries
from rbass.corpus.readers.kaldi import find_data_folders, kaldi_entries
from rbass.corpus.readers.pairs import paired_entries
from rbass.corpus.readers.tables import has_header, table_entries
from rbass.corpus.records import LATEST_SECOND, MAX_SUMMARY_CHARACTERS, SPLITS, Recording, Split
from rbass.corpus.splits import choose_split
from rbass.corpus.transcripts import with_labels_read
from rbass.errors import InputError
from rbass.storage import s3
from rbass.storage.remote import locate

_TEXT_FILE = re.compile(r"(?i)(?!readme|licen[cs]e|\.)([^.]+|.+\.(txt|tsv|csv))(\.gz)?")
_TABLE_SUFFIXES = (".csv", ".tsv")
_SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")


def is_manifest(name: str) -> bool:
    return _has_suffix(name, ".jsonl")


def is_corpus_file(name: str) -> bool:
    return is_manifest(name) or bool(_TEXT_FILE.fullmatch(name))


def read_corpus(corpus: Path, needs_media: bool) -> Iterator[Recording]:
    """Every recording, with absolute paths. It runs no command, and opens no media.

    Faults are raised together, after the last recording.
    """
    problems = Problems(keep_going=True)
    yield from (recording for _, recording in read_placed(corpus, needs_media, problems))
    problems.raise_faults()


def read_placed(
    corpus: Path, needs_media: bool | None, problems: Problems
) -> Iterator[tuple[str, Recording]]:
    """Each with its file and line. With `needs_media` None, a recording may have media or not."""
    if not corpus.exists():
        raise InputError(f"{corpus}: no such file or folder")
    seen: set[str] = set()
    for entry in _entries(corpus, needs_media, problems):
        with problems.at(entry.place):
            recording = _parse(entry)
            if recording.id in seen:
                raise ValueError(f"the id {recording.id!r} is used twice")
            seen.add(recording.id)
            _check(recording, bool(recording.media) if needs_media is None else needs_media)
            if recording.matrices and not recording.text:
                problems.warn(entry.place, "no transcript, so labels and baselines see no words")
            yield entry.place, recording


def check_splits(corpus: Path, found: Collection[tuple[Split, bool]], problems: Problems) -> None:
    """`found` has each split that has recordings, with whether they have summaries."""
    empty = [split for split in SPLITS if not {(split, True), (split, False)} & set(found)]
    if empty and (found or not problems.faults):
        # The recordings that a split lacks may be among the faulty ones.
        (problems.warn if problems.faults else problems.add)(
            corpus,
            f"no recordings for {' or '.join(empty)}; name a split in each record's `split`, or "
            "in the name of its file or folder",
        )
    if bare := [each for each in SPLITS if (each, False) in found and (each, True) not in found]:
        problems.warn(corpus, f"no summaries for {' or '.join(bare)}, so only `asr` can be trained")


def _entries(corpus: Path, needs_media: bool | None, problems: Problems) -> Iterable[Entry]:
    if not corpus.is_dir():
        if _has_suffix(corpus.name, *_SPREADSHEET_SUFFIXES):
            raise InputError(f"{corpus}: a spreadsheet; save it as CSV in UTF-8")
        # Excel calls a TSV file .txt.
        saved_as_text = _has_suffix(corpus.name, ".txt") and has_header(corpus)
        if saved_as_text or _has_suffix(corpus.name, *_TABLE_SUFFIXES):
            return table_entries(corpus, problems)
        return qmsum.with_meetings(json_entries(corpus, problems), [corpus], problems)
    corpus = qmsum.published_folder(corpus)
    names = next((names for *_, names in folders_in(corpus)), [])
    if manifests := [
        name for name in names if is_manifest(name) or is_nemo_manifest(corpus / name)
    ]:
        paths = [corpus / name for name in manifests]
        return qmsum.with_meetings(_each_file(paths, json_entries, problems), paths, problems)
    if paths := qmsum.meeting_files(corpus):
        return qmsum.with_meetings(_each_file(paths, qmsum.file_entries, problems), paths, problems)
    if folders := find_data_folders(whole := Path(os.path.abspath(corpus))):
        return kaldi_entries(whole, folders, needs_media, problems)
    if pairs := find_text_pairs(corpus):
        return chain.from_iterable(text_entries(pair, problems) for pair in pairs)
    tables = [corpus / name for name in names if _has_suffix(name, *_TABLE_SUFFIXES)]
    if any(map(has_header, tables)):
        return _each_file(tables, table_entries, problems)
    return paired_entries(corpus, problems)


def _each_file(
    paths: list[Path], read: Callable[[Path, Problems], Iterator[Entry]], problems: Problems
) -> Iterator[Entry]:
    for path in paths:
        if first := next(entries := read(path, problems), None):
            yield from chain([first], entries)
        else:
            problems.warn(path, "gave no recordings")


def _has_suffix(name: str, *suffixes: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(suffixes) and not name.startswith(".")


def _parse(entry: Entry) -> Recording:
    fields = entry.fields
    audio = fields.get("audio", fields.get("audio_filepath"))
    identifier = fields.get("id", fields.get("features") if audio is None else audio)
    identifier = f"{entry.file.name}:{entry.line}" if identifier is None else identifier
    # Outside NeMo's manifests, a duration alone only describes the file, in whatever unit.
    is_stretch = audio and ("offset" in fields or "audio" not in fields)
    parts = _list_under(fields, "transcript", "sentences", "text")
    segments = [{"text": part} if isinstance(part, str) else part for part in parts]
    recording = Recording.model_validate(
        {
            "id": identifier,
            "split": choose_split(fields.get("split"), entry.file, str(identifier)),
            "audio": audio,
            **{name: fields.get(name) or None for name in ("offset", "duration") if is_stretch},
            "features": fields.get("features"),
            "frame_shift": fields.get("frame_shift") if fields.get("features") else None,
            "transcript": segments,
            "summaries": _list_under(fields, "summaries", "summary"),
            **entry.derived,
        }
    )
    if (read := with_labels_read(recording.transcript, entry.place)) is not recording.transcript:
        recording.transcript = sorted(read, key=lambda segment: segment.span[0])
    recording.summaries = [" ".join(text.split()) for text in recording.summaries if text.strip()]
    if queries := fields.get("queries"):
        recording.queries = read_queries(queries, segments, recording)
    # After its split is drawn, so that the stretches of one file share a split.
    if recording.offset and "id" not in fields:
        recording.id += f"@{recording.offset}"
    if fields.get("features") and recording.features:
        recording.features = locate(_found(recording.features, entry.file.parent))
    if audio and recording.audio:
        path = _found(recording.audio, entry.file.parent)
        # Beside features and a transcript, audio only serves to align the one with the other.
        spare = (
            recording.features and recording.text and not (recording.summaries and is_there(path))
        )
        recording.audio = None if spare else locate(path)
    return recording


def _found(name: str, folder: Path) -> Path:
    """Common Voice lists its files without their folder, `clips`."""
    paths = [Path(os.path.abspath(folder / each / name)) for each in ("", "clips")]
    return next(filter(is_there, paths), paths[0])


def _list_under(fields: dict[str, Any], *names: str) -> list[Any]:
    """The value of the first of `names` that is given."""
    value: Any = next((fields[name] for name in names if fields.get(name)), [])
    return value if isinstance(value, list) else [value]


def _check(recording: Recording, needs_media: bool) -> None:
    summaries = chain(recording.summaries, *(each.summaries for each in recording.queries or ()))
    if any(len(summary) > MAX_SUMMARY_CHARACTERS for summary in summaries):
        raise ValueError(f"a summary is over {MAX_SUMMARY_CHARACTERS:,} characters")
    if recording.last_second > LATEST_SECOND:
        raise ValueError(f"has a time past {LATEST_SECOND:,} seconds; times are in seconds")
    audible = recording.audio or recording.packed_audio or (needs_media and recording.matrices)
    if not ((text := recording.text) or (audible and recording.summarized)):
        raise ValueError("no transcript, nor `audio` and a summary to make one from")
    if text and not needs_media:
        return
    if not (media := recording.media):
        raise ValueError("no `audio` or `features`; for transcripts, use the how2-text recipe")
    if not (recording.kaldi_objects or s3.is_uri(media) or os.path.isfile(media)):
        raise ValueError(f"{media}: no such file")
