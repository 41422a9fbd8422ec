"""What each precision costs in ROUGE-L against fp32, and what it saves, on a trained project.

Usage: python benchmarks/precision.py PROJECT RECORDINGS > benchmarks/results/precision.csv
"""

import sys
import time
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np

from rbass.bass.bundle import Bundle
from rbass.bass.online import Online
from rbass.experiments.projects import load_pipeline
from rbass.experiments.summarizer.stored import Examples
from rbass.metrics.bootstrap import intervals
from rbass.metrics.rouge import rouge
from rbass.nn.device import Runtime
from rbass.runtime.allocator import reuse_freed_memory

reuse_freed_memory()
project = Path(sys.argv[1])
params = load_pipeline(project / "params.yaml")
features = project / "work/features" if params.features else None
examples = list(Examples(project / "work/blocks", "val", features, int(sys.argv[2])))
print("precision,recordings,rouge_l,vs_fp32,low,high,same_summary_pct,cpu_seconds")
texts, scores = {}, {}
for precision in ("fp32", "bf16", "int8"):
    runtime = Runtime.choose(precision)
    bundle = Bundle.load(project / "work/bass/bundle", runtime)
    live, started = Online(replace(bundle, search=params.search), runtime), time.process_time()
    texts[precision] = [
        text for some in batched(examples, 64) for text in live.summarize(*(e.blocks for e in some))
    ]
    seconds = (time.process_time() - started) / len(examples)
    references = [example.summaries for example in examples]
    scores[precision] = np.array(rouge(texts[precision], references, stem=False)["rouge_l"])
    change = scores[precision] - scores["fp32"]
    same = 100 * np.mean(np.array(texts[precision]) == np.array(texts["fp32"]))
    figures = scores[precision].mean(), change.mean(), *intervals([change], 2000, 0)[0], same
    print(precision, len(examples), *(f"{x:.2f}" for x in figures), f"{seconds:.4f}", sep=",")
