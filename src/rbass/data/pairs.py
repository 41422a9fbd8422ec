"""Reads a corpus that has no manifest: a folder of recordings, captions and summaries."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from rbass.bulk import LINK_SUFFIX
from rbass.data.entries import Entry, corpus_lines
from rbass.data.problems import Problems
from rbass.data.splits import SPLIT_NAMES, fill_splits
from rbass.errors import InputError
from rbass.storage.inputs import MEDIA_SUFFIXES, files_in
from rbass.text.readers import parse_transcript

# The preferred first. yt-dlp saves a video's description with the last.
_SUMMARY_ENDINGS = (".summary.txt", ".txt", ".description")
_CAPTION_SUFFIXES = (".vtt", ".srt")
_LANGUAGE_TAG = re.compile(r"(?i)\.[a-z]{2,3}(-\w+)*$")
_FOLDER_BY_KIND = re.compile(
    r"(?<![^/])(audios?|wavs?|clips|media|videos?|captions|subtitles|summar(y|ies))/"
)


class _Companions:
    """Files by the stem of their recording: beside it, or else in a folder for their kind."""

    def __init__(self) -> None:
        self._beside: dict[str, list[Path]] = defaultdict(list)
        self._apart: dict[str, list[Path]] = defaultdict(list)

    def add(self, stem: str, path: Path) -> None:
        self._beside[stem].append(path)
        self._apart[_FOLDER_BY_KIND.sub("", stem)].append(path)

    def of(self, stem: str) -> list[Path]:
        return self._beside.get(stem) or self._apart.get(_FOLDER_BY_KIND.sub("", stem), [])


def paired_entries(folder: Path, problems: Problems) -> list[Entry]:
    """In a folder without audio, each captions file is a recording."""
    wanted = MEDIA_SUFFIXES | {LINK_SUFFIX, *_SUMMARY_ENDINGS, *_CAPTION_SUFFIXES}
    paths = sorted({Path(str(path).removesuffix(LINK_SUFFIX)) for path in files_in(folder, wanted)})
    stems = {path: path.relative_to(folder).with_suffix("").as_posix().casefold() for path in paths}
    summaries, captions = _Companions(), _Companions()
    captioned: dict[str, Path] = {}
    for ending in _SUMMARY_ENDINGS:
        for path in paths:
            if (name := stems[path] + path.suffix.lower()).endswith(ending):
                summaries.add(name.removesuffix(ending), path)
    for path in paths:
        if path.suffix.lower() in _CAPTION_SUFFIXES:
            captioned.setdefault(_LANGUAGE_TAG.sub("", stems[path]), path)
            for stem in {stems[path], _LANGUAGE_TAG.sub("", stems[path])}:
                captions.add(stem, path)
    media = {path: stems[path] for path in paths if path.suffix.lower() in MEDIA_SUFFIXES}
    recordings = media or {path: stem for stem, path in captioned.items()}
    if not recordings:
        problems.add(folder, "holds no manifest, table, Kaldi data directory, audio or captions")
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
            fields["transcript"] = _transcript(captions.of(stem))
        with problems.at(path):
            fields["summary"] = _summary(summaries.of(stem), path.name[: len(Path(stem).name)])
        if {"transcript", "summary"} <= set(fields):
            entries.append(Entry(path, None, fields))
    fill_splits(entries)
    return entries


def _summary(found: list[Path], stem: str) -> str:
    if not found:
        raise ValueError(f"no summary beside it, as {stem}.txt")
    if not (summary := " ".join(corpus_lines(found[0])).strip()):
        raise InputError(f"{found[0]}: the summary is empty")
    return summary


def _transcript(found: list[Path]) -> list[dict[str, Any]]:
    if not found:
        return []
    if len({path.stem.casefold() for path in found}) > 1:
        names = ", ".join(path.name for path in found)
        raise ValueError(f"has captions in several files ({names}); keep those of what is said")
    path = min(found, key=lambda path: _CAPTION_SUFFIXES.index(path.suffix.lower()))
    transcript = parse_transcript("\n".join(corpus_lines(path)), str(path))
    return [vars(cue) for cue in transcript.cues]
