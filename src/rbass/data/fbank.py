"""Kaldi's log-mel filterbank at its defaults, without dither, a chunk of frames at a time."""

from collections.abc import Iterable, Iterator
from functools import cache

import kaldi_native_fbank as knf
import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from rbass.data.audio import SAMPLE_RATE, Samples
from rbass.frames import FRAMES_PER_SECOND, Frames

_WINDOW = 400
_HOP = SAMPLE_RATE // FRAMES_PER_SECOND
_FFT_SIZE = 512
_PREEMPHASIS = 0.97
# Povey's window, scaled because Kaldi reads samples as 16-bit integers.
_TAPER = (32768 * np.hanning(_WINDOW) ** 0.85).astype(np.float32)


def fbank(chunks: Iterable[Samples], mel_bins: int) -> Iterator[Frames]:
    pending = np.empty(0, np.float32)
    for chunk in chunks:
        pending = np.concatenate([pending, chunk])
        if len(pending) >= _WINDOW:
            frames = _log_mel(pending, mel_bins)
            pending = pending[len(frames) * _HOP :]
            yield frames


def _log_mel(samples: Samples, mel_bins: int) -> Frames:
    # Pre-emphasis and mean removal are linear, so the first is done once for all frames. They
    # differ from Kaldi's only at a frame's first sample, where the window is zero.
    emphasised = samples.copy()
    emphasised[1:] -= _PREEMPHASIS * samples[:-1]
    means = sliding_window_view(samples, _WINDOW)[::_HOP].mean(axis=1, keepdims=True)
    frames = sliding_window_view(emphasised, _WINDOW)[::_HOP] - (1 - _PREEMPHASIS) * means
    frames *= _TAPER
    spectrum = scipy.fft.rfft(frames, _FFT_SIZE)
    power = np.square(spectrum.real) + np.square(spectrum.imag)
    return np.log(np.maximum(power @ _mel_filters(mel_bins), np.finfo(np.float32).eps))


@cache
def _mel_filters(mel_bins: int) -> Frames:
    options = knf.FbankOptions()
    options.mel_opts.num_bins = mel_bins
    filters = knf.MelBanks(options.mel_opts, options.frame_opts, 1.0).get_matrix()
    return np.ascontiguousarray(np.asarray(filters, np.float32).T)
