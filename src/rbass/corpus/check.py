"""Reads a whole corpus and its media as the pipeline would, and says what is in it."""

import hashlib
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rbass.corpus.inspection import Inspected, inspect
from rbass.corpus.problems import Problems
from rbass.corpus.read import check_splits, read_placed
from rbass.corpus.records import SPLITS, Split
from rbass.corpus.timing import Timer, needs_audio
from rbass.params import BlockParams, CorpusParams
from rbass.runtime.progress import progress
from rbass.text.tokens import written_words

LENGTHS = ("seconds", "transcript_words", "summary_words")
_NOT_WRITTEN = re.compile(r"[\W_]+")


@dataclass
class _Group:
    recordings: int = 0
    lengths: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def figures(self) -> dict[str, Any]:
        seconds = self.lengths.get("seconds")
        hours = round(sum(seconds) / 3600, 4) if seconds else None
        ranges = {name: _range(self.lengths.get(name)) for name in LENGTHS}
        return {"recordings": self.recordings, "hours": hours, **ranges}


def check_corpus(
    corpus: Path, media: bool, run_commands: bool, align: bool = True, listen: bool = False
) -> dict[str, Any]:
    """With `media`, audio and features are read. With `listen`, audio is recognised too."""
    problems = Problems(keep_going=True)
    groups: dict[tuple[Split, bool], _Group] = defaultdict(_Group)
    places: dict[tuple[str, bytes], list[tuple[Split, str]]] = defaultdict(list)
    placed = (
        (place, recording, media and bool(recording.media))
        for place, recording in read_placed(corpus, None if media else False, problems)
    )
    block_seconds = BlockParams().seconds
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timer = Timer(CorpusParams(path=str(corpus)), block_seconds, folder, folder)
        for each in progress(inspect(placed, folder, run_commands, problems), "checking"):
            recording = each.recording
            if needs_audio(each, block_seconds if align else None, problems) and listen:
                timer.time(each.place, recording, problems)
            for path in each.made:
                path.unlink(missing_ok=True)
            (group := groups[recording.split, recording.summarized]).recordings += 1
            for kind, length, content in _measures(each):
                group.lengths[kind].append(length)
                if content:
                    places[content].append((recording.split, each.place))
    check_splits(corpus, groups, problems)
    return {
        "splits": [
            {"split": split, "summarized": summarized, **groups[split, summarized].figures()}
            for summarized in (True, False)
            for split in SPLITS
            if (split, summarized) in groups
        ],
        "recurring": list(_recurring(places)),
        "warnings": problems.warnings,
        "problems": problems.sorted_faults(),
    }


def _measures(each: Inspected) -> Iterator[tuple[str, float, tuple[str, bytes] | None]]:
    """Each length, with the kind and hash of what was measured."""
    recording = each.recording
    answers = (text for query in recording.queries or () for text in query.summaries)
    summaries = [
        *recording.summaries,
        *(text for text in answers if text not in recording.summaries),
    ]
    texts = [("transcript", recording.text), *(("summary", text) for text in summaries)]
    for kind, text in texts:
        if plain := _NOT_WRITTEN.sub("", text.casefold()):
            count = len(text.split() if text.isascii() else written_words(text))
            digest = hashlib.blake2b(plain.encode(), digest_size=16).digest()
            yield f"{kind}_words", count, (kind, digest)
    if each.media:
        yield "seconds", each.media.seconds, ("audio", each.media.digest)
    elif recording.timed and not each.problems.faults:
        yield "seconds", recording.last_second, None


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


def _range(values: list[float] | None) -> dict[str, float] | None:
    if not values:
        return None
    return {"min": min(values), "median": round(float(np.median(values)), 2), "max": max(values)}
