"""From a transcript to its summary."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby

from rbass.errors import InputError
from rbass.options import REWRITER, Options
from rbass.summary.blocks import blocks_of
from rbass.summary.chapters import chapters
from rbass.summary.passages import Passage, passages
from rbass.summary.ranking import Ranking, default_length
from rbass.summary.result import Chapter, Summary
from rbass.summary.select import WHOLE_UP_TO, Quotation, choose, cut, fit
from rbass.text.sentences import split
from rbass.text.transcript import Sentence, Transcript, Word, join

_WORDS_A_SENTENCE = 20
# A rewriter is given an extract this many times as long as the summary that it is to write.
_MATERIAL = 4

Refine = Callable[[Sequence[Sequence[Word]], Sequence[int]], list[list[Word]]]
"""Given all the passages of a draft, the accurate words of those at some positions."""


class Extractor:
    def __init__(self, options: Options) -> None:
        self.options = options

    def __call__(
        self,
        transcript: Transcript,
        span: tuple[float, float] | None = None,
        refine: Refine | None = None,
        final: bool = True,
    ) -> Summary:
        """`span` is given for a recording. While more may come, the summary is an extract."""
        options, language = self.options, transcript.language or "en"
        sentences = (self._punctuate if options.punctuator else split)(transcript)
        texts = [join(sentence) for sentence in sentences]
        units = passages(sentences, transcript)
        said = [[word for n in unit.sentences for word in sentences[n]] for unit in units]
        ranking = Ranking(list(map(join, said)), language, options.terms, transcript.recognised)
        rewrite = options.abstractive and final and len(sentences) > WHOLE_UP_TO
        limits = options.sentences, options.words
        if rewrite:
            self.check(language)
            count = options.sentences or default_length(len(sentences))
            length = options.words or _WORDS_A_SENTENCE * count
            limits = (len(sentences), None) if options.keep_all else (None, _MATERIAL * length)
        chosen = choose(ranking, units, texts, *limits)

        if refine:
            whole = len(chosen) == len(units)
            quotations = _accurate(
                refine(said, chosen), [units[n] for n in chosen], transcript, whole
            )
        else:
            quotations = [
                {(n, 0): Sentence.of(sentences[n], transcript.timed) for n in units[each].quoted}
                for each in chosen
            ]
        extract = fit(quotations, *((None, None) if rewrite else limits))
        order = sorted(extract)
        written = [extract[key].text for key in order]
        if rewrite and written:
            written = self._rewrite(written, length, language)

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
            " ".join(written),
            transcript.language,
            span and round(span[1] - span[0], 3),
            [extract[key] for key in order],
            blocks_of(sentences, relevance, kept, span),
            _chapters(said, units, extract, transcript) if order and final else [],
            extractive=not rewrite,
            final=final,
        )

    def check(self, language: str) -> None:
        if self.options.abstractive and self.options.rewriter == REWRITER and language != "en":
            raise InputError(f"{REWRITER} writes English only; name a rewriter for {language!r}")

    @cached_property
    def _punctuate(self) -> Callable[[Transcript], list[list[Word]]]:
        from pathlib import Path

        from rbass.punctuation.punctuator import Punctuator
        from rbass.records import Segment

        punctuator = Punctuator.load(Path(self.options.punctuator or ""))

        def segment(word: Word, timed: bool) -> Segment:
            return (
                Segment(text=word.text, start=word.start, end=word.end)
                if timed
                else Segment(text=word.text)
            )

        return lambda transcript: [
            [Word(each.text + " ", *each.span, speaker)]
            for speaker, turn in groupby(transcript.words, lambda word: word.speaker)
            for each in punctuator.sentences([segment(word, transcript.timed) for word in turn])
        ]

    def _rewrite(self, sentences: Sequence[str], length: int, language: str) -> list[str]:
        from rbass.summary.writers.rewriter import load

        written = load(self.options.rewriter)(sentences, length)
        if not (written and (self.options.sentences or self.options.words)):
            return written
        best = Ranking(written, language).choose(self.options.sentences, self.options.words)
        return [cut(written[position], self.options.words) for position in sorted(best)]


def _accurate(
    heard: Sequence[list[Word]], units: Sequence[Passage], draft: Transcript, whole: bool
) -> list[Quotation]:
    """The accurate words may part sentences otherwise, or show a question that the draft hid."""
    quotations, unanswered = [], []
    seen: set[Sentence] = set()
    for words, unit in zip(heard, units, strict=True):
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
    return quotations if any(quotations) else unanswered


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
