"""A language model condenses the key sentences."""

from dataclasses import replace

from rbass.errors import InputError
from rbass.options import REWRITER
from rbass.summary.ranking import Ranking, default_length
from rbass.summary.result import Summary
from rbass.summary.rewriter import load
from rbass.summary.select import WHOLE_UP_TO, cut
from rbass.summary.writers.extract import ExtractWriter, Material

_WORDS_A_SENTENCE = 20
# The model is given an extract this many times as long as the summary that it is to write.
_EXTRACT_LENGTHS = 4


class AbstractWriter(ExtractWriter):
    def check(self, language: str) -> None:
        if self.options.rewriter == REWRITER and language != "en":
            raise InputError(f"{REWRITER} writes English only; name a rewriter for {language!r}")

    def write(self, material: Material) -> Summary:
        """While more may come, the summary is an extract."""
        options, count, language = self.options, len(material.sentences), material.language
        if not material.final or count <= WHOLE_UP_TO:
            return super().write(material)
        self.check(language)
        length = options.words or _WORDS_A_SENTENCE * (options.sentences or default_length(count))
        limits = (count, None) if options.keep_all else (None, _EXTRACT_LENGTHS * length)
        extract = self.extract(material, limits, (None, None))
        written = [each.text for each in extract.sentences]
        written = written and load(options.rewriter)(written, length)
        if written and (options.sentences or options.words):
            best = Ranking(written, language).choose(options.sentences, options.words)
            written = [cut(written[position], options.words) for position in sorted(best)]
        return replace(extract, summary=" ".join(written), extractive=False)
