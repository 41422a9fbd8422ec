"""Chapters against the topics that people marked in QMSum, as Pk by turns. Lower is better.

python benchmarks/chapters.py fit QMSUM/train.jsonl.gz      # prints the weights
python benchmarks/chapters.py score QMSUM/test.jsonl.gz > benchmarks/results/chapters.csv
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from rbass.corpus.readers.qmsum import _as_manifest
from rbass.notetaking import segmentation
from rbass.storage.files import read_lines
from rbass.summary.passages import passages
from rbass.text.sentences import split
from rbass.text.tokens import written_words
from rbass.text.transcript import Transcript, Word


class Meeting:
    def __init__(self, fields):
        turns = _as_manifest(fields)["transcript"]
        # A word's time is the number of its turn.
        said = [
            Word(word, number, number, turn["speaker"])
            for number, turn in enumerate(turns)
            for word in written_words(turn["text"] + " ")
        ]
        sentences = split(transcript := Transcript(said, "en"))
        self.passages = [each.said(sentences) for each in passages(sentences, transcript)]
        spans = [span for topic in fields["topic_list"] for span in topic["relevant_text_span"]]
        self.topics, self.turns = sorted({int(first) for first, _ in spans} - {0}), len(turns)

    def turns_at(self, positions):
        return [self.passages[n][0].start for n in positions]

    def pk(self, starts):
        width = max(round(self.turns / (len(self.topics) + 1) / 2), 1)
        true, found = (
            np.searchsorted(sorted(each), np.arange(self.turns), "right")
            for each in (self.topics, starts)
        )
        return np.mean((true[width:] == true[:-width]) != (found[width:] == found[:-width]))


def fit(meetings):
    rows, labels, turns = [], [], []
    for each in meetings:
        firsts = segmentation.block_starts(each.passages)
        rows.append(segmentation.features(each.passages, firsts, "en"))
        turns.append(np.maximum.accumulate(each.turns_at(firsts)))
        holders = np.searchsorted(turns[-1], each.topics, "left")
        holders -= turns[-1][np.minimum(holders, len(firsts) - 1)] != each.topics
        labels.append(np.isin(np.arange(len(firsts)), holders))

    def fitted(chosen):
        stacked = (np.concatenate([part[n] for n in chosen]) for part in (rows, labels))
        return LogisticRegression(max_iter=1000).fit(*stacked)

    scores = []
    for training, held_out in KFold(4, shuffle=True, random_state=0).split(meetings):
        model = fitted(training)
        for n in held_out:
            places = segmentation.peaks(model.predict_proba(rows[n])[:, 1])
            scores.append(meetings[n].pk(turns[n][places]))
    none = np.mean([each.pk([]) for each in meetings])
    print(f"Pk in cross-validation: {np.mean(scores):.3f}; without boundaries: {none:.3f}")
    model = fitted(range(len(meetings)))
    print(np.append(model.coef_, model.intercept_).round(2).tolist())


def score(meetings):
    found = [each.turns_at(segmentation.chapter_starts(each.passages, "en")) for each in meetings]

    def equal(counts):
        pairs = zip(meetings, counts, strict=True)
        return [np.arange(count) * each.turns // count for each, count in pairs]

    print("system,meetings,chapters,pk")
    for name, starts in {
        "rbass": found,
        "no boundaries": [[0]] * len(meetings),
        "equal lengths; as many as rbass": equal(map(len, found)),
        "equal lengths; as many as were marked": equal(len(each.topics) + 1 for each in meetings),
    }.items():
        pk = np.mean([each.pk(own) for each, own in zip(meetings, starts, strict=True)])
        print(f"{name},{len(meetings)},{np.mean(list(map(len, starts))):.1f},{pk:.3f}")


if __name__ == "__main__":
    command = {"fit": fit, "score": score}[sys.argv[1]]
    command([Meeting(json.loads(line)) for line in read_lines(Path(sys.argv[2]))])
