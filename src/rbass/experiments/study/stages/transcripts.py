"""Carries the gold marks over to the recognised words, and cuts long texts into documents."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from rbass.experiments.study.alignment import align, carry_marks, spoken_errors, with_word_times
from rbass.experiments.study.records import (
    DOCUMENTS,
    SOURCES,
    Document,
    StudyText,
    read_records,
    write_records,
)
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import write_json
from rbass.workflow.job import Job


@timed("test")
def run(job: Job, corpus: Path, sentences: int, language: str) -> None:
    sources = list(read_records(corpus / SOURCES, StudyText))
    documents = [
        document
        for source in progress(sources, "aligning")
        for document in _documents(source, sentences, language)
    ]
    write_records(job.out / DOCUMENTS, documents)
    counts = [
        spoken_errors(each.versions["MT-MP"].text, each.versions["AT-MP"].text, language)
        for each in documents
        if "AT-MP" in each.versions
    ]
    wer = 100 * sum(errors for errors, _ in counts) / max(1, sum(words for _, words in counts))
    facts = {
        "wer": wer if counts else None,
        "asr": sorted({source.origin for source in sources if source.asr is not None}),
        "documents": len(documents),
        "sentences": sum(len(each.versions["MT-MP"].sentence_ends) for each in documents),
        "words": sum(len(source.gold) for source in sources),
    }
    write_json(job.out / "facts.json", facts)
    job.log({"wer": wer} if counts else {}, 0)


def _documents(source: StudyText, sentences: int, language: str) -> Iterator[Document]:
    asr = source.asr
    reach = [] if asr is None else align(source.gold, asr, language)
    gold = with_word_times(source.gold, asr, reach)
    if asr is not None and not source.asr_has_gold_marks:
        asr = carry_marks(gold, asr, reach)
    ends, reach = [0, *gold.sentence_ends], [0, *reach]
    count = len(ends) - 1
    runs = 1 if source.is_document else max(1, round(count / sentences))
    for number in range(runs):
        run = ends[number * count // runs : (number + 1) * count // runs + 1]
        document = Document(
            id=source.id if runs == 1 else f"{source.id} {number + 1}",
            source=source.id,
            genre=source.genre,
            summaries=source.summaries,
            punctuated=source.punctuated,
            versions={"MT-MP": gold[run[0] : run[-1]]},
        )
        if asr is not None:
            document.versions["AT-MP"] = asr[reach[run[0]] : reach[run[-1]]]
            document.pairs = [
                (" ".join(gold.words[start:end]), " ".join(asr.words[reach[start] : reach[end]]))
                for start, end in pairwise(run)
            ]
        yield document
