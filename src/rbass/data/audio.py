"""Any audio or video file, as mono samples on a player's clock."""

import os
import struct
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from rbass.data.clock import clock
from rbass.data.sources import Media, name_of
from rbass.errors import InputError
from rbass.job import say

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]
Warn = Callable[[str], None]

# In seconds. Timestamps wander by up to a frame, which is no gap.
_SHORTEST_GAP = 0.15
# A longer jump is a restarted clock. The figure for broadcast formats is FFmpeg's.
_LONGEST_GAP, _LONGEST_BROADCAST_GAP = 6 * 3600, 10
_LENGTH_TOLERANCE = 1.0
_DAMAGES_NAMED = 5


def read_audio(
    media: Media, track: int = 1, chunk_seconds: float = 10, warn: Warn = say
) -> Iterator[Samples]:
    """An audio track in chunks, at 16 kHz, between -1 and 1.

    A late start, a gap or a damaged frame becomes silence, and damage is told to `warn`.
    """
    name = name_of(media)
    # A playlist must not make us fetch what it names.
    options = {"protocol_whitelist": "file"}
    if not isinstance(media, Path):
        # Whatever writes to a pipe cannot know the length, and its reader should not wait.
        options |= {"ignore_length": "1", "probesize": "65536", "analyzeduration": "1000000"}
    elif _wav_outruns_its_header(media):
        warn(f"{name}: there is more audio than the header says; all of it is read")
        options["ignore_length"] = "1"
    source = os.path.abspath(media) if isinstance(media, Path) else media
    try:
        with av.open(source, "r", options=options) as container:
            tracks = container.streams.audio
            if not tracks:
                raise InputError(f"{name}: no audio track")
            if not 1 <= track <= len(tracks):
                raise InputError(f"{name}: no audio track {track}; it has {len(tracks)}")
            reader = _Track(container, tracks[track - 1])
            yield from _resample(reader.frames(), round(chunk_seconds * SAMPLE_RATE))
            for fault in reader.faults():
                warn(f"{name}: {fault}")
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{name}: cannot be read as audio ({cause})") from None


def excerpt(chunks: Iterable[Samples], start: float, end: float | None) -> Iterator[Samples]:
    """The samples between two times. Nothing is read past the end."""
    first, last = round(start * SAMPLE_RATE), None if end is None else round(end * SAMPLE_RATE)
    position = 0
    for chunk in chunks:
        if position + len(chunk) > first:
            yield chunk[max(first - position, 0) : None if last is None else last - position]
        position += len(chunk)
        if last is not None and position >= last:
            return


class _Track:
    def __init__(self, container: InputContainer, stream: av.AudioStream) -> None:
        self._container, self._stream = container, stream
        self._seconds = self._first = 0.0
        self._damaged: list[str] = []

    def frames(self) -> Iterator[av.AudioFrame | float]:
        """Decoded frames, and between them the seconds of any gap."""
        broadcast = self._container.format.flags & av.format.Flags.ts_discont.value
        longest = _LONGEST_BROADCAST_GAP if broadcast else _LONGEST_GAP
        origin = (self._container.start_time or 0) / av.time_base
        for number, frame in enumerate(self._decode()):
            gap = 0.0 if frame.time is None else frame.time - origin - self._seconds
            if _SHORTEST_GAP < gap <= (longest if number else _LONGEST_GAP):
                self._seconds += gap
                yield gap
            elif abs(gap) > _SHORTEST_GAP:
                origin += gap
            if not number:
                self._first = self._seconds
            self._seconds += frame.samples / frame.sample_rate
            yield frame

    def _decode(self) -> Iterator[av.AudioFrame]:
        failure = None
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError as error:
                    failure = error
                    self._note_damage()
        except av.FFmpegError as error:
            failure = error
            self._note_damage()
        if failure and not self._seconds:
            raise failure

    def _note_damage(self) -> None:
        if self._damaged[-1:] != [clock(self._seconds)]:
            self._damaged.append(clock(self._seconds))

    def faults(self) -> Iterator[str]:
        if self._damaged:
            more = " and later" if len(self._damaged) > _DAMAGES_NAMED else ""
            yield f"damaged audio skipped at {', '.join(self._damaged[:_DAMAGES_NAMED])}{more}"
        stated, found = self._stated_seconds(), self._seconds - self._first
        if stated and not found - _LENGTH_TOLERANCE < stated < self._seconds + _LENGTH_TOLERANCE:
            yield f"the header gives a length of {clock(stated)}, but the audio has {clock(found)}"

    def _stated_seconds(self) -> float | None:
        container, stream = self._container, self._stream
        # Pipes and these formats state no length: FFmpeg estimates one.
        if (container.size or 0) <= 0 or container.format.name in ("aac", "mpegts", "mpeg"):
            return None
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        alone = len(container.streams) == 1
        return container.duration / av.time_base if alone and container.duration else None


def _resample(frames: Iterable[av.AudioFrame | float], size: int) -> Iterator[Samples]:
    def kind(frame: av.AudioFrame | float) -> tuple[int, str, str] | None:
        if isinstance(frame, float):
            return None
        return frame.sample_rate, frame.format.name, frame.layout.name

    # A resampler serves one kind of frame, and a file may change kind at any point.
    for _, run in groupby(frames, kind):
        resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE, frame_size=size)
        for frame in run:
            if isinstance(frame, float):
                for left in range(round(frame * SAMPLE_RATE), 0, -size):
                    yield np.zeros(min(left, size), np.float32)
            else:
                yield from map(_mono, resampler.resample(frame))
        yield from map(_mono, resampler.resample(None))


def _mono(frame: av.AudioFrame) -> Samples:
    planes = [np.frombuffer(plane, np.float32, frame.samples) for plane in frame.planes]
    channels = np.nan_to_num(planes, posinf=0, neginf=0)
    if len(channels) == 1:
        return channels[0]
    # Channels in opposite phase would cancel in a plain mean, and silent ones would dilute it.
    energy = np.square(channels).sum(axis=1)
    agreement = channels @ channels[energy.argmax()]
    aligned = np.where(agreement[:, None] < 0, -channels, channels)
    return aligned.sum(axis=0) / max(int(np.count_nonzero(energy)), 1)


def _wav_outruns_its_header(path: Path) -> bool:
    """A recorder that is cut off leaves too small a length, at which FFmpeg would stop."""
    if not path.is_file():
        return False
    size = path.stat().st_size
    with path.open("rb") as file:
        if file.read(4) != b"RIFF" or file.read(8)[4:] != b"WAVE":
            return False
        while len(header := file.read(8)) == 8:
            tag, length = struct.unpack("<4sI", header)
            file.seek(length + length % 2, os.SEEK_CUR)
            if tag == b"data":
                rest, following = size - file.tell(), file.read(3)
                # Tags may follow the audio, each under a name.
                return rest > 1024 and not following.replace(b"_", b"").isalnum()
    return False
