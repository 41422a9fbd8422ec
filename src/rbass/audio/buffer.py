"""A recording as it is read: its samples on disk, and in memory only where there is speech."""

import os
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.audio.gain import FRAME, levelled
from rbass.audio.vad import VOICED, VoiceDetector

Clip = NDArray[np.int64]
"""The numbers of the frames that are transcribed at once."""
FRAME_SECONDS = FRAME / SAMPLE_RATE
LONGEST_CLIP = int(30 / FRAME_SECONDS)

# In frames.
_SMOOTHING, _MARGIN, _LEAD_IN = 5, 10, 47
_REACH = _SMOOTHING + _LEAD_IN
_MASKING_LEVEL = 0.04
_FULL_SCALE = 32767


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


class AudioBuffer:
    """One thread may fill it while others read what it has handed out."""

    def __init__(self, origin: float = 0, expected_end: float | None = None) -> None:
        self.origin = origin
        """The time of the first sample."""
        self.expected_seconds = expected_end and max(expected_end - origin, 0)
        self.end = origin
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = Lock()
        self._voicing, self._loudness = array("f"), array("f")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._file.close()

    def fill(self, chunks: Iterable[Samples], live: bool = False) -> Iterator[Clip]:
        """The speech, in clips that end at pauses. Live ones are short, and never held back."""
        longest = LONGEST_CLIP // 2 if live else LONGEST_CLIP
        pending: Clip = np.empty(0, np.int64)
        for speech, decided in self._speech(chunks):
            *whole, pending = self.split(np.concatenate([pending, speech]), longest)
            yield from whole
            if live and len(pending) and decided - pending[-1] > frames_in(1):
                yield pending
                pending = pending[:0]
        if len(pending):
            yield pending

    def split(self, speech: Clip, longest: int = LONGEST_CLIP) -> list[Clip]:
        """Clips that end at pauses, then whatever is left, which may be nothing."""
        clips = []
        while len(speech) > longest:
            cut = self.best_cut(speech, longest * 3 // 4, longest)
            clips.append(speech[:cut])
            speech = speech[cut:]
        return [*clips, speech]

    def samples(self, clip: Clip) -> Samples:
        parts = []
        for run in np.split(clip, np.flatnonzero(np.diff(clip) != 1) + 1):
            with self._lock:
                self._file.seek(int(run[0]) * FRAME * 2)
                stored = np.frombuffer(self._file.read(len(run) * FRAME * 2), np.int16)
            parts.append(stored * np.float32(1 / _FULL_SCALE))
        return np.concatenate(parts)

    def voicing(self, clip: Clip) -> NDArray[np.float64]:
        """The probability of speech in each frame."""
        return _look_up(self._voicing, clip)

    def best_cut(self, clip: Clip, first: int, last: int) -> int:
        """The position from `first` to `last` that is deepest in a pause."""
        loudness = _look_up(self._loudness, clip)
        loudness /= loudness.max() + 1e-9
        # The broad mean finds the longest pause; the narrow one, where there is none, a word's end.
        cost = _smooth(self.voicing(clip), 15) + _smooth(loudness, 9) + _smooth(loudness, 3)
        return first + int(cost[first : last + 1].argmin())

    def time(self, frame: int) -> float:
        return round(min(self.origin + int(frame) * FRAME_SECONDS, self.end), 3)

    def frames(self, start: float, end: float) -> Clip:
        """Those between two times; at least one."""
        first = min(frames_in(start - self.origin), len(self._voicing) - 1)
        return np.arange(
            first, np.clip(frames_in(end - self.origin), first + 1, len(self._voicing))
        )

    @property
    def duration(self) -> float:
        return round(self.end - self.origin, 3)

    def _speech_in(self, first: int, last: int) -> Clip:
        """The frames from `first` up to `last` that are in or near speech."""
        offset = max(first - _REACH, 0)
        stretch = slice(offset, min(last + _REACH, len(self._voicing)))
        voiced = _smooth(np.array(self._voicing[stretch]), _SMOOTHING) > VOICED
        # The detector is late to notice speech that starts under applause or music.
        masked = _smooth(np.array(self._loudness[stretch]), 2 * _MARGIN + 1) > _MASKING_LEVEL
        masked &= np.convolve(voiced, np.ones(_LEAD_IN))[_LEAD_IN - 1 :] > 0
        near = offset + np.flatnonzero(masked | (_smooth(voiced, 2 * _MARGIN + 1) > 0))
        return near[(near >= first) & (near < last)]

    def _speech(self, chunks: Iterable[Samples]) -> Iterator[tuple[Clip, int]]:
        """Frames in or near speech, each time with the number of frames decided so far."""
        detector, decided = VoiceDetector(), 0
        for frames in levelled(self._measured(chunks)):
            with self._lock:
                self._file.seek(0, os.SEEK_END)
                self._file.write((frames.clip(-1, 1) * _FULL_SCALE).round().astype(np.int16))
            self._loudness.extend(frames.std(axis=1))
            self._voicing.extend(detector(frames))
            earlier, decided = decided, max(len(self._voicing) - _REACH, 0)
            yield self._speech_in(earlier, decided), decided
        if self._voicing:
            yield self._speech_in(decided, len(self._voicing)), len(self._voicing)

    def _measured(self, chunks: Iterable[Samples]) -> Iterator[Samples]:
        count = 0
        for chunk in chunks:
            count += len(chunk)
            self.end = round(self.origin + count / SAMPLE_RATE, 3)
            yield chunk


def has_speech(samples: Samples) -> bool:
    with AudioBuffer() as buffer:
        return next(buffer.fill([samples]), None) is not None


def _look_up(values: array[float], clip: Clip) -> NDArray[np.float64]:
    # Not a NumPy view, which would stop the array from growing.
    return np.array([values[frame] for frame in clip.tolist()])


def _smooth(values: NDArray, width: int) -> NDArray[np.float64]:
    return np.convolve(values, np.full(width, 1 / width))[width // 2 :][: len(values)]
