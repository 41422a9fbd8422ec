"""Adds the automatically punctuated versions, and scores their marks."""

from collections import defaultdict
from itertools import accumulate, groupby
from pathlib import Path

from rbass.experiments.study.params import PunctuationParams
from rbass.experiments.study.records import DOCUMENTS, Document, read_records, write_records
from rbass.metrics.punctuation import punctuation_scores
from rbass.nn.device import Runtime
from rbass.params import Precision
from rbass.punctuation.labels import PunctuatedText
from rbass.punctuation.punctuator import Punctuator
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import write_json
from rbass.workflow.job import Job


def run(
    job: Job,
    transcripts: Path,
    punctuation: PunctuationParams,
    precision: Precision,
    punctuator: Path | None = None,
) -> None:
    model = Punctuator.load(punctuator or Path(punctuation.bundle or ""), Runtime.choose(precision))
    documents = [
        each for each in read_records(transcripts / DOCUMENTS, Document) if each.punctuated
    ]
    found: dict[str, list[str]] = defaultdict(list)
    gold: dict[str, list[str]] = defaultdict(list)
    sources = [list(group) for _, group in groupby(documents, lambda each: each.source)]
    for runs in progress(sources, "punctuating"):
        for manual in list(runs[0].versions):
            # A text is punctuated whole, as the cuts between its runs are gold sentence ends.
            parts = [document.versions[manual] for document in runs]
            whole = PunctuatedText.join(parts)
            with timed("test"):
                marked = model.punctuate(whole, punctuation.pause_weight)
            for document, part in zip(runs, marked.cut(accumulate(map(len, parts))), strict=True):
                document.versions[manual.replace("MP", "AP")] = part
            found[manual[:2].lower()] += marked.marks
            gold[manual[:2].lower()] += whole.marks
    write_records(job.out / DOCUMENTS, documents)
    scores = {kind: punctuation_scores(found[kind], gold[kind]) for kind in gold}
    write_json(job.out / "scores.json", scores)
    job.log({f"punctuation_f1_{kind}": each["all"]["f1"] for kind, each in scores.items()}, 0)
