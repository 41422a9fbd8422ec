"""Compares each gold sentence with what was heard in its place, and with the sentence after it."""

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
    heard_pairs, rates = [], []
    for document in read_records(transcripts / DOCUMENTS, Document):
        start = len(sentences)
        for said, heard in document.pairs:
            errors, words = spoken_errors(said, heard, language)
            if words:
                heard_pairs.append((len(sentences), len(sentences) + 1))
                sentences += spoken_words(language, said, heard)
                rates.append(100 * errors / words)
        adjacent_pairs += pairwise(range(start, len(sentences), 2))
    heard_scores, adjacent_scores = {}, {}
    if heard_pairs:
        from rbass.experiments.study.similarity import measure
        from rbass.nn.device import Runtime

        pairs, runtime = heard_pairs + adjacent_pairs, Runtime.choose(precision)
        for name, scores in measure(sentences, pairs, similarity, language, runtime).items():
            heard_scores[name] = scores[: len(rates)].tolist()
            adjacent_scores[name] = scores[len(rates) :].tolist()
            job.log({name: scores[: len(rates)].mean()}, 0)
    contents = {"wer": rates, "heard": heard_scores, "adjacent": adjacent_scores}
    write_json(job.out / "sentences.json", contents)
