"""Gives words their times from the audio: by transcription, or by aligning a given transcript."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from rbass.asr.align import align
from rbass.asr.cached import cached_words
from rbass.corpus.cutting import spans, words_of
from rbass.corpus.inspection import Inspected
from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import located
from rbass.corpus.records import Recording, Segment
from rbass.corpus.transcripts import segments_of, timed_segment
from rbass.options import ENGLISH_DRAFT, OTHER_DRAFT, RECOGNISER, RecognitionOptions
from rbass.params import CorpusParams
from rbass.storage.remote import local_copy
from rbass.text.clock import clock
from rbass.text.transcript import Transcript, Word, join

# If segments longer than a block hold at most this share of the words, few can be misplaced.
_FEW_WORDS = 0.05
# Shares of the words that are found in the audio: enough to try no better model, and to go on.
_WELL_FOUND, _LEAST_FOUND = 0.95, 0.8
# Seconds beside a segment in which its words are looked for.
_MARGIN = 0.5
_WORDS_QUOTED, _LONG_PASSAGE = 6, 50


def needs_audio(each: Inspected, block_seconds: float | None, problems: Problems) -> bool:
    """Whether it must be transcribed or aligned. With `block_seconds` None, nothing is aligned."""
    recording = each.recording
    if not (each.media and recording.text):
        return bool(each.media and recording.audio)
    rate = recording.frames_per_second
    if not (block_seconds and recording.summaries):
        return False
    if len(spans(round(each.media.seconds * rate), round(block_seconds * rate))) == 1:
        return False
    if recording.timed:
        long = [segment for segment in recording.transcript if _is_long(segment, block_seconds)]
        if not long or _word_count(long) <= _FEW_WORDS * _word_count(recording.transcript):
            return False
    if recording.audio:
        return True
    if recording.timed:
        cause = "has no audio, so the words of segments longer than a block are spread evenly"
        problems.warn(each.place, cause)
    else:
        problems.add(
            each.place,
            "its transcript has no times, and features cannot be aligned; give times or audio, or "
            "set `corpus.align: false` to spread the words evenly",
        )
    return False


@dataclass(frozen=True)
class Timer:
    params: CorpusParams
    block_seconds: float
    folder: Path
    """Where relative paths start."""
    cache: Path
    """Keeps what was recognised, named by all that it depends on."""

    def time(self, place: str, recording: Recording, problems: Problems) -> None:
        """Gives the recording a transcript with word times."""
        with problems.at(place), local_copy(located(recording.audio or "", self.folder)) as path:
            if recording.text:
                self._align(place, recording, path, problems)
            elif words := self._words(recording, path, self.params.recogniser or RECOGNISER):
                recording.transcript = segments_of(Transcript(words, None, recognised=True))
            else:
                fate = "has no words" if recording.matrices else "is left out"
                problems.warn(place, f"no speech found, so it {fate}")

    def _align(self, place: str, recording: Recording, path: Path, problems: Problems) -> None:
        """A small model finds most transcripts, at a fraction of the accurate one's cost."""
        small = ENGLISH_DRAFT if self.params.language in (None, "en") else OTHER_DRAFT
        tried = []
        for model in [self.params.recogniser] if self.params.recogniser else [small, RECOGNISER]:
            words = self._words(recording, path, model)
            tried.append(
                _align_long(recording.transcript, words, self.block_seconds)
                if recording.timed
                else _align_whole(recording.transcript, words)
            )
            if tried[-1].share >= _WELL_FOUND:
                break
        best = max(tried, key=lambda each: each.share)
        if best.share < _LEAST_FOUND:
            raise ValueError(
                f"the transcript does not match the audio: {1 - best.share:.0%} of it was not "
                f"found, as from {_quoted(best.not_found)}. If it is the right one, set "
                "corpus.language or a larger corpus.recogniser, or `corpus.align: false`"
            )
        if words := best.not_found:
            problems.warn(place, f"{len(words):,} words from {_quoted(words)} are not in the audio")
        if len(words := best.not_written) >= _LONG_PASSAGE:
            span = f"{clock(words[0].start)} to {clock(words[-1].end)}"
            problems.warn(place, f"the speech from {span} is not in the transcript")
        recording.transcript = best.segments

    def _words(self, recording: Recording, path: Path, model: str) -> list[Word]:
        options = RecognitionOptions(recogniser=model, language=self.params.language)
        # Alignment needs only the times, so a doubtful spelling is not worth a second attempt.
        return cached_words(path, recording.id, options, self.cache, careful=not recording.text)


@dataclass(frozen=True)
class _Aligned:
    segments: list[Segment]
    share: float
    """Of the words, those that were found or had good times already."""
    not_found: list[Word]
    not_written: list[Word]
    """The longest passage of either text that the other lacks."""


def _align_whole(transcript: list[Segment], recognised: list[Word]) -> _Aligned:
    parts = [(segment, words) for segment in transcript if (words := words_of(segment))]
    end = max((word.end for word in recognised), default=0)
    whole = align([word for _, words in parts for word in words], recognised, 0, end)
    timed = iter(whole.words)
    return _Aligned(
        [_with_times(part, list(islice(timed, len(words)))) for part, words in parts],
        sum(whole.found) / len(whole.found),
        _longest_without(whole.words, whole.found),
        _longest_without(recognised, whole.written),
    )


def _align_long(transcript: list[Segment], recognised: list[Word], seconds: float) -> _Aligned:
    """Each segment longer than `seconds`, within its own times, as turns may overlap."""
    recognised = sorted(recognised, key=lambda word: word.start)
    starts = [word.start for word in recognised]
    segments, words, found = [], [], []
    for segment in transcript:
        if _is_long(segment, seconds):
            start, end = segment.span
            near = slice(bisect_left(starts, start - _MARGIN), bisect_left(starts, end + _MARGIN))
            part = align(words_of(segment), recognised[near], start, end)
            words += part.words
            found += part.found
            segment = _with_times(segment, part.words)
        segments.append(segment)
    share = 1 - found.count(False) / _word_count(transcript)
    return _Aligned(segments, share, _longest_without(words, found), [])


def _word_count(segments: Iterable[Segment]) -> int:
    return sum(len(words_of(segment)) for segment in segments)


def _is_long(segment: Segment, block_seconds: float) -> bool:
    start, end = segment.span
    return end - start > block_seconds and not segment.word_times and bool(segment.text.split())


def _with_times(segment: Segment, words: list[Word]) -> Segment:
    return timed_segment([word._replace(speaker=segment.speaker) for word in words])


def _longest_without(words: Sequence[Word], marks: Sequence[bool]) -> list[Word]:
    runs = groupby(zip(words, marks, strict=True), lambda pair: pair[1])
    return max(([word for word, _ in run] for mark, run in runs if not mark), key=len, default=[])


def _quoted(words: Sequence[Word]) -> str:
    return f'"{join(words[:_WORDS_QUOTED])}"'
