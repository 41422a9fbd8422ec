"""What a user can ask for. The command line and the Python API share these."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from pathlib import Path
from typing import Self

from rbass.errors import InputError

RECOGNISER = "openai/whisper-small"
ENGLISH_DRAFT, OTHER_DRAFT = "openai/whisper-tiny", "openai/whisper-base"
SPEAKER_MODEL = "Wespeaker/wespeaker-voxceleb-resnet34-LM"
LLM, TEMPLATE = "ibm-granite/granite-3.3-2b-instruct", "general"
_LONGEST_QUERY = 200


@dataclass(frozen=True, kw_only=True)
class RecognitionOptions:
    """What to transcribe, and with which model."""

    language: str | None = None
    """A code such as `en` or `hu`. By default it is detected."""
    translate: bool = False
    """Whether the words are written in English, whatever the language of the speech."""
    track: int = 1
    start: float = 0
    end: float | None = None
    """In seconds. Times in the result stay those of the whole recording."""
    terms: Sequence[str] = ()
    """Names and terms: the recogniser is shown their spelling, and the ranking favours them."""
    recogniser: str = RECOGNISER
    """The accurate Whisper model, by hub name or folder."""
    speakers: bool | int | None = False
    """Whether to label who speaks, or how many do. With None, only notes do."""
    names: Sequence[str] = ()
    """The speakers' labels, in the order in which they first speak. They turn `speakers` on."""
    speaker_model: str = field(
        default_factory=lambda: os.environ.get("RBASS_SPEAKER_MODEL") or SPEAKER_MODEL
    )

    def __post_init__(self) -> None:
        for key in "terms", "names":
            given = getattr(self, key)
            listed = given.split(",") if isinstance(given, str) else given
            object.__setattr__(self, key, tuple(filter(None, map(str.strip, listed))))
        if type(self.speakers) is int and self.speakers < 1:
            raise InputError("speakers: their number must be 1 or more")
        if self.names and not self.speakers:
            object.__setattr__(self, "speakers", True)
        if self.language:
            from rbass.text.language import language_code

            object.__setattr__(self, "language", language_code(self.language))
        if not (isfinite(self.start) and self.start >= 0):
            raise InputError("start: must be a time from 0 on")
        if self.end is not None and not (isfinite(self.end) and self.end > self.start):
            raise InputError("end: must be a time after the start")


@dataclass(frozen=True, kw_only=True)
class Options(RecognitionOptions):
    """How to summarize."""

    about: str | None = None
    """A question. The summary is then of what bears on it."""
    sentences: int | None = None
    words: int | None = None
    """The most that the summary holds. By default its length grows with the input's."""
    abstractive: bool = False
    keep_all: bool = False
    """Nothing is skipped."""
    model: str | Path | None = None
    """A trained bundle: a folder, `s3://...` or `models:/name/version`."""
    draft: str | None = None
    """The cheap Whisper model. By default it goes by the language."""
    llm: str = LLM
    """A hub name, a folder, a GGUF file, or the address of a server."""
    llm_model: str | None = None
    """The model to ask a server for."""
    punctuator: str | Path | None = None
    """A trained punctuator's folder. Its punctuation replaces the input's."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.about is not None and not (
            0 < len(re.findall(r"\w+", self.about)) <= _LONGEST_QUERY
        ):
            raise InputError(f"about: give a question of 1 to {_LONGEST_QUERY} words")
        if self.sentences is not None and self.words is not None:
            raise InputError("give a length in sentences or in words, not both")
        if any(length is not None and length < 1 for length in (self.sentences, self.words)):
            raise InputError("a length must be 1 or more")
        if self.model and (self.sentences or self.words or self.abstractive):
            raise InputError("a trained model writes its own summary, at its own length")
        if (self.llm, self.llm_model) != (LLM, None) and not self._writes:
            raise InputError("--llm names the model behind --abstractive: give that too")
        if self.model and self.punctuator:
            raise InputError(
                "a trained model reads blocks, not sentences: leave out the punctuator"
            )

    @property
    def _writes(self) -> bool:
        return self.abstractive

    def for_text(self) -> Self:
        """Without the options that only a recording uses."""
        return replace(
            self,
            track=1,
            translate=False,
            draft=None,
            recogniser=RECOGNISER,
            speakers=self.speakers and False,
            names=(),
        )


@dataclass(frozen=True, kw_only=True)
class WritingOptions(Options):
    """Those of `ask`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model or self.abstractive or self.sentences or self.words:
            raise InputError("model, abstractive, sentences and words are options of summarize")

    @property
    def _writes(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class NotesOptions(WritingOptions):
    template: str | Path = TEMPLATE
    speakers: bool | int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.about:
            raise InputError("about: notes are of the whole; use ask for a question")
