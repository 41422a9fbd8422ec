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
Split = Callable[[Transcript], list[list[Word]]]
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
    def __init__(self, options: Options, split: Split = split) -> None:
        self.options, self.split = options, split

    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        if isinstance(source, Transcript):
            summary = self.write(Material(source, self.split(source)))
            for warning in summary.warnings:
                say(warning)
            return iter([summary])
        from rbass.summary.recording import summaries

        return summaries(source, self, live)

    def write(self, material: Material) -> Summary:
        limits = self.options.sentences, self.options.words
        return self.extract(material, limits, limits)

    def extract(self, material: Material, aim: Limits, most: Limits) -> Summary:
        """Passages are chosen to meet `aim`, and their accurate words are cut to `most`."""
        transcript, sentences = material.transcript, material.sentences
        texts = [join(sentence) for sentence in sentences]
        units = passages(sentences, transcript)
        said = [unit.said(sentences) for unit in units]
        ranking = self._ranking([unit.ranked(sentences) for unit in units], said, material)
        while True:
            chosen = choose(ranking, units, texts, *aim)
            whole = len(chosen) == len(units)
            quotations, unanswered = quotations_of(material, units, said, chosen, whole)
            if any(quotations) or not any(units[n].quotable for n in chosen):
                break
            # Only questions without answers came of these, so the next best are tried.
            for n in chosen:
                units[n] = units[n]._replace(quotable=False)
        quotations = quotations if any(quotations) else unanswered
        extract = fit(quotations, *most)
        order = sorted(extract)
        return replace(
            self.summary(material, units, chosen, ranking.relevance.tolist(), quotations),
            summary=" ".join(extract[key].text for key in order),
            sentences=[extract[key] for key in order],
            chapters=_chapters(said, units, extract, transcript)
            if order and material.final
            else [],
            warnings=[] if chosen else [NOT_FOUND],
        )

    def summary(
        self,
        material: Material,
        units: Sequence[Passage],
        chosen: Sequence[int],
        relevance: Sequence[float],
        quotations: Sequence[Quotation],
    ) -> Summary:
        """Without its text: only what became of each part of the input."""
        transcript, sentences, span, refine, final = material
        everything, start = self.options.keep_all or (span and not refine), self.options.start
        kept = None if everything else {n for each in chosen for n in units[each].quoted}
        if span is None and transcript.timed:
            span = start, max(start, *(word.end for word in transcript.words))
        values = [each for unit, each in zip(units, relevance, strict=True) for _ in unit.sentences]
        return Summary(
            "",
            transcript.language,
            span and round(span[1] - span[0], 3),
            blocks=blocks_of(sentences, values, kept, span),
            final=final,
            transcript=_lines(material, quotations),
        )

    def _ranking(self, texts: list[str], said: list[list[Word]], material: Material) -> Ranking:
        setting = material.language, self.options.terms, material.transcript.recognised
        if self.options.about:
            from rbass.summary.scout.ranking import QueryRanking

            return QueryRanking(texts, said, self.options.about, *setting)
        return Ranking(texts, *setting)


def quotations_of(
    material: Material,
    units: Sequence[Passage],
    said: Sequence[Sequence[Word]],
    chosen: Sequence[int],
    whole: bool,
) -> tuple[list[Quotation], list[Quotation]]:
    """Each chosen passage's quotation. Unless `whole`, questions that the accurate words leave
    unanswered are given apart."""
    draft = material.transcript
    if not material.refine:
        return [
            {(n, 0): Sentence.of(material.sentences[n], draft.timed) for n in units[each].quoted}
            for each in chosen
        ], []
    quotations, unanswered = [], []
    seen: set[Sentence] = set()
    for words, unit in zip(material.refine(said, chosen), (units[n] for n in chosen), strict=True):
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
