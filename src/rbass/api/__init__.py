"""The Python interface, which `rbass` itself exports. docs/summarize.md describes it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from rbass.errors import InputError
from rbass.llm.chat import ChatModel
from rbass.options import Options, RecognitionOptions
from rbass.runtime.extras import require_extra
from rbass.storage.inputs import Source, name_of, opened
from rbass.summary.result import Summary
from rbass.summary.writers import Writer
from rbass.summary.writers.extract import ExtractWriter, Split
from rbass.text.clock import seconds_in
from rbass.text.readers import is_transcript, parse_transcript, read_transcript
from rbass.text.sentences import excerpt, split
from rbass.text.tokens import has_letters
from rbass.text.transcript import Transcript


class RecognitionArguments(TypedDict, total=False):
    """The fields of `rbass.options.RecognitionOptions`."""

    language: str | None
    translate: bool
    track: int
    start: float | str
    end: float | str | None
    terms: Sequence[str]
    recogniser: str
    speakers: bool | int | None
    names: Sequence[str]
    speaker_model: str


class Arguments(RecognitionArguments, total=False):
    """The fields of `rbass.options.Options`."""

    about: str | None
    sentences: int | None
    words: int | None
    abstractive: bool
    keep_all: bool
    model: str | Path | None
    draft: str | None
    llm: str
    llm_model: str | None
    punctuator: str | Path | None


def in_seconds(options: Mapping[str, Any]) -> dict[str, Any]:
    """Times may be given as a player shows them."""
    written = (edge for edge in ("start", "end") if isinstance(options.get(edge), str))
    return {**options, **{edge: seconds_in(options[edge]) for edge in written}}


class Summarizer:
    """Summarizes any number of inputs, and loads a trained model for them once."""

    def __init__(self, **options: Unpack[Arguments]) -> None:
        self._options = Options(**in_seconds(options))

    def summarize(self, source: Source | Transcript) -> Summary:
        """`source` is a `Transcript`, or a recording or transcript as a path or a binary file."""
        return deque(self._read(source, live=False), maxlen=1)[0]

    def stream(self, source: Source | Transcript) -> Iterator[Summary]:
        """A summary of what has been said so far, as speech arrives. The last is `final`."""
        return self._read(source, live=True)

    def summarize_text(self, text: str) -> Summary:
        """`text` is a transcript itself, in any of the formats that are text."""
        transcript = parse_transcript(text, "<text>", self._options.language)
        return next(self._writer.summaries(self._wanted(transcript, "<text>"), live=False))

    def load(self) -> None:
        """Loads any trained model now, rather than at the first input."""
        _ = self._writer

    def for_text(self) -> Self:
        """With the same models, and without the options that only a recording uses."""
        self.load()
        twin = copy(self)
        twin._options = self._options.for_text()
        return twin

    @cached_property
    def _writer(self) -> Writer:
        options, splitter = self._options, split
        if options.model:
            require_extra("train", "a trained model")
            from rbass.api.bundles import fetched
            from rbass.api.trained import BundleWriter

            with fetched(str(options.model)) as folder:
                return BundleWriter(folder, options)
        if options.punctuator:
            require_extra("train", "a trained punctuator")
            from rbass.punctuation.punctuator import Punctuator

            splitter = Punctuator.load(Path(options.punctuator)).split
        return self._untrained_writer(splitter)

    def _untrained_writer(self, splitter: Split) -> Writer:
        if self._options.abstractive:
            from rbass.notetaking.abstract import AbstractWriter

            return AbstractWriter(self._options, splitter, lambda: self._model)
        return ExtractWriter(self._options, splitter)

    @cached_property
    def _model(self) -> ChatModel:
        from rbass.llm.load import load

        return load(str(self._options.llm), self._options.llm_model)

    def _read(self, source: Source | Transcript, live: bool) -> Iterator[Summary]:
        if isinstance(source, Transcript):
            yield self._of_transcript(source)
            return
        with opened(source, live) as media:
            if isinstance(media, Path) and is_transcript(media):
                transcript = read_transcript(media, self._options.language)
                yield from self._writer.summaries(self._wanted(transcript, name_of(media)), False)
            else:
                yield from self._writer.summaries(media, live)

    def _of_transcript(self, transcript: Transcript) -> Summary:
        """As of the recording that it came from, in which no speech is no error."""
        transcript = replace(transcript, language=self._options.language or transcript.language)
        summary = Summary("", None, transcript.duration)
        if transcript.words:
            summary = next(
                self._writer.summaries(self._wanted(transcript, "<transcript>"), live=False)
            )
        return replace(summary, warnings=[*transcript.warnings, *summary.warnings])

    def _wanted(self, transcript: Transcript, name: str) -> Transcript:
        """The part that the options ask for, if they all apply to it."""
        options, plain = self._options, self._options.for_text()
        if unused := [key for key, value in vars(options).items() if value != getattr(plain, key)]:
            raise InputError(f"{name}: is a transcript, and --{unused[0]} is for recordings")
        if ranged := options.start or options.end:
            if not transcript.timed:
                raise InputError(f"{name}: has no times, so no time range can be taken from it")
            transcript = excerpt(transcript, options.start, options.end)
        if not any(has_letters(word.text) for word in transcript.words):
            raise InputError(f"{name}: holds no text{' in that time range' if ranged else ''}")
        return transcript


def summarize(source: Source | Transcript, **options: Unpack[Arguments]) -> Summary:
    """The summary of a recording or a transcript. Raises `InputError` if it cannot be read."""
    return Summarizer(**options).summarize(source)


def stream(source: Source | Transcript, **options: Unpack[Arguments]) -> Iterator[Summary]:
    """Summaries of a recording as it arrives. Nothing is read until the first is asked for."""
    return Summarizer(**options).stream(source)


def transcribe(source: Source, **options: Unpack[RecognitionArguments]) -> Transcript:
    """Every word of a recording, with its times."""
    from rbass.asr import transcribe as transcription

    with opened(source) as media:
        if is_transcript(media):
            raise InputError(f"{name_of(media)}: not a recording")
        return transcription.transcribe(media, RecognitionOptions(**in_seconds(options)))
