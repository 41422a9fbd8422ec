"""Reads each recording's media once, to find what would stop or spoil a later stage."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import batched, chain
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from rbass.audio.decode import SAMPLE_RATE, Warn, read_audio
from rbass.corpus.media import check_width, read_media
from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import located
from rbass.corpus.readers.kaldi_objects import check_allowed, first_command, unpack
from rbass.corpus.records import Recording
from rbass.corpus.stretches import write_stretches
from rbass.errors import InputError
from rbass.features.frames import FRAMES_PER_SECOND
from rbass.params import FeatureParams
from rbass.storage.remote import local_copy
from rbass.text.tokens import written_words

_BATCH_SIZE = 256
# In seconds. The first is one window of the filterbank.
_SHORTEST, _ROUNDING, _SLACK = 0.025, 0.1, 1
# A caption may outstay its recording, and the end of a transcript's last turn may be an estimate.
_OVERSTAY, _OVERSTAY_SHARE = 5, 1 / 3
_LENGTHS_DIFFER = 1.1
# Words, and words a second with pauses counted.
_FEWEST_SPOKEN_WORDS, _SLOWEST_SPEECH = 80, 1


class Measured(NamedTuple):
    seconds: float
    digest: bytes
    width: int | None = None
    """Of features that the corpus gives."""


@dataclass
class Inspected:
    place: str
    recording: Recording
    number: int
    media: Measured | None = None
    """None if it was not to be read, or could not be."""
    made: list[Path] = field(default_factory=list)
    """Files of its audio or features, to which the recording now points."""
    problems: Problems = field(default_factory=lambda: Problems(keep_going=True))

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """Each at the recording's place, as well as at its file."""
        with self.problems.at(self.place):
            try:
                yield
            except InputError as error:
                raise ValueError(str(error).removeprefix(f"{self.place}: ")) from None

    def warn(self, cause: str) -> None:
        self.problems.warn(self.place, cause.removeprefix(f"{self.place}: "))


def inspect(
    placed: Iterable[tuple[str, Recording, bool]],
    folder: Path,
    run_commands: bool,
    problems: Problems,
) -> Iterator[Inspected]:
    """Takes each recording with its place, and whether to read its media. Writes under `folder`.

    The order is kept, but that stretches come last, as those of one file are read together.
    """
    first: dict[str, float] = {}
    with Parallel(n_jobs=-1) as parallel:
        for batch in batched(_groups(placed, run_commands, problems), _BATCH_SIZE):
            tasks = [delayed(_read)(group, folder, run_commands) for group, read in batch if read]
            done = iter(parallel(tasks) if tasks else ())
            for each in chain.from_iterable(next(done) if read else group for group, read in batch):
                if each.media:
                    _check_like_first(each, each.media.width, first)
                problems.extend(each.problems)
                yield each


def _groups(
    placed: Iterable[tuple[str, Recording, bool]], run_commands: bool, problems: Problems
) -> Iterator[tuple[list[Inspected], bool]]:
    stretches = defaultdict(list)
    refused = set()
    for number, (place, recording, read) in enumerate(placed):
        each = Inspected(place, recording, number)
        if read and not run_commands and (command := first_command(recording)):
            # The same fault for every line of a file is no more use than one.
            if command.file not in refused:
                refused.add(command.file)
                with problems.at(place):
                    check_allowed(recording, run_commands)
            yield [each], False
        elif read and recording.audio and (recording.offset or recording.duration):
            stretches[recording.audio].append(each)
        else:
            yield [each], read
    yield from ((group, True) for group in stretches.values())


def _read(group: list[Inspected], folder: Path, run_commands: bool) -> list[Inspected]:
    """One recording, or all the stretches of one file."""
    measured: dict[str, Measured] = {}
    if group[0].recording.offset or group[0].recording.duration:
        with group[0].noting_faults():
            measured = _cut(group, folder)
        if not measured:
            return group
    for each in (each for each in group if not each.problems.faults):
        with each.noting_faults():
            recording = each.recording
            each.made += unpack(recording, folder, f"kaldi/{each.number:06}", run_commands)
            if recording.has_features:
                media = _measure_features(each, folder)
            else:
                name = located(recording.audio or "", folder)
                media = measured.get(name) or _measure_audio(name, each.warn)
            _fit_times(each, media.seconds)
            _check_summary(recording, media.seconds)
            each.media = media
    return group


def _cut(group: list[Inspected], folder: Path) -> dict[str, Measured]:
    """Returns the whole file's measures, by its name. A stretch that is all of it is not copied."""
    name = group[0].recording.audio or ""
    whole, stretches = _measure_audio(name, group[0].warn), {}
    for each in group:
        recording = each.recording
        start = recording.offset or 0
        end = start + recording.duration if recording.duration else whole.seconds
        recording.offset = recording.duration = None
        if start + _SHORTEST > whole.seconds or end > whole.seconds + _SLACK:
            cause = f"{name}: {whole.seconds:.1f} s long, so it has no stretch from {start:g}"
            each.problems.add(each.place, f"{cause} to {max(start, end):g}; times are in seconds")
        elif start or end < whole.seconds - _ROUNDING:
            recording.audio = f"stretches/{each.number:06}.flac"
            each.made.append(folder / recording.audio)
            stretches[folder / recording.audio] = start, max(end, start + _SHORTEST)
    if stretches:
        with local_copy(name) as path:
            write_stretches(read_audio(path, warn=lambda _: None), stretches)
    return {name: whole}


def _measure_audio(name: str, warn: Warn) -> Measured:
    count, digest = 0, hashlib.blake2b(digest_size=16)
    with local_copy(name) as path:
        for chunk in read_audio(path, warn=warn):
            count += len(chunk)
            digest.update(chunk.tobytes())
    if count < _SHORTEST * SAMPLE_RATE:
        raise InputError(f"{name}: empty, or shorter than one frame")
    return Measured(count / SAMPLE_RATE, digest.digest())


def _measure_features(each: Inspected, folder: Path) -> Measured:
    recording = each.recording
    frames, lengths = read_media(recording, folder, FeatureParams())
    seconds = len(frames) / recording.frames_per_second
    stated = None
    if lengths and not any(segment.open_end for segment in recording.transcript):
        stated = sum(segment.span[1] - segment.span[0] for segment in recording.transcript)
    elif recording.audio:
        stated = _measure_audio(located(recording.audio, folder), each.warn).seconds
    if stated and max(seconds, stated) > _LENGTHS_DIFFER * min(seconds, stated) + _ROUNDING:
        cause = (
            f"its features last {seconds:.1f} s at {1 / recording.frames_per_second:g} s a frame, "
            f"and its {'segments' if lengths else 'audio'} {stated:.1f} s"
        )
        if seconds > stated:
            raise ValueError(f"{cause}; state the frames' own shift in `frame_shift`")
        # Recipes also drop the frames of silence, after which the audio's times do not apply.
        each.warn(f"{cause}; check its times, and `frame_shift`")
        recording.audio = None if recording.text else recording.audio
    digest = hashlib.blake2b(frames.tobytes(), digest_size=16).digest()
    return Measured(seconds, digest, frames.shape[1])


def _fit_times(each: Inspected, seconds: float) -> None:
    """Ends open segments with the media, and refuses times that lie beyond it."""
    recording = each.recording
    if recording.matrix_per_segment or recording.rough_times or not recording.timed:
        return
    for segment in recording.transcript:
        start, end = segment.word_times[-1][1:] if segment.word_times else segment.span
        overstays = end - seconds > max(_OVERSTAY, _OVERSTAY_SHARE * (end - start))
        if start > seconds + _SLACK or (overstays and not segment.open_end):
            raise InputError(
                f"{recording.media}: {seconds:.1f} s long, but its transcript has a segment from "
                f"{start:g} to {end:g}; times are in seconds"
            )
        if segment.open_end:
            segment.end, segment.open_end = max(start, seconds), None
        elif end > seconds + _SLACK:
            each.warn(f"{seconds:.1f} s long, so the segment that ends at {end:g} ends with it")
            segment.end = max(start, seconds)


def _check_summary(recording: Recording, seconds: float) -> None:
    """A transcript that names no speakers is told from a summary by its length."""
    if (name := recording.summary_file) and not recording.text:
        count = len(written_words(recording.summaries[0]))
        if count > max(_FEWEST_SPOKEN_WORDS, _SLOWEST_SPEECH * seconds):
            raise ValueError(
                f"{name} has {count:,} words for {seconds:.0f} s, as a transcript does; give the "
                f"summary as {Path(name).stem}.summary.txt"
            )


def _check_like_first(each: Inspected, width: int | None, first: dict[str, float]) -> None:
    """One model reads all the frames."""
    recording = each.recording
    if recording.frames_per_second == FRAMES_PER_SECOND:
        recording.frame_shift = None
    with each.noting_faults():
        if width:
            check_width(each.place, width, int(first.setdefault("width", width)))
        if (rate := recording.frames_per_second) != first.setdefault("rate", rate):
            raise ValueError(f"{rate:g} frames a second, where the first has {first['rate']:g}")
