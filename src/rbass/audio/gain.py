"""Raises quiet passages, which a voice detector and a recogniser would pass over."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rbass.audio.decode import Samples

FRAME = 512
"""Samples: the 32 ms that Silero judges at a time."""
_REACH = 47
_TARGET_PEAK = 0.1
_MOST_GAIN = 100
_RAMP = np.linspace(0, 1, FRAME, dtype=np.float32)


def levelled(chunks: Iterable[Samples]) -> Iterator[Samples]:
    """The audio as rows of `FRAME` samples, 1.5 s behind its arrival."""
    held, earlier = np.empty(0, np.float32), np.zeros(_REACH, np.float32)
    last_gain = np.ones(1, np.float32)
    for chunk in _padded(chunks):
        held = np.concatenate([held, chunk])
        frames = held[: len(held) - len(held) % FRAME].reshape(-1, FRAME)
        if (ready := len(frames) - _REACH) <= 0:
            continue
        peaks = np.concatenate([earlier, np.abs(frames).max(axis=1)])
        # A running maximum, then minimum: this bridges pauses, yet steps just where the level does.
        bridged = sliding_window_view(peaks, _REACH + 1).max(axis=1)
        envelope = sliding_window_view(bridged, _REACH + 1).min(axis=1)
        gain = _TARGET_PEAK / envelope.clip(_TARGET_PEAK / _MOST_GAIN, _TARGET_PEAK)
        opening = np.minimum(gain, np.concatenate([last_gain, gain[:-1]]))
        yield frames[:ready] * (opening[:, None] + (gain - opening)[:, None] * _RAMP)
        held, earlier, last_gain = held[ready * FRAME :], peaks[ready:][:_REACH], gain[-1:]


def _padded(chunks: Iterable[Samples]) -> Iterator[Samples]:
    yield from chunks
    yield np.zeros((_REACH + 1) * FRAME - 1, np.float32)
