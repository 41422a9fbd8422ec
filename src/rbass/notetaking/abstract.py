"""A language model condenses the key sentences, and what it writes is checked as notes are."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil

from rbass.llm.chat import ChatModel
from rbass.notetaking.notes import readers
from rbass.notetaking.writing import Repeats
from rbass.options import Options
from rbass.storage.inputs import Media
from rbass.summary.ranking import Ranking, default_length
from rbass.summary.result import Summary
from rbass.summary.select import WHOLE_UP_TO, cut
from rbass.summary.writers.extract import ExtractWriter, Material, Split
from rbass.text.transcript import Transcript

_WORDS_A_SENTENCE = 20
# The model is given an extract this many times as long as the summary that it is to write.
_EXTRACT_LENGTHS = 4
# With their extract, these fit the embedded model's context.
_MOST_AT_ONCE = 20


class AbstractWriter(ExtractWriter):
    def __init__(self, options: Options, split: Split, model: Callable[[], ChatModel]) -> None:
        super().__init__(options, split)
        self._model = model

    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        if not isinstance(source, Transcript):
            self._model()  # so that a model out of reach is found before the long work
        return super().summaries(source, live)

    def write(self, material: Material) -> Summary:
        """While more may come, or if nothing that is written passes the check, it is an extract."""
        options, count, language = self.options, len(material.sentences), material.language
        if not material.final or count <= WHOLE_UP_TO:
            return super().write(material)
        length = options.words or _WORDS_A_SENTENCE * (options.sentences or default_length(count))
        limits = (count, None) if options.keep_all else (None, _EXTRACT_LENGTHS * length)
        extract = self.extract(material, limits, (None, None))
        wanted = ceil(length / _WORDS_A_SENTENCE)
        written = self._condensed(extract, wanted, language) if extract.sentences else []
        if not written:
            return super().write(material)
        best = Ranking(written, language).choose(None if options.words else wanted, options.words)
        text = " ".join(cut(written[position], options.words) for position in sorted(best))
        return replace(extract, summary=text, extractive=False)

    def _condensed(self, extract: Summary, wanted: int, language: str) -> list[str]:
        parts, said = ceil(wanted / _MOST_AT_ONCE), extract.sentences
        most, reader_of, items = ceil(wanted / parts), readers(extract, self._model()), []
        request = (
            f"Summarize it in {most} bullet point{'s' * (most > 1)}. Each is a full sentence of "
            "under 20 words, with a specific fact. Do not mention the transcript."
        )
        for part in range(parts):
            reader = reader_of(said[len(said) * part // parts : len(said) * (part + 1) // parts])
            items += reader.items(reader.statements(reader.lines(request, most)))
        new = filter(Repeats(language).is_new, items)
        return [f"“{each.text}”" if each.quoted else each.text for each in new]
