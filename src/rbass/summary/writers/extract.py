"""A summary of whole sentences, quoted from the input."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from rbass.options import Options
from rbass.runtime.progress import say
from rbass.storage.inputs import Media
from rbass.summary.blocks import blocks_of
from rbass.summary.chapters import chapters
from rbass.summary.passages import Passage, passages
from rbass.summary.ranking import Ranking
from rbass.summary.result import NOT_FOUND, Chapter, Line, Summary
from rbass.summary.select import Quotation, choose, fit
from rbass.text.sentences import split
from rbass.text.transcript import Sentence, Transcript, Word, join

Refine = Callable[[Sequence[Sequence[Word]], Sequence[int]], list[list[Word]]]
"""Given all the passages of a draft, the accurate words of those at some positions."""
Limits = tuple[int | None, int | None]
"""In sentences and in words."""


class Material(NamedTuple):
    """What a summary is chosen from."""

    transcript: Transcript
    sentences: list[list[Word]]
    span: tuple[float, float] | None = None
    """Of a recording."""
    refine: Refine | None = None
    final: bool = True

    @property
    def language(self) -> str:
        return self.transcript.language or "en"


class ExtractWriter:
    def __init__(
        self, options: Options, split: Callable[[Transcript], list[list[Word]]] = split
    ) -> None:
        self.options, self.split = options, split

    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        if isinstance(source, Transcript):
            summary = self.write(Material(source, self.split(source)))
            for warning in summary.warnings:
                say(warning)
            return iter([summary])
        from rbass.summary.recording import summaries

        return summaries(source, self, live)

    def check(self, language: str) -> None:
        """May refuse a language before the work is done."""

    def write(self, material: Material) -> Summary:
        limits = self.options.sentences, self.options.words
        return self.extract(material, limits, limits)

    def extract(self, material: Material, aim: Limits, most: Limits) -> Summary:
        """Passages are chosen to meet `aim`, and their accurate words are cut to `most`."""
        options = self.options
        transcript, sentences, span, refine, final = material
        texts = [join(sentence) for sentence in sentences]
        units = passages(sentences, transcript)
        said = [[word for n in unit.sentences for word in sentences[n]] for unit in units]
        ranking = self._ranking([unit.ranked(sentences) for unit in units], said, material)
        chosen = choose(ranking, units, texts, *aim)
        if refine:
            while True:
                whole = len(chosen) == len(units)
                tried = [units[n] for n in chosen]
                quotations, unanswered = _accurate(refine(said, chosen), tried, transcript, whole)
                if any(quotations) or not any(unit.quotable for unit in tried):
                    break
                # Only questions without answers came of these, so the next best are tried.
                for n in chosen:
                    units[n] = units[n]._replace(quotable=False)
                chosen = choose(ranking, units, texts, *aim)
            quotations = quotations if any(quotations) else unanswered
        else:
            quotations = [
                {(n, 0): Sentence.of(sentences[n], transcript.timed) for n in units[each].quoted}
                for each in chosen
            ]
        extract = fit(quotations, *most)
        order = sorted(extract)
        everything = options.keep_all or (span and not refine)
        kept = None if everything else {n for each in chosen for n in units[each].quoted}
        if span is None and transcript.timed:
            span = options.start, max(options.start, *(word.end for word in transcript.words))
        relevance = [
            value
            for unit, value in zip(units, ranking.relevance.tolist(), strict=True)
            for _ in unit.sentences
        ]
        return Summary(
            " ".join(extract[key].text for key in order),
            transcript.language,
            span and round(span[1] - span[0], 3),
            [extract[key] for key in order],
            blocks_of(sentences, relevance, kept, span),
            _chapters(said, units, extract, transcript) if order and final else [],
            warnings=[] if chosen else [NOT_FOUND],
            final=final,
            transcript=_lines(material, quotations),
        )

    def _ranking(self, texts: list[str], said: list[list[Word]], material: Material) -> Ranking:
        setting = material.language, self.options.terms, material.transcript.recognised
        if self.options.about:
            from rbass.summary.scout.ranking import QueryRanking

            return QueryRanking(texts, said, self.options.about, *setting)
        return Ranking(texts, *setting)


def _accurate(
    accurate: Sequence[list[Word]], units: Sequence[Passage], draft: Transcript, whole: bool
) -> tuple[list[Quotation], list[Quotation]]:
    """Each passage's quotation, and the questions that the accurate words leave unanswered."""
    quotations, unanswered = [], []
    seen: set[Sentence] = set()
    for words, unit in zip(accurate, units, strict=True):
        again = replace(draft, words=words)
        sentences = split(again)
        quotation: Quotation = {}
        for passage in passages(sentences, again):
            found = {(unit.sentences[0], n): Sentence.of(sentences[n]) for n in passage.sentences}
            fresh = {key: sentence for key, sentence in found.items() if sentence not in seen}
            seen.update(fresh.values())
            if passage.quotable or whole:
                quotation |= fresh
            else:
                unanswered.append(fresh)
        quotations.append(quotation)
    return quotations, unanswered


def _lines(material: Material, quotations: Sequence[Quotation]) -> list[Line]:
    """The input's sentences, with the accurate ones in place of the draft's."""
    if not material.refine:
        timed = material.transcript.timed
        return [Line(Sentence.of(words, timed), False) for words in material.sentences]
    accurate = [sentence for each in quotations for sentence in each.values()]
    starts, ends = np.array([(s.start, s.end) for s in accurate]).reshape(-1, 2).T
    lines = [Line(sentence, False) for sentence in accurate]
    for words in material.sentences:
        middles = np.array([[word.middle] for word in words])
        if ((starts <= middles) & (middles <= ends)).any(1).mean() < 0.5:
            lines.append(Line(Sentence.of(words), True))
    return sorted(lines, key=lambda line: line.sentence.start or 0)


def _chapters(
    said: Sequence[Sequence[Word]],
    units: Sequence[Passage],
    extract: Quotation,
    transcript: Transcript,
) -> list[Chapter]:
    """Made of whole passages, so that none parts a question from its answer."""
    holders = list(chain.from_iterable([n] * len(each.sentences) for n, each in enumerate(units)))
    keys = sorted(extract)
    # A list's items stay under their heading.
    places = [holders[(units[holders[n]].headings or [n])[0]] for n, _ in keys]
    members = {place: list(group) for place, group in groupby(range(len(keys)), places.__getitem__)}
    texts = list(map(join, said))
    for place, group in members.items():
        texts[place] = " ".join(extract[keys[n]].text for n in group)
    groups = list(members.values())
    return [
        Chapter(
            title,
            said[first][0].start if transcript.timed else None,
            [position for number in numbers for position in groups[number]],
        )
        for title, first, numbers in chapters(texts, list(members), transcript.language or "en")
    ]
