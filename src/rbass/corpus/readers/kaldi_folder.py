"""One Kaldi data directory."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines, is_there
from rbass.corpus.readers.kaldi_tables import KaldiTable, Script, read_rows
from rbass.corpus.records import LATEST_SECOND, FrameShift
from rbass.corpus.splits import folder_split
from rbass.text.tokens import written_words

_SUMMARY_FILES = ("summary", "summaries")
# How2's pace, for an utterance that lasts to the end of a recording that is not read.
_SECONDS_A_WORD = 0.36


class Utterance(NamedTuple):
    id: str
    start: float | None = None
    end: float | None = None
    """None after a start means the recording's end."""


def is_data_folder(folder: Path, names: Collection[str]) -> bool:
    return any(name in names for name in ("wav.scp", "feats.scp")) or (
        "text" in names
        and (
            folder.name.endswith(("_utt", "_sum"))
            or any(name in names for name in ("segments", "utt2spk", *_SUMMARY_FILES))
        )
    )


class DataFolder:
    def __init__(self, path: Path, problems: Problems) -> None:
        self.path, self.split, self._problems = path, folder_split(path), problems
        # Kaldi runs in the folder that holds `data`.
        home = path.parents[1] if path.parent.name == "data" else path
        self._bases = list(dict.fromkeys([home, path, *path.parents[:2]]))
        self.text = KaldiTable(path / "text", problems)
        self._in_capitals = 2 * sum(text.isupper() for _, text in self.text.values()) > len(
            self.text
        )

    @cached_property
    def frame_shift(self) -> float | None:
        if is_there(path := self.path / "frame_shift"):
            with self._problems.at(path):
                return TypeAdapter(FrameShift).validate_python(" ".join(corpus_lines(path)).strip())
        return None

    @cached_property
    def features(self) -> Script:
        return Script(self.path / "feats.scp", self._bases, self._problems)

    @cached_property
    def sounds(self) -> Script:
        return Script(self.path / "wav.scp", self._bases, self._problems)

    @cached_property
    def _spare_sounds(self) -> Script:
        """Beside features, audio only serves alignment, so it is no fault if it is gone."""
        return Script(self.path / "wav.scp", self._bases, Problems(keep_going=True))

    @cached_property
    def recordings(self) -> dict[str, list[Utterance]]:
        """Each recording's utterances, in order of time."""
        segments = KaldiTable(self.path / "segments", self._problems)
        if not (segments and self.text):
            return {key: [Utterance(key)] for key in self.text}
        for key in self.text:
            if key not in segments:
                self._problems.add(self.text.place(key), f"{key!r} is not in {segments.path.name}")
        found = defaultdict(list)
        for key in segments:
            if key not in self.text:
                self._problems.add(segments.place(key), f"{key!r} is not in {self.text.path.name}")
            elif span := _span(segments.value(key)):
                found[span[0]].append(Utterance(key, *span[1:]))
            else:
                cause = (
                    "not `UTTERANCE RECORDING START END`, in seconds, with the end after the "
                    "start or -1"
                )
                self._problems.add(segments.place(key), cause)
        return {key: sorted(said, key=lambda each: each.start or 0) for key, said in found.items()}

    def words(self, key: str) -> str:
        text = self.text.value(key)
        return text.lower() if self._in_capitals else text

    def transcript(self, utterances: list[Utterance]) -> list[dict[str, Any]]:
        segments = []
        for key, start, end in utterances:
            segment: dict[str, Any] = {"text": self.words(key), "start": start, "end": end}
            if start is not None and end is None:
                estimate = start + _SECONDS_A_WORD * len(written_words(segment["text"]))
                segment.update(end=estimate, open_end=True)
            segments.append(segment)
        return segments

    def entries(self, needs_media: bool | None) -> Iterator[Entry]:
        if needs_media is None:
            needs_media = bool(self.features or self.sounds)
        summaries = self._summaries()
        if not (self.text or summaries):
            raise ValueError("`text` is missing or empty, and there is no `summary`")
        for key, utterances in self.recordings.items():
            entry = self.entry(key, utterances)
            entry.fields["summaries"] = [each.fields["summary"] for each in summaries.pop(key, [])]
            silent = not any(self.text.value(each.id) for each in utterances)
            if silent and not entry.fields["summaries"]:
                self._problems.warn(entry.place, "has no words and no summary, so it is left out")
            elif not (needs_media or silent) or self._add_media(entry, utterances):
                yield entry
        for key, (first, *others) in summaries.items():
            texts = [each.fields["summary"] for each in (first, *others)]
            first.fields.update(id=key, split=self.split, summaries=texts)
            if self.text:
                self._problems.add(first.place, f"{key!r} is no recording with a line in text")
            elif self._add_media(first, [Utterance(key)]):
                yield first

    def entry(self, key: str, utterances: list[Utterance]) -> Entry:
        fields = {"id": key, "split": self.split, "transcript": self.transcript(utterances)}
        return Entry(self.text.path, self.text[utterances[0].id][0], fields)

    def add_matrices(self, entry: Entry, utterances: list[Utterance], script: Script) -> bool:
        """Returns whether all were found."""
        matrices = []
        for key, *_ in utterances:
            if key in script:
                matrices.append(script.source(key))
            else:
                place = self.text.place(key) if key in self.text else entry.place
                self._problems.add(place, f"{key!r} is not in {script.path}")
        entry.derived.update(matrices=matrices, frame_shift=self.frame_shift)
        entry.derived["matrix_per_segment"] = utterances[0].start is not None or None
        return len(matrices) == len(utterances) and all(matrices)

    def _add_media(self, entry: Entry, utterances: list[Utterance]) -> bool:
        if self.features and (self.text or not self.sounds):
            key, untimed = entry.fields["id"], utterances[0].start is None
            if untimed and entry.fields["summaries"] and key in self._spare_sounds:
                source = self._spare_sounds.source(key)
                entry.derived["audio"] = source.file if source and source.offset is None else None
            return self.add_matrices(entry, utterances, self.features)
        if not self.sounds:
            # The same fault for every recording is no more use than one.
            raise ValueError(
                "no wav.scp or feats.scp lists its media; for transcripts, use the how2-text recipe"
            )
        if (key := entry.fields["id"]) not in self.sounds:
            self._problems.add(entry.place, f"{key!r} is not in {self.sounds.path}")
            return False
        if not (source := self.sounds.source(key)):
            return False
        packed = source.offset is not None
        entry.derived.update({"packed_audio": source} if packed else {"audio": source.file})
        return True

    def _summaries(self) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for path in filter(is_there, (self.path / name for name in _SUMMARY_FILES)):
            for number, key, summary in read_rows(path):
                if summary:
                    found[key].append(Entry(path, number, {"summary": summary}))
                else:
                    self._problems.add(f"{path}:{number}", "no summary after the id")
        return found


def _span(value: str) -> tuple[str, float, float | None] | None:
    """A channel may follow. Channels are mixed, so it makes no difference."""
    try:
        recording, start, end, *channel = value.split()
        first, last = float(start), None if float(end) == -1 else float(end)
    except ValueError:
        return None
    sound = len(channel) <= 1 and 0 <= first <= (first if last is None else last) <= LATEST_SECOND
    return (recording, first, last) if sound else None
