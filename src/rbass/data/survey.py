"""Reads a whole corpus and its media as the pipeline would, and says what is in it."""

import hashlib
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from rbass.data.kaldi_objects import check_allowed, first_command, unpack
from rbass.data.manifest import missing_splits, read_placed
from rbass.data.media import check_width, read_media
from rbass.data.problems import Problems
from rbass.errors import InputError
from rbass.frames import FRAMES_PER_SECOND
from rbass.job import progress
from rbass.params import FeatureParams
from rbass.records import SPLITS, Recording, Split
from rbass.text.tokens import written_words

LENGTHS = ("seconds", "transcript_words", "summary_words")
_BATCH_SIZE = 256
_NOT_WRITTEN = re.compile(r"[\W_]+")


class _Measured(NamedTuple):
    place: str
    split: Split
    summarized: bool
    lengths: list[tuple[str, float]]
    contents: list[tuple[str, bytes]]
    """Hashes of its audio, transcript and summaries."""
    given_width: int | None
    problems: Problems


@dataclass
class _Group:
    recordings: int = 0
    lengths: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def figures(self) -> dict[str, Any]:
        seconds = self.lengths.get("seconds")
        hours = round(sum(seconds) / 3600, 4) if seconds else None
        ranges = {name: _range(self.lengths.get(name)) for name in LENGTHS}
        return {"recordings": self.recordings, "hours": hours, **ranges}


def survey(corpus: Path, media: bool, run_commands: bool) -> dict[str, Any]:
    """With `media`, a recording's audio or features are read, if it has any."""
    problems = Problems(keep_going=True)
    groups: dict[tuple[Split, bool], _Group] = defaultdict(_Group)
    places: dict[tuple[str, bytes], list[tuple[Split, str]]] = defaultdict(list)
    first_width = None
    for each in progress(_measure_all(corpus, media, run_commands, problems), "checking"):
        problems.faults += each.problems.faults
        problems.warnings += each.problems.warnings
        (group := groups[each.split, each.summarized]).recordings += 1
        for name, length in each.lengths:
            group.lengths[name].append(length)
        for content in each.contents:
            places[content].append((each.split, each.place))
        if each.given_width:
            first_width = first_width or each.given_width
            with problems.at(each.place):
                check_width(each.place, each.given_width, first_width)
    _check_coverage(corpus, groups, problems)
    return {
        "splits": [
            {"split": split, "summarized": summarized, **groups[split, summarized].figures()}
            for summarized in (True, False)
            for split in SPLITS
            if (split, summarized) in groups
        ],
        "recurring": list(_recurring(places)),
        "warnings": problems.warnings,
        "problems": sorted(set(problems.faults), key=_by_file_and_line),
    }


def _measure_all(
    corpus: Path, media: bool, run_commands: bool, problems: Problems
) -> Iterator[_Measured]:
    recordings = read_placed(corpus, None if media else False, problems)
    refused: set[str] = set()
    with Parallel(n_jobs=-1) as parallel:
        for batch in batched(recordings, _BATCH_SIZE):
            heard = []
            for place, recording in batch:
                command = first_command(recording) if media and not run_commands else None
                if command and command.file not in refused:
                    refused.add(command.file)
                    with problems.at(place):
                        check_allowed(recording, run_commands)
                if media and recording.media and not command:
                    heard.append(delayed(_measure)(place, recording, True, run_commands))
                else:
                    yield _measure(place, recording, False, False)
            yield from parallel(heard)


def _measure(place: str, recording: Recording, media: bool, run_commands: bool) -> _Measured:
    problems, width = Problems(keep_going=True), None
    lengths: list[tuple[str, float]] = []
    contents = []
    texts = [("transcript", recording.text), *(("summary", each) for each in recording.summaries)]
    for kind, text in texts:
        if plain := _NOT_WRITTEN.sub("", text.casefold()):
            count = len(text.split() if text.isascii() else written_words(text))
            lengths.append((f"{kind}_words", count))
            contents.append((kind, _hash(plain.encode())))
    if media:
        with problems.at(place), tempfile.TemporaryDirectory() as folder:
            try:
                unpack(recording, Path(folder), "unpacked", run_commands)
                frames = read_media(
                    recording,
                    Path(folder),
                    FeatureParams(),
                    lambda said: problems.warn(place, said),
                ).frames
            except InputError as error:
                raise ValueError(str(error)) from None
            lengths.append(("seconds", len(frames) / FRAMES_PER_SECOND))
            contents.append(("audio", _hash(frames.tobytes())))
            width = frames.shape[1] if recording.has_features else None
    elif recording.timed:
        lengths.append(("seconds", max(segment.span[1] for segment in recording.transcript)))
    summarized = bool(recording.summaries)
    return _Measured(place, recording.split, summarized, lengths, contents, width, problems)


def _check_coverage(
    corpus: Path, groups: dict[tuple[Split, bool], _Group], problems: Problems
) -> None:
    # The recordings that a split lacks may be among the faulty ones.
    note = problems.warn if problems.faults else problems.add
    if (groups or not problems.faults) and (
        fault := missing_splits({split for split, _ in groups})
    ):
        note(corpus, fault)
    if bare := [each for each in SPLITS if (each, False) in groups and (each, True) not in groups]:
        problems.warn(corpus, f"no summaries for {' or '.join(bare)}, so only `asr` can be trained")


def _recurring(
    places: dict[tuple[str, bytes], list[tuple[Split, str]]],
) -> Iterator[dict[str, str]]:
    """Each recording that shares something with one in an earlier split."""
    for (kind, _), found in places.items():
        first_split, first_place = min(found, key=lambda each: SPLITS.index(each[0]))
        for split, place in dict.fromkeys(found):
            if split != first_split:
                yield {
                    "kind": kind,
                    "split": split,
                    "place": place,
                    "also_in": first_split,
                    "also_at": first_place,
                }


def _by_file_and_line(fault: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), fault)


def _range(values: list[float] | None) -> dict[str, float] | None:
    if not values:
        return None
    return {"min": min(values), "median": round(float(np.median(values)), 2), "max": max(values)}


def _hash(contents: bytes) -> bytes:
    return hashlib.blake2b(contents, digest_size=16).digest()
