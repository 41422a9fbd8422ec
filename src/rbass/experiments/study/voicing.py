"""Reads gold text aloud, for a corpus that has no audio."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from rbass.audio.decode import SAMPLE_RATE
from rbass.corpus.espeak import Speaker
from rbass.errors import InputError
from rbass.punctuation.labels import PunctuatedText

_PITCH, _WORDS_PER_MINUTE = 50, 150
_BETWEEN_SENTENCES = np.zeros(SAMPLE_RATE // 3, np.float32)


class Voice:
    def __init__(self, name: str) -> None:
        self._speaker = Speaker()
        try:
            self._speaker.set_voice(name, _PITCH)
        except RuntimeError as error:
            raise InputError(f"recognition.voice: {error}") from None

    def read(self, text: PunctuatedText, path: Path) -> PunctuatedText:
        """Writes a WAV file, and returns the text with its sentences' times."""
        spans = []
        with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, format="RF64") as file:
            for sentence in text.sentences():
                start = file.frames
                file.write(self._speaker.say(sentence.text, _WORDS_PER_MINUTE).clip(-1, 1))
                spans += [(start / SAMPLE_RATE, file.frames / SAMPLE_RATE)] * len(sentence)
                file.write(_BETWEEN_SENTENCES)
        return replace(text, spans=spans)
