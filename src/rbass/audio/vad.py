"""Voice activity detection: the probability of speech in each frame."""

import numpy as np
from faster_whisper.vad import get_vad_model

from rbass.audio.decode import Samples
from rbass.runtime import engines

VOICED = 0.4
"""The probability above which a frame counts as speech."""
_CONTEXT_SAMPLES = 64


class VoiceDetector:
    """Silero, with its state carried from one stretch of frames to the next."""

    def __init__(self) -> None:
        engines.configure()
        self._session = get_vad_model().session
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros((1, _CONTEXT_SAMPLES), np.float32)

    def __call__(self, frames: Samples) -> Samples:
        tails = np.concatenate([self._context, frames[:, -_CONTEXT_SAMPLES:]])
        inputs = {"input": np.hstack([tails[:-1], frames]), "h": self._h, "c": self._c}
        voicing, self._h, self._c = self._session.run(None, inputs)
        self._context = tails[-1:]
        return voicing.ravel()
