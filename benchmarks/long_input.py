"""Time per block and peak memory of a trained bundle's reader, from 10 minutes to 10 hours.

The model is the paper's size, untrained. Its scout's threshold drops about 86% of the blocks.
Usage: python benchmarks/long_input.py final|streaming
"""

import resource
import sys
import time
from dataclasses import replace

from rbass.bass.blocks import Example
from rbass.bass.bundle import Bundle
from rbass.bass.online import Online, Verdict
from rbass.bass.policies.scout import Scout
from rbass.bass.policies.thresholds import DropRates
from rbass.bench.subjects import OUTPUT_TOKENS, PAPER, endless_conformer, noise_blocks
from rbass.nn.device import Runtime
from rbass.params import BlockParams, SearchParams

runtime = Runtime.choose("auto")
backbone = endless_conformer(PAPER, runtime.device)
scout = Scout(backbone.glance_width, 256, 4, 0.0).to(runtime.device).eval()
search = SearchParams(max_tokens=OUTPUT_TOKENS)
bundle = Bundle(backbone, BlockParams(), policy=scout, search=search)
relevance = scout.judge(bundle, [Example("1", list(noise_blocks(1, 200)), [])])
live = Online(replace(bundle, threshold=DropRates(relevance).threshold(86)), runtime)

print("minutes,dropped_pct,seconds_per_block,peak_mib")
for minutes in (10, 60, 600):
    count, started = minutes * 6, time.process_time()
    events = live.read(noise_blocks(0, count), streaming=sys.argv[1] == "streaming")
    kept = sum(isinstance(event, Verdict) and event.kept for event in events)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{minutes},{100 - 100 * kept / count:.1f},{seconds / count:.4f},{peak:.0f}", flush=True)
