"""Any audio or video file, as mono samples on a player's clock."""

import os
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from rbass.errors import InputError
from rbass.runtime.progress import say
from rbass.storage.inputs import Media, name_of
from rbass.text.clock import clock

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]
Warn = Callable[[str], None]

# In seconds. Timestamps wander by up to a frame, which is no gap.
_SHORTEST_GAP = 0.15
# A longer jump is a restarted clock. The figure for broadcast formats is FFmpeg's.
_LONGEST_GAP, _LONGEST_BROADCAST_GAP = 6 * 3600, 10
_LENGTH_TOLERANCE = 1.0
_DAMAGES_NAMED = 5
# Programs that cannot go back to fill in a length write about 2 or 4 GB.
_UNKNOWN_WAV_LENGTH = 0x7FFF0000
# FFmpeg goes by content, not by name, and some of its demuxers open whatever a file names: concat,
# hls, dash, imf, image2, sdp, mlv. These read one file; mov follows references only if told to.
_DEMUXERS = """
aa aac aax ac3 ac4 act adx aea aiff amr amrnb amrwb apac ape aptx aptx_hd asf au avi avr bink bonk
caf codec2 daud dfpwm dhav dsf dss dts dtshd dv eac3 epaf flac flv g722 g723_1 g726 g726le g728 g729
gsm gxf hca hcom iamf ifv iff ilbc ircam ivr lc3 live_flv loas lxf matroska mlp mmf mov mp3 mpc mpc8
mpeg mpegts mxf nistsphere nsp nsv nut nuv ogg oma osq pva pvf qcp qoa r3d rka rm rso sbc sds sdx
shn siff sln smjpeg sox spdif swf tak truehd tta ty vivo voc vqf w64 wav wavarc wtv wv wve xwma
alaw mulaw s8 u8 s16le s16be u16le u16be
"""


def read_audio(
    media: Media, track: int = 1, chunk_seconds: float = 10, warn: Warn = say
) -> Iterator[Samples]:
    """An audio track in chunks, at 16 kHz, between -1 and 1.

    A late start, a gap or a damaged frame becomes silence, and damage is told to `warn`.
    """
    name = name_of(media)
    # The size is of a WAV file's packets.
    options = {"max_size": "32768"}
    surplus = _wav_surplus(media) if isinstance(media, Path) else 0
    if surplus:
        amount = "more" if surplus > 0 else "less"
        warn(f"{name}: holds {amount} audio than its header says; all of it is read")
    if surplus or not isinstance(media, Path):
        # Whatever writes to a pipe cannot know the length either.
        options["ignore_length"] = "1"
    if not isinstance(media, Path):
        options |= {"max_size": "4096", "probesize": "65536", "analyzeduration": "1000000"}
    elif media.suffix.lower() in (".wav", ".flac"):
        options |= {"analyzeduration": "1", "max_probe_packets": "1"}
    try:
        with _open(media, options) as container:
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


def stated_length(media: Media) -> float | None:
    """In seconds, by a file's header, which may be wrong. `read_audio` names any fault."""
    with suppress(av.FFmpegError, ValueError, InputError):
        if isinstance(media, Path):
            with _open(media, {}) as container:
                return container.duration and container.duration / av.time_base
    return None


def _open(media: Media, options: dict[str, str]) -> InputContainer:
    source = os.path.abspath(media) if isinstance(media, Path) else media
    allowed = {"protocol_whitelist": "file", "format_whitelist": ",".join(_DEMUXERS.split())}
    try:
        return av.open(source, "r", options=options | allowed)
    except av.ArgumentError:
        # FFmpeg's answer to a format that is not on the list.
        cause = "playlists, pictures and the like are not read"
        raise InputError(f"{name_of(media)}: not a recording; {cause}") from None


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
        # Raw AAC has no timestamps, and FFmpeg makes them up at the first sample rate.
        stamped = self._container.format.name != "aac"
        if self._stream.name == "flac":
            self._stream.codec_context.options = {"err_detect": "crccheck+explode"}
        for number, frame in enumerate(self._decode()):
            time = frame.time if stamped else None
            gap = 0.0 if time is None else time - origin - self._seconds
            if gap > 0.01 and self._container.format.name == "flac" and number:
                self._note_damage()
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
        if self._stream.frames and not self._seconds:
            raise ValueError("its audio is in another file, or was cut off")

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
        # FFmpeg estimates the length of pipes and of these, whatever a WAV file's header says.
        if (container.size or 0) <= 0 or container.format.name in ("aac", "mpegts", "mpeg", "wav"):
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
        # Each call costs as much as a second of samples, so frames are gathered first.
        resampler, gathered = av.AudioResampler("fltp", rate=SAMPLE_RATE), av.AudioFifo()
        for frame in run:
            if isinstance(frame, float):
                for left in range(round(frame * SAMPLE_RATE), 0, -size):
                    yield np.zeros(min(left, size), np.float32)
                continue
            frame.pts = None
            gathered.write(frame)
            if gathered.samples * SAMPLE_RATE >= size * frame.sample_rate:
                yield from _converted(gathered.read(), resampler)
        if gathered.samples:
            yield from _converted(gathered.read(), resampler)
        yield from _converted(None, resampler)


def _converted(frame: av.AudioFrame | None, resampler: av.AudioResampler) -> Iterator[Samples]:
    if frame and frame.sample_rate == SAMPLE_RATE and frame.format.name == "s16":
        # The usual form of a speech corpus, for which NumPy is quicker.
        count = frame.samples * frame.layout.nb_channels
        packed = np.frombuffer(frame.planes[0], np.int16, count).reshape(frame.samples, -1)
        yield _mono(packed.T * np.float32(2**-15))
        return
    for each in resampler.resample(frame):
        channels = np.array([np.frombuffer(p, np.float32, each.samples) for p in each.planes])
        yield _mono(
            channels if np.isfinite(channels).all() else np.nan_to_num(channels, posinf=0, neginf=0)
        )


def _mono(channels: Samples) -> Samples:
    if len(channels) == 1:
        return channels[0]
    # Channels in opposite phase would cancel in a plain mean, and silent ones would dilute it.
    energy = np.square(channels).sum(axis=1)
    agreement = channels @ channels[energy.argmax()]
    aligned = np.where(agreement[:, None] < 0, -channels, channels)
    return aligned.sum(axis=0) / max(int(np.count_nonzero(energy)), 1)


def _wav_surplus(path: Path) -> int:
    """Bytes of audio beyond those that the header counts, at which FFmpeg would stop."""
    if not path.is_file():
        return 0
    with path.open("rb") as file:
        if file.read(4) != b"RIFF" or file.read(8)[4:] != b"WAVE":
            return 0
        while len(header := file.read(8)) == 8:
            tag, length = struct.unpack("<4sI", header)
            file.seek(length + length % 2, os.SEEK_CUR)
            if tag == b"data":
                surplus = path.stat().st_size - file.tell()
                # Tags may follow the audio, each under a name.
                tagged = file.read(3).replace(b"_", b"").isalnum()
                unknown = length >= _UNKNOWN_WAV_LENGTH and surplus < 0
                return 0 if tagged or unknown or abs(surplus) < 1024 else surplus
    return 0
