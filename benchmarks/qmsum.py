"""QMSum's marked spans as a judge of relevance labels.

python benchmarks/qmsum.py QMSUM PROJECT > benchmarks/results/qmsum-labels.csv
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from rbass.bass.blocks import Block, Example
from rbass.corpus.cutting import cut_blocks, marked_shares
from rbass.corpus.read import read_corpus
from rbass.corpus.records import Recording
from rbass.experiments.projects import load_pipeline
from rbass.metrics.bootstrap import intervals
from rbass.params import BlockParams

PAPERS_DROP = 0.86


def marked_cases(meeting: Recording, cutting: BlockParams) -> Iterator[tuple[Example, np.ndarray]]:
    """For each specific query: its answer as the summary, and the blocks mostly in its spans."""
    pieces = cut_blocks(meeting, None, cutting)
    blocks = [Block(meeting.id, index, piece.text) for index, piece in enumerate(pieces)]
    for query in meeting.queries or ():
        truth = marked_shares(meeting, query, pieces) > 0.5
        if 0 < truth.mean() < 1:
            yield Example(meeting.id, blocks, query.summaries), truth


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
    tested = (each for each in read_corpus(folder, needs_media=False) if each.split == "test")
    meetings = [[*marked_cases(each, params.blocks)] for each in tested]
    measures = ("auc", "average_precision", "recall")
    print("labels,queries", *(f"{name},{name}_low,{name}_high" for name in measures), sep=",")
    for kind, scorer in scorers.items():
        # Averaged within meetings first, as a meeting's queries are not independent.
        means = []
        for cases in filter(None, meetings):
            examples, truths = zip(*cases, strict=True)
            means.append(np.mean([*map(_figures, truths, scorer(examples), strict=True)], axis=0))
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
    labels(*map(Path, sys.argv[1:]))
