"""The interface to speech recognisers: clips of one recording in, words out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from typing import NamedTuple

from rbass.audio.buffer import AudioBuffer, Clip
from rbass.options import RecognitionOptions
from rbass.text.tokens import STOP
from rbass.text.transcript import Word

RECOGNISERS = {
    "whisper": "rbass.asr.whisper.recogniser:WhisperRecogniser",
}
"""By family. A model is named as FAMILY:MODEL, or else is Whisper's."""
# Decoding is bound by reading the weights, which a batch does once for all its clips.
BATCH = 8
SURE = 0.9
"""The probability from which a language, or a full stop, is taken as certain."""


class Transcribed(NamedTuple):
    clip: Clip
    words: list[Word]
    closing: float = 1.0
    """The probability of the punctuation that ends it."""

    @property
    def closed(self) -> bool:
        """Whether it surely ends where a sentence does."""
        ending = self.words[-1].text.rstrip() if self.words else ""
        return (
            self.closing >= SURE and bool(STOP.search(ending)) and not ending.endswith(("...", "…"))
        )


class Recogniser(ABC):
    """The words of a clip do not depend on which other clips are transcribed, or in what order."""

    def __init__(
        self,
        model: str,
        buffer: AudioBuffer,
        options: RecognitionOptions,
        workers: int,
        careful: bool,
    ) -> None:
        """`workers` threads call it at once. If `careful`, it retries what is doubtful."""
        self.buffer, self.workers, self.careful = buffer, workers, careful
        self.usual = options.language or "en"
        """The language of speech that is too short or too unclear to tell."""

    @classmethod  # noqa: B027
    def check(cls, model: str, options: RecognitionOptions) -> None:
        """Refuses options that it cannot follow, before any audio is read."""

    def identify(self, clip: Clip) -> float:
        """Takes a clip's language for the usual one, and gives its probability."""
        return 1.0

    @abstractmethod
    def transcribe(self, clips: Sequence[Clip]) -> list[Transcribed]: ...

    def join(self, parts: Iterable[Transcribed]) -> list[Word]:
        """The words of consecutive clips."""
        return [word for part in parts for word in part.words]


def check_recogniser(options: RecognitionOptions) -> None:
    kind, model = _find(options.recogniser)
    kind.check(model, options)


def load_recogniser(
    buffer: AudioBuffer, options: RecognitionOptions, workers: int, careful: bool = True
) -> Recogniser:
    kind, model = _find(options.recogniser)
    return kind(model, buffer, options, workers, careful)


def _find(name: str) -> tuple[type[Recogniser], str]:
    family, colon, model = name.partition(":")
    if not (colon and family in RECOGNISERS):
        family, model = "whisper", name
    return resolve_name(RECOGNISERS[family]), model
