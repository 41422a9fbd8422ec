"""Summarizes each version of each document: as a system would, and at one length for all four."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rbass.errors import InputError
from rbass.experiments.study.extracts import TextRank, first_words, word_count
from rbass.experiments.study.params import SummaryParams
from rbass.experiments.study.records import (
    DOCUMENTS,
    EQUAL_LENGTH,
    SUMMARIES,
    TEXTRANK,
    Document,
    Summaries,
    read_records,
    write_records,
)
from rbass.params import Precision
from rbass.punctuation.labels import PunctuatedText, sentences_of
from rbass.runtime.progress import progress, say
from rbass.runtime.timing import timed
from rbass.workflow.job import Job

_FEWEST_SENTENCES = 4


@timed("test")
def run(
    job: Job, punctuate: Path, summaries: SummaryParams, language: str, precision: Precision
) -> None:
    given = list(read_records(punctuate / DOCUMENTS, Document))
    documents = [d for d in given if len(d.versions["MT-MP"].sentence_ends) >= _FEWEST_SENTENCES]
    if short := len(given) - len(documents):
        say(f"{short} documents of under {_FEWEST_SENTENCES} sentences are not summarized")
    outputs = [Summaries(id=d.id, genre=d.genre, references=d.summaries) for d in documents]
    for document, output in zip(progress(documents, TEXTRANK), outputs, strict=True):
        extractors = {name: TextRank(text, language) for name, text in document.versions.items()}
        own = {name: each.by_sentences(summaries.textrank) for name, each in extractors.items()}
        length = word_count(own["MT-MP"])
        _add(output, TEXTRANK, own, {name: e.by_words(length) for name, e in extractors.items()})
    for system, folder in summaries.bundles.items():
        if system.startswith(TEXTRANK) or system.endswith(EQUAL_LENGTH.format("")):
            raise InputError(f"summaries.bundles: the report uses the name {system!r} itself")
        from rbass.experiments.study.abstracts import TrainedSummaries

        abstractor = TrainedSummaries(Path(folder), precision)
        for document, output in zip(progress(documents, system), outputs, strict=True):
            own = {name: sentences_of(text) for name, text in abstractor(document.versions).items()}
            length = min(map(word_count, own.values()))
            _add(output, system, own, {name: first_words(own[name], length) for name in own})
    write_records(job.out / SUMMARIES, outputs)


def _add(output: Summaries, system: str, *kinds: Mapping[str, Sequence[PunctuatedText]]) -> None:
    for name, versions in zip((system, EQUAL_LENGTH.format(system)), kinds, strict=True):
        output.systems[name] = {
            scenario: [sentence.text for sentence in sentences]
            for scenario, sentences in versions.items()
        }
