"""Three pitch values a frame, like Kaldi's. docs/corpora.md says how they differ."""

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.features.frames import Frames

_LAGS = np.arange(SAMPLE_RATE // 400, SAMPLE_RATE // 60)
_FFT_SIZE = 768
_HIGHEST_BIN = 1000 * _FFT_SIZE // SAMPLE_RATE
# A period's multiples correlate as well as it does, so longer lags are marked down.
_PREFERENCE = (1 - 10 * _LAGS / SAMPLE_RATE).astype(np.float32)
_MEAN_FRAMES = 150


class Pitch:
    """Voicing, the log pitch less its recent mean, and its change. It never looks ahead."""

    def __init__(self) -> None:
        self._recent = np.zeros((_MEAN_FRAMES, 2))
        self._last: float | None = None

    def __call__(self, windows: Samples) -> Frames:
        correlation, log_pitch = strongest_period(windows)
        weights = np.maximum(correlation, 0) ** 4 + 1e-6
        recent = np.concatenate([self._recent, np.column_stack([weights * log_pitch, weights])])
        sums = sliding_window_view(recent[1:], _MEAN_FRAMES, axis=0).sum(axis=-1)
        change = np.diff(log_pitch, prepend=log_pitch[0] if self._last is None else self._last)
        self._recent, self._last = recent[-_MEAN_FRAMES:], log_pitch[-1]
        voicing = 2 * ((1.0001 - correlation) ** 0.15 - 1)
        values = [voicing, 2 * (log_pitch - sums[:, 0] / sums[:, 1]), 10 * change * weights]
        return np.column_stack(values).astype(np.float32)


def strongest_period(windows: Samples) -> tuple[Frames, Frames]:
    """Each window's normalised autocorrelation at its period, and the log of its pitch in Hz."""
    spectrum = scipy.fft.rfft(windows - windows.mean(axis=1, keepdims=True), _FFT_SIZE)
    spectrum[:, _HIGHEST_BIN:] = 0
    smooth = scipy.fft.irfft(spectrum)[:, : windows.shape[1]]
    products = scipy.fft.irfft(np.square(np.abs(scipy.fft.rfft(smooth, _FFT_SIZE))))[:, _LAGS]
    energy = np.square(smooth).cumsum(axis=1)
    early, late = energy[:, -1 - _LAGS], np.maximum(energy[:, -1:] - energy[:, _LAGS - 1], 0)
    correlation = (products / (np.sqrt(early * late) + 1e-6)).clip(-1, 1)
    best = (correlation * _PREFERENCE).argmax(axis=1)
    return correlation[np.arange(len(best)), best], np.log(SAMPLE_RATE / _LAGS[best])
