"""Speech synthesis with the eSpeak NG library."""

import ctypes

import espeakng_loader
import numpy as np
import soxr

from rbass.audio.decode import SAMPLE_RATE, Samples

# Constants and the callback's type are those of speak_lib.h.
_SYNCHRONOUS, _RATE, _PITCH, _BY_CHARACTER, _UTF8 = 2, 1, 3, 1, 1
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


class Speaker:
    """The library's state is global and carries from one sentence to the next: one per process."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(espeakng_loader.get_library_path())
        data = espeakng_loader.get_data_path().encode()
        self._rate = self._library.espeak_Initialize(_SYNCHRONOUS, 1000, data, 0)
        self._library.espeak_ng_SetRandSeed(ctypes.c_long(1))
        self._spoken = bytearray()
        self._callback = _Callback(self._collect)
        self._library.espeak_SetSynthCallback(self._callback)

    def set_voice(self, voice: str, pitch: int) -> None:
        if self._library.espeak_SetVoiceByName(voice.encode()):
            raise RuntimeError(f"eSpeak NG has no voice {voice}")
        self._library.espeak_SetParameter(_PITCH, pitch, 0)

    def say(self, text: str, words_per_minute: int) -> Samples:
        self._library.espeak_SetParameter(_RATE, words_per_minute, 0)
        self._spoken.clear()
        encoded = text.encode()
        size = ctypes.c_size_t(len(encoded) + 1)
        self._library.espeak_Synth(encoded, size, 0, _BY_CHARACTER, 0, _UTF8, None, None)
        samples = np.frombuffer(self._spoken, np.int16).astype(np.float32) / 32768
        return soxr.resample(samples, self._rate, SAMPLE_RATE)

    def _collect(self, address: int | None, count: int, _events: int | None) -> int:
        if address:
            self._spoken += ctypes.string_at(address, 2 * count)
        return 0
