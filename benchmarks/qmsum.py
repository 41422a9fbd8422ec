"""QMSum as a corpus, and as a judge of relevance labels.

python benchmarks/qmsum.py corpus QMSUM > meetings.jsonl
python benchmarks/qmsum.py labels QMSUM PROJECT > benchmarks/results/qmsum-labels.csv
"""

import json
import re
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from rbass.bass.blocks import Block, Example
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.records import SPLITS, Recording, Segment
from rbass.experiments.projects import load_pipeline
from rbass.metrics.bootstrap import intervals
from rbass.params import BlockParams
from rbass.storage.files import read_lines
from rbass.text.tokens import written_words

PAPERS_DROP = 0.86


class Meeting(NamedTuple):
    id: str
    turns: list[str]
    summaries: list[str]
    queries: list[dict]


def read_meetings(folder: Path, split: str) -> Iterator[Meeting]:
    """Every fourth training meeting serves for validation."""
    name = "test" if split == "test" else "train"
    for number, meeting in enumerate(map(json.loads, read_lines(folder / f"{name}.jsonl.gz"))):
        if split == "test" or (number % 4 == 0) == (split == "val"):
            turns = [re.sub(r"\{\w+\}", "", t["content"]) for t in meeting["meeting_transcripts"]]
            turns = [re.sub(r" (?=[.,?!]|'\w|n't)", "", " ".join(turn.split())) for turn in turns]
            summaries = [query["answer"] for query in meeting["general_query_list"]]
            yield Meeting(meeting["id"], turns, summaries, meeting["specific_query_list"])


def corpus(folder: Path) -> None:
    """A meeting's first general query asks for the summary of the whole."""
    for split in SPLITS:
        for meeting in read_meetings(folder, split):
            fields = {"transcript": [*filter(None, meeting.turns)], "summary": meeting.summaries[0]}
            print(json.dumps({"id": meeting.id, "split": split, **fields}))


def marked_cases(meeting: Meeting, cutting: BlockParams) -> Iterator[tuple[Example, np.ndarray]]:
    """For each specific query: its answer as the summary, and the blocks mostly in its spans."""
    transcript = [Segment(text=turn) for turn in meeting.turns]
    recording = Recording(id=meeting.id, split="test", transcript=transcript)
    pieces = cut_blocks(recording, None, cutting)
    blocks = [Block(meeting.id, index, piece.text) for index, piece in enumerate(pieces)]
    starts = [0, *accumulate(len(written_words(turn)) for turn in meeting.turns)]
    assert starts[-1] == pieces[-1].end
    for query in meeting.queries:
        marked = np.zeros(starts[-1], bool)
        for first, last in query["relevant_text_span"]:
            marked[starts[int(first)] : starts[min(int(last) + 1, len(meeting.turns))]] = True
        truth = np.array([marked[piece.start : piece.end].mean() > 0.5 for piece in pieces])
        if 0 < truth.mean() < 1:
            yield Example(meeting.id, blocks, [query["answer"]]), truth


def labels(folder: Path, project: Path) -> None:
    from rbass.bass.bundle import Bundle
    from rbass.bass.labels.gain import GainScorer
    from rbass.bass.labels.lexical import lexical_scores
    from rbass.bass.labels.semantic import SemanticScorer
    from rbass.nn.device import Runtime

    params, runtime = load_pipeline(project / "params.yaml"), Runtime.choose("auto")
    random = np.random.default_rng(0)
    scorers = {
        "chance": lambda examples: [random.random(len(each.blocks)) for each in examples],
        "lexical": lexical_scores,
        "semantic": SemanticScorer(params.labels.semantic.model, runtime),
        "gain": GainScorer(Bundle.load(project / "work/bass/bundle", runtime).backbone, runtime),
    }
    meetings = [[*marked_cases(each, params.blocks)] for each in read_meetings(folder, "test")]
    measures = ("auc", "average_precision", "recall")
    print("labels,queries", *(f"{name},{name}_low,{name}_high" for name in measures), sep=",")
    for kind, scorer in scorers.items():
        # Averaged within meetings first, as a meeting's queries are not independent.
        means = []
        for cases in filter(None, meetings):
            examples, truths = zip(*cases, strict=True)
            means.append(np.mean([*map(_figures, truths, scorer(examples))], axis=0))
        columns = list(100 * np.array(means).T)
        bounded = zip(columns, intervals(columns, 2000, 0), strict=True)
        figures = (f"{x:.1f}" for column, bounds in bounded for x in (column.mean(), *bounds))
        print(kind, sum(map(len, meetings)), *figures, sep=",", flush=True)


def _figures(truth: np.ndarray, scores: list[float]) -> list[float]:
    """Recall is with the paper's share of blocks dropped, and ties broken at random."""
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), scores))
    recall = truth[order[round(PAPERS_DROP * len(order)) :]].sum() / truth.sum()
    return [roc_auc_score(truth, scores), average_precision_score(truth, scores), recall]


if __name__ == "__main__":
    {"corpus": corpus, "labels": labels}[sys.argv[1]](*map(Path, sys.argv[2:]))
