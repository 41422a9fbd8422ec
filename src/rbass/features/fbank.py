"""Log-mel features as Kaldi (without dither) or Whisper computes them, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain

import kaldi_native_fbank as knf
import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.features.frames import FRAMES_PER_SECOND, Frames
from rbass.features.pitch import Pitch
from rbass.params import FeatureParams

_WINDOW = 400
_HOP = SAMPLE_RATE // FRAMES_PER_SECOND
_FFT_SIZE = 512
_PREEMPHASIS = 0.97
# Povey's window, scaled because Kaldi reads samples as 16-bit integers.
_TAPER = (32768 * np.hanning(_WINDOW) ** 0.85).astype(np.float32)
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)


def extract(chunks: Iterable[Samples], params: FeatureParams) -> Iterator[Frames]:
    if params.kind == "whisper":
        # Whisper centres its windows on the hops.
        edge = [np.zeros(_WINDOW // 2, np.float32)]
        return _by_window(
            chain(edge, chunks, edge), partial(_whisper_log_mel, mel_bins=params.mel_bins)
        )
    if not params.pitch:
        return fbank(chunks, params.mel_bins)
    pitch = Pitch()

    def with_pitch(samples: Samples) -> Frames:
        return np.hstack([_log_mel(samples, params.mel_bins), pitch(_windows(samples))])

    return _by_window(chunks, with_pitch)


def fbank(chunks: Iterable[Samples], mel_bins: int) -> Iterator[Frames]:
    return _by_window(chunks, partial(_log_mel, mel_bins=mel_bins))


def _by_window(chunks: Iterable[Samples], compute: Callable[[Samples], Frames]) -> Iterator[Frames]:
    pending = np.empty(0, np.float32)
    for chunk in chunks:
        pending = np.concatenate([pending, chunk])
        if len(pending) >= _WINDOW:
            frames = compute(pending)
            pending = pending[len(frames) * _HOP :]
            yield frames


def _windows(samples: Samples) -> Samples:
    return sliding_window_view(samples, _WINDOW)[::_HOP]


def _whisper_log_mel(samples: Samples, mel_bins: int) -> Frames:
    """Before its scaling, which depends on the block."""
    power = np.square(np.abs(scipy.fft.rfft(_windows(samples) * _HANN)))
    return np.log10(np.maximum(power @ _whisper_filters(mel_bins), 1e-10))


@cache
def _whisper_filters(mel_bins: int) -> Frames:
    options, frame = knf.MelBanksOptions(), knf.FrameExtractionOptions()
    options.num_bins, options.low_freq, options.is_librosa = mel_bins, 0, True
    frame.round_to_power_of_two = False
    return np.asarray(knf.MelBanks(options, frame, 1.0).get_matrix(), np.float32).T.copy()


def _log_mel(samples: Samples, mel_bins: int) -> Frames:
    # Pre-emphasis and mean removal are linear, so the first is done once for all frames. They
    # differ from Kaldi's only at a frame's first sample, where the window is zero.
    emphasised = samples.copy()
    emphasised[1:] -= _PREEMPHASIS * samples[:-1]
    means = _windows(samples).mean(axis=1, keepdims=True)
    frames = _windows(emphasised) - (1 - _PREEMPHASIS) * means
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
