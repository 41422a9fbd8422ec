"""Compares each gold sentence with what was recognised in its place, and with the next one."""

from itertools import pairwise
from pathlib import Path

from rbass.experiments.study.alignment import spoken_errors
from rbass.experiments.study.params import SimilarityParams
from rbass.experiments.study.records import DOCUMENTS, Document, read_records
from rbass.metrics.spoken import spoken_words
from rbass.params import Precision
from rbass.storage.files import write_json
from rbass.workflow.job import Job


def run(
    job: Job, transcripts: Path, similarity: SimilarityParams, language: str, precision: Precision
) -> None:
    sentences: list[list[str]] = []
    adjacent_pairs: list[tuple[int, int]] = []
    recognised_pairs, rates = [], []
    for document in read_records(transcripts / DOCUMENTS, Document):
        start = len(sentences)
        for said, recognised in document.pairs:
            errors, words = spoken_errors(said, recognised, language)
            if words:
                recognised_pairs.append((len(sentences), len(sentences) + 1))
                sentences += spoken_words(language, said, recognised)
                rates.append(100 * errors / words)
        adjacent_pairs += pairwise(range(start, len(sentences), 2))
    recognised_scores, adjacent_scores = {}, {}
    if recognised_pairs:
        from rbass.experiments.study.similarity import measure
        from rbass.nn.device import Runtime

        pairs, runtime = recognised_pairs + adjacent_pairs, Runtime.choose(precision)
        for name, scores in measure(sentences, pairs, similarity, language, runtime).items():
            recognised_scores[name] = scores[: len(rates)].tolist()
            adjacent_scores[name] = scores[len(rates) :].tolist()
            job.log({name: scores[: len(rates)].mean()}, 0)
    contents = {"wer": rates, "heard": recognised_scores, "adjacent": adjacent_scores}
    write_json(job.out / "sentences.json", contents)
