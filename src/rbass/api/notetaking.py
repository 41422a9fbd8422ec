"""`rbass.notes` and `rbass.ask`. docs/notes.md describes them."""

import sys
from pathlib import Path
from typing import Unpack

from rbass.api import RecognitionArguments, Summarizer, in_seconds
from rbass.notetaking.notes import answer_in, write_notes
from rbass.notetaking.result import Answer, Notes
from rbass.notetaking.sections import Asked
from rbass.notetaking.selection import Selector
from rbass.notetaking.templates import Template, load_template
from rbass.options import NotesOptions, WritingOptions
from rbass.runtime.allocator import return_freed_memory
from rbass.storage.inputs import Source
from rbass.summary.writers import Writer
from rbass.summary.writers.extract import Split
from rbass.text.transcript import Transcript


class WritingArguments(RecognitionArguments, total=False):
    """The fields of `rbass.options.WritingOptions`."""

    keep_all: bool
    draft: str | None
    punctuator: str | Path | None
    llm: str
    llm_model: str | None


class NotesArguments(WritingArguments, total=False):
    template: str | Path


class NoteTaker(Summarizer):
    """Selects, then writes. The recognisers and the language model take turns in memory."""

    def __init__(self, options: WritingOptions, template: Template) -> None:
        self._options, self._template = options, template

    def load(self) -> None:
        super().load()
        _ = self._model

    def summarize(self, source: Source | Transcript) -> Notes:
        model, read = self._model, super().summarize(source)
        if whisper := sys.modules.get("rbass.asr.whisper.model"):
            whisper.load.cache_clear()
        return_freed_memory()
        try:
            return write_notes(read, self._template, model)
        finally:
            model.release()

    def _untrained_writer(self, splitter: Split) -> Writer:
        return Selector(self._options, splitter, self._template)


class Answerer(NoteTaker):
    def __init__(self, question: str, **options: Unpack[WritingArguments]) -> None:
        given = WritingOptions(**in_seconds(options), about=question)
        super().__init__(given, [Asked(title=question)])

    def summarize(self, source: Source | Transcript) -> Answer:
        return answer_in(super().summarize(source))


def note_taker(**options: Unpack[NotesArguments]) -> NoteTaker:
    given = NotesOptions(**in_seconds(options))
    return NoteTaker(given, load_template(given.template))


def notes(source: Source | Transcript, **options: Unpack[NotesArguments]) -> Notes:
    """Written notes of a recording or a transcript, in which each statement has its sources."""
    return note_taker(**options).summarize(source)


def ask(source: Source | Transcript, question: str, **options: Unpack[WritingArguments]) -> Answer:
    """The answer that a recording or a transcript gives. It is None if it gives none."""
    return Answerer(question, **options).summarize(source)
