"""Any audio or video file, as mono samples."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from rbass.errors import InputError

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]
_CHUNK_SAMPLES = 10 * SAMPLE_RATE


def read_audio(path: Path) -> Iterator[Samples]:
    """The first audio track in chunks, at 16 kHz, between -1 and 1."""
    resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE, frame_size=_CHUNK_SAMPLES)
    try:
        with av.open(path) as container:
            if not container.streams.audio:
                raise InputError(f"{path}: no audio track")
            for frame in container.decode(audio=0):
                yield from map(_mono, resampler.resample(frame))
            yield from map(_mono, resampler.resample(None))
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be read as audio ({cause})") from None


def _mono(frame: av.AudioFrame) -> Samples:
    channels = frame.to_ndarray().astype(np.float32, copy=False)
    if len(channels) == 1:
        return channels[0]
    # Channels in opposite phase would cancel in a plain mean.
    agreement = channels @ channels[np.square(channels).sum(axis=1).argmax()]
    return np.where(agreement[:, None] < 0, -channels, channels).mean(axis=0)
