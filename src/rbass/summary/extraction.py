"""From a document's words to its summary."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil

import numpy as np

from rbass.errors import InputError
from rbass.options import REWRITER, Options
from rbass.summary.chapters import chapters
from rbass.summary.ranking import WHOLE_UP_TO, Ranking, default_length
from rbass.summary.result import Chapter, Sentence, Stretch, Summary
from rbass.text import sentences as splitting
from rbass.text.tokens import written_words
from rbass.text.transcript import Transcript, Word, join

BLOCK_SECONDS = 10
_WORDS_A_SENTENCE = 20
# A rewriter is given an extract this many times as long as the summary that it is to write.
_MATERIAL = 4

Refine = Callable[[Sequence[Sequence[Word]], Sequence[int]], list[list[Word]]]
"""Given all the sentences, the accurate words of those at some positions."""


class Extractor:
    def __init__(self, options: Options) -> None:
        self.options = options

    def __call__(
        self,
        document: Transcript,
        span: tuple[float, float] | None = None,
        refine: Refine | None = None,
        final: bool = True,
    ) -> Summary:
        """`span` is given for a recording. While more may come, the summary is an extract."""
        options, language = self.options, document.language or "en"
        split = self._split(document, heard=span is not None)
        texts = [join(sentence) for sentence in split]
        ranking = Ranking(texts, language, options.terms, heard=span is not None)
        rewrite = options.abstractive and final and len(split) > WHOLE_UP_TO
        if rewrite:
            self.check(language)
            count = options.sentences or default_length(len(split))
            length = options.words or _WORDS_A_SENTENCE * count
            everything = list(range(len(split)))
            chosen = everything if options.keep_all else ranking.choose(words=_MATERIAL * length)
        else:
            chosen = ranking.choose(options.sentences, options.words)

        passed = list(range(len(split))) if options.keep_all or (span and not refine) else chosen
        if span is None and document.timed:
            span = options.start, max(word.end for word in document.words)
        blocks = _blocks(split, ranking.relevance, passed, span, gated=passed is chosen)
        accurate = refine(split, chosen) if refine else [split[position] for position in chosen]
        extract = {
            n: _sentence(w, document.timed) for n, w in zip(chosen, accurate, strict=True) if w
        }
        if options.words and not rewrite:
            extract = _fit(extract, options.words)
        order = sorted(extract)
        written = [extract[position].text for position in order]
        for position, text in zip(order, written, strict=True):
            texts[position] = text
        if rewrite and written:
            written = self._rewrite(written, length, language)
        found = chapters(texts, order, language) if order and final else []
        return Summary(
            " ".join(written),
            document.language,
            span and round(span[1] - span[0], 3),
            [extract[position] for position in order],
            blocks,
            [
                Chapter(title, split[first][0].start if document.timed else None, members)
                for title, first, members in found
            ],
            extractive=not rewrite,
            final=final,
        )

    def check(self, language: str) -> None:
        if self.options.abstractive and self.options.rewriter == REWRITER and language != "en":
            raise InputError(f"{REWRITER} writes English only; name a rewriter for {language!r}")

    def _split(self, document: Transcript, heard: bool) -> list[list[Word]]:
        if not self.options.punctuator:
            return splitting.split(document, heard)
        return self._punctuate(document)

    @cached_property
    def _punctuate(self) -> Callable[[Transcript], list[list[Word]]]:
        from pathlib import Path

        from rbass.punctuation.punctuator import Punctuator
        from rbass.records import Segment

        punctuator = Punctuator.load(Path(self.options.punctuator or ""))

        def punctuate(document: Transcript) -> list[list[Word]]:
            segments = [
                Segment(text=text, start=start, end=end) if document.timed else Segment(text=text)
                for text, start, end, *_ in document.words
            ]
            return [[Word(each.text + " ", *each.span)] for each in punctuator.sentences(segments)]

        return punctuate

    def _rewrite(self, sentences: Sequence[str], length: int, language: str) -> list[str]:
        from rbass.summary.writers.rewriter import load

        written = load(self.options.rewriter)(sentences, length)
        if not (written and (self.options.sentences or self.options.words)):
            return written
        best = Ranking(written, language).choose(self.options.sentences, self.options.words)
        return [_cut(written[position], self.options.words) for position in sorted(best)]


def _sentence(words: Sequence[Word], timed: bool) -> Sentence:
    span = (words[0].start, max(word.end for word in words)) if timed else (None, None)
    return Sentence(join(words), *span)


def _fit(best_first: dict[int, Sentence], limit: int) -> dict[int, Sentence]:
    """The accurate words may be more than the draft's, on which the choice was made."""
    fitted: dict[int, Sentence] = {}
    for position, sentence in best_first.items():
        if (length := len(written_words(sentence.text))) <= limit or not fitted:
            fitted[position] = Sentence(_cut(sentence.text, limit), sentence.start, sentence.end)
            limit -= length
    return fitted


def _cut(text: str, limit: int | None) -> str:
    words = written_words(text)
    return text if limit is None or len(words) <= limit else "".join(words[:limit]).strip() + "…"


def _blocks(
    sentences: Sequence[Sequence[Word]],
    relevance: np.ndarray,
    passed: Sequence[int],
    span: tuple[float, float] | None,
    gated: bool,
) -> list[Stretch]:
    """A block is as relevant as the best sentence that it touches. Without times, it is one."""
    kept, relevance = np.isin(range(len(sentences)), passed), relevance.round(3)
    if span is None:
        return [
            Stretch(None, None, *pair)
            for pair in zip(kept.tolist(), relevance.tolist(), strict=True)
        ]
    blocks = even_blocks(*span)
    values, keeps = np.zeros(len(blocks)), np.full(len(blocks), not gated)
    for words, value, keep in zip(sentences, relevance, kept, strict=True):
        first = min(int(max(words[0].start - span[0], 0) // BLOCK_SECONDS), len(blocks) - 1)
        touched = slice(first, max(ceil((words[-1].end - span[0]) / BLOCK_SECONDS), first + 1))
        values[touched] = np.maximum(values[touched], value)
        keeps[touched] |= keep
    rows = zip(blocks, keeps.tolist(), values.tolist(), strict=True)
    return [Stretch(*edges, keep, value) for edges, keep, value in rows]


def even_blocks(start: float, end: float) -> list[tuple[float, float]]:
    starts = [start + n * BLOCK_SECONDS for n in range(max(ceil((end - start) / BLOCK_SECONDS), 1))]
    return [(round(float(time), 3), round(min(time + BLOCK_SECONDS, end), 3)) for time in starts]
