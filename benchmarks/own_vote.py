"""Validation ROUGE-L of a project's `bass_retrieval` at each `search.own_vote`.

Usage: python benchmarks/own_vote.py PROJECT RECORDINGS > benchmarks/results/own-vote.csv
"""

import sys
from itertools import batched
from pathlib import Path

import numpy as np

from rbass.bass.bundle import Bundle
from rbass.bass.inference import Inference, with_neighbours
from rbass.bass.loop import RecordingState, read_through
from rbass.experiments.projects import load_pipeline
from rbass.experiments.summarizer.stored import Examples
from rbass.nn.device import Runtime
from rbass.text.lcs import rouge_l_table

SHARES = (0.0, 0.1, 0.2, 0.3, 0.5, 1.0)

project = Path(sys.argv[1])
search, runtime = load_pipeline(project / "params.yaml").search, Runtime.choose("auto")
bundle = Bundle.load(project / "work/bass_retrieval/bundle", runtime)
inference, scores = Inference(bundle, runtime, runtime.searches_at_once), []
validation = Examples(project / "work/blocks", "val", limit=int(sys.argv[2]))
for examples in batched(validation, runtime.searches_at_once):
    states = [RecordingState(example.blocks, bundle.empty_memory()) for example in examples]
    read_through(states, inference.encode)
    memories, neighbours = with_neighbours(states, bundle.retrieval, inference.encode)
    written = inference.search.texts(memories, search)
    for example, near, own in zip(examples, neighbours, written, strict=True):
        chosen = [near.minimum_risk(own, share) for share in SHARES]
        scores.append(100 * rouge_l_table(chosen, example.summaries).max(axis=1))
print("own_vote,rouge_l")
for share, score in zip(SHARES, np.mean(scores, axis=0), strict=True):
    print(f"{share},{score:.2f}")
