"""Reads a corpus that has no manifest: a folder of recordings, transcripts and summaries."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines
from rbass.corpus.records import Segment
from rbass.corpus.splits import SPLIT_NAMES, fill_splits
from rbass.corpus.transcripts import read_segments
from rbass.errors import InputError
from rbass.storage.folders import LeftOut, regular_files
from rbass.storage.inputs import MEDIA_SUFFIXES
from rbass.storage.remote import LINK_SUFFIX
from rbass.text.tokens import words

# A file's kind by its ending, each kind's preferred first. yt-dlp saves a video's `.description`.
_KINDS = {
    ".summary.txt": "summary",
    **dict.fromkeys((".vtt", ".srt", ".sbv", ".ass", ".ssa", ".ttml", ".dfxp"), "transcript"),
    **dict.fromkeys((".textgrid", ".transcript.txt"), "transcript"),
    **dict.fromkeys((".json", ".docx", ".md"), "document"),
    ".txt": "text",
    ".description": "description",
}
_LANGUAGE_TAG = re.compile(r"(?i)\.[a-z]{2,3}(-\w+)*$")
_FOLDER_BY_KIND = re.compile(
    r"(?<![^/])(audios?|wavs?|clips|media|videos?|captions|subtitles|transcripts?|summar(y|ies))/"
)
_FEWEST_WORDS, _AS_LONG = 20, 0.8


class _File(NamedTuple):
    path: Path
    stem: str
    kind: str


class _Companions:
    """Files by the stem of their recording: beside it, or else in a folder for their kind."""

    def __init__(self, files: Iterable[_File]) -> None:
        self._beside: dict[tuple[str, str], list[Path]] = defaultdict(list)
        self._apart: dict[tuple[str, str], list[Path]] = defaultdict(list)
        for path, stem, kind in files:
            for each in {stem, _untagged(stem) if kind == "transcript" else stem}:
                self._beside[each, kind].append(path)
                self._apart[_FOLDER_BY_KIND.sub("", each), kind].append(path)

    def of(self, stem: str, kind: str) -> list[Path]:
        apart = _FOLDER_BY_KIND.sub("", stem)
        return self._beside.get((stem, kind)) or self._apart.get((apart, kind), [])


def paired_entries(folder: Path, problems: Problems) -> list[Entry]:
    """In a folder without audio, each transcript is a recording."""
    found = regular_files(folder, LeftOut())
    paths = sorted({Path(str(path).removesuffix(LINK_SUFFIX)) for path in found})
    names = {path: path.relative_to(folder).as_posix().casefold() for path in paths}
    files = _classified(names)
    companions = _Companions(files)
    media = {
        path: name.rpartition(".")[0]
        for path, name in names.items()
        if path.suffix.lower() in MEDIA_SUFFIXES
    }
    recordings = media or _transcripts(files, companions)
    if not recordings:
        cause = "holds no manifest, table, Kaldi data directory, audio or captions"
        problems.add(folder, f"{cause}, and no X.txt beside an X.summary.txt")
    entries = []
    for path, stem in recordings.items():
        relative = path.relative_to(folder)
        named = (SPLIT_NAMES.get(part.lower()) for part in relative.parts[:-1])
        fields: dict[str, Any] = {
            "id": relative.as_posix(),
            "split": next(filter(None, named), None),
            "audio": path.name if media else None,
        }
        with problems.at(path):
            entry = Entry(path, None, fields)
            _add_texts(entry, stem, companions, problems)
            entries.append(entry)
    fill_splits(entries)
    return entries


def _classified(names: dict[Path, str]) -> list[_File]:
    """The preferred first. A text file in a folder of summaries is one."""
    files: dict[Path, _File] = {}
    for ending, kind in _KINDS.items():
        for path, name in names.items():
            if name.endswith(ending) and path not in files:
                told = kind == "text" and {"summary", "summaries"} & set(name.split("/"))
                files[path] = _File(path, name.removesuffix(ending), "summary" if told else kind)
    return list(files.values())


def _transcripts(files: list[_File], companions: _Companions) -> dict[Path, str]:
    """One file of each recording, with its stem."""
    found: dict[str, tuple[Path, str]] = {}
    for path, stem, kind in sorted(files):
        if kind == "transcript":
            stem = stem if path.suffix.lower() == ".txt" else _untagged(stem)
            found.setdefault(_FOLDER_BY_KIND.sub("", stem), (path, stem))
    for path, stem, kind in sorted(files):
        summarized = companions.of(stem, "summary") or companions.of(stem, "text")
        if (kind == "text" and companions.of(stem, "summary")) or (
            kind == "document" and summarized and _plainly_said(path)
        ):
            found.setdefault(_FOLDER_BY_KIND.sub("", stem), (path, stem))
    return dict(sorted(found.values()))


def _add_texts(entry: Entry, stem: str, companions: _Companions, problems: Problems) -> None:
    """X.txt is the transcript beside a file that can only be a summary, and else the summary."""
    summaries, texts = companions.of(stem, "summary"), companions.of(stem, "text")
    transcript = _transcript(companions.of(stem, "transcript"))
    documents = companions.of(stem, "document")
    transcript = transcript or next(filter(None, map(_plainly_said, documents)), [])
    if texts and summaries:
        transcript = transcript or read_segments(texts[0])
    elif texts and not (said := _plainly_said(texts[0], transcript)):
        summaries, entry.derived["summary_file"] = texts, texts[0].name
    elif texts:
        transcript = transcript or said
    if not (summaries := summaries or companions.of(stem, "description")):
        name = entry.file.name[: len(Path(stem).name)]
        if texts:
            raise ValueError(
                f"{texts[0].name} is a transcript; add a summary, as {name}.summary.txt"
            )
        raise ValueError(f"no summary beside it, as {name}.txt")
    if not (summary := " ".join(corpus_lines(summaries[0])).strip()):
        raise InputError(f"{summaries[0]}: the summary is empty")
    if documents and not transcript:
        problems.warn(documents[0], "not taken for a transcript, as it has no times or speakers")
    entry.fields.update(transcript=transcript, summary=summary)


def _transcript(found: list[Path]) -> list[Segment]:
    if len({path.stem.casefold().removesuffix(".transcript") for path in found}) > 1:
        names = ", ".join(path.name for path in found)
        raise ValueError(f"has captions in several files ({names}); keep those of what is said")
    return read_segments(found[0]) if found else []


def _plainly_said(path: Path, captions: Iterable[Segment] = ()) -> list[Segment]:
    """The file's segments, if it has times, is a dialogue, or is as long as the captions."""
    with suppress(InputError):
        segments = read_segments(path)
        turns = [each.speaker for each in segments if each.speaker]
        length, spoken = (sum(len(words(s.text)) for s in each) for each in (segments, captions))
        if (
            any(each.start is not None for each in segments)
            or len(turns) > len(set(turns)) + 1
            or length > _AS_LONG * spoken > _FEWEST_WORDS
        ):
            return segments
    return []


def _untagged(stem: str) -> str:
    return _LANGUAGE_TAG.sub("", stem)
