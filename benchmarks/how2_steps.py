"""Time and peak memory of the how2 recipe's training steps, with and without a long recording.

Usage: python benchmarks/how2_steps.py FOLDER > benchmarks/results/how2-steps.csv

It makes corpora of noise in How2's release layout, and runs each stage in a process of its own,
on a CUDA GPU if there is one. The training split is one batch, so that every step is the same.
The first step warms up, and is not timed.
"""

import argparse
import csv
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from string import ascii_uppercase
from typing import Any

import numpy as np
from omniio import kaldi

from rbass.experiments.projects import parse_pipeline
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.stored import Examples
from rbass.runtime.allocator import reuse_freed_memory
from rbass.storage.yaml_files import read_yaml
from rbass.workflow.job import Job

AVERAGE, LONGEST = 9_800, 145_082
# In frames: the first training recording, and the others. 20 blocks overfill the model's memory.
CASES = {"short": (AVERAGE, AVERAGE), "long": (LONGEST, AVERAGE), "full_memory": (20_000, 20_000)}
STAGES = ("corpus", "features", "asr", "blocks", "bass")
WIDTH, UTTERANCE_FRAMES, UTTERANCE_WORDS, SUMMARY_WORDS = 43, 500, 14, 40


def write_release(folder: Path, frames: Mapping[str, list[int]]) -> None:
    """`frames` has each video's length, under the release's name for its split."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list(ascii_uppercase), 4)) for _ in range(600)]
    features = folder / "audio/fbank_pitch"
    features.mkdir(parents=True)

    def add(path: Path, *cells: object) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            print(*cells, file=file)

    def add_matrix(script: str, key: str, matrix: np.ndarray) -> None:
        with (features / f"{script}.ark").open("ab") as file:
            offset = file.tell() + len(key) + 1
            kaldi.save_ark(file, {key: matrix}, compression_method=kaldi.kSpeechFeature)
        add(features / f"{script}.scp", key, f"{script}.ark:{offset}")

    for split, lengths in frames.items():
        for number, length in enumerate(lengths):
            video, data = f"-{split}{number:04}", folder / "data" / split
            matrix = random.normal(10, 3, (length, WIDTH)).astype(np.float32)
            add_matrix(f"{split}_sum", video, matrix)
            add(Path(f"{data}_sum/text"), video, *random.choice(words, SUMMARY_WORDS))
            for start, end in pairwise(range(0, length + 1, UTTERANCE_FRAMES)):
                key = f"{video}_{start:06}"
                add_matrix("all_utts_asr", key, matrix[start:end])
                add(Path(f"{data}_utt/segments"), key, video, start / 100, end / 100)
                add(Path(f"{data}_utt/text"), key, *random.choice(words, UTTERANCE_WORDS))


def recipe(corpus: Path, options: argparse.Namespace) -> Params:
    settings = read_yaml(Path(str(files("rbass.experiments") / "recipes/how2.yaml")))
    settings["corpus"]["path"], settings["precision"] = str(corpus), options.precision
    settings["asr"] |= {"steps": options.asr_steps, "batch_size": options.asr_batch}
    settings["bass"] |= {"steps": options.bass_steps, "batch_size": options.bass_batch}
    return parse_pipeline(settings, "the options")


def run_stage(name: str, params: Params, work: Path) -> dict[str, Any]:
    reuse_freed_memory()
    stage, steps_ended = params.graph[name], []

    def log(metrics: Mapping[str, float], step: int) -> None:
        if "train_loss" in metrics:
            steps_ended.append((step, time.perf_counter()))

    arguments = {key: work / source for key, source in stage.inputs.items()}
    arguments |= stage.settings(params)
    module = import_module(stage.module)
    (work / name).mkdir()
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        (checkpoints := Path(scratch, "checkpoints")).mkdir()
        module.run(job := Job(work / name, Path(scratch), checkpoints, log), **arguments)
        if stage.fans_out:
            module.merge(job, **arguments)
    row: dict[str, Any] = {"peak_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}
    return row | (training_figures(name, params, work, steps_ended) if stage.trains else {})


def training_figures(
    name: str, params: Params, work: Path, steps_ended: list[tuple[int, float]]
) -> dict[str, Any]:
    import torch

    from rbass.bass.bundle import Bundle
    from rbass.nn.device import Runtime

    row: dict[str, Any] = {"device": "cpu"}
    if torch.cuda.is_available():
        row["device"] = torch.cuda.get_device_name()
        row["gpu_allocated_mib"] = torch.cuda.max_memory_allocated() // 2**20
        row["gpu_reserved_mib"] = torch.cuda.max_memory_reserved() // 2**20
    runtime, training = Runtime.choose(params.precision), getattr(params, name)
    blocks = training.batch_size
    if name == "bass":
        blocks *= fmean(len(each.blocks) for each in Examples(work / "blocks", "train"))
    seconds = median((t1 - t0) / (s1 - s0) for (s0, t0), (s1, t1) in pairwise(steps_ended))
    backbone = Bundle.load(work / name / "bundle", runtime).backbone
    return row | {
        "precision": runtime.precision,
        "parameters": sum(each.numel() for each in backbone.parameters()),
        "steps": training.steps,
        "batch_size": training.batch_size,
        "blocks_per_step": round(blocks),
        "seconds_per_step": round(seconds, 3),
        "seconds_per_block": round(seconds / blocks, 5),
    }


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    """A process inherits its parent's peak memory, so the parent does none of the work."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the corpora and outputs, 1 GB a case")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--precision", default="auto")
    for option, default in {
        "asr-steps": 4,
        "asr-batch": 2,
        "bass-steps": 2,
        "bass-batch": 2,
    }.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    options = parser.parse_args()
    if any((options.folder / case).exists() for case in options.cases):
        parser.error(f"{options.folder} holds an earlier run")
    if min(options.asr_steps, options.bass_steps) < 2:
        parser.error("timing takes at least 2 steps")
    columns = """case stage longest_frames device precision parameters steps batch_size
        blocks_per_step seconds_per_step seconds_per_block peak_mib gpu_allocated_mib
        gpu_reserved_mib"""
    table = csv.DictWriter(sys.stdout, columns.split(), lineterminator="\n")
    table.writeheader()
    for case in options.cases:
        work, (first, others) = options.folder.absolute() / case, CASES[case]
        training = [first, *[others] * (options.bass_batch - 1)]
        splits = {"tr_2000h": training, "cv05": [2_000], "dev5_test": [2_000]}
        in_new_process(write_release, work / "how2_release", splits)
        params = recipe(work / "how2_release", options)
        for name in STAGES:
            row = in_new_process(run_stage, name, params, work)
            table.writerow({"case": case, "stage": name, "longest_frames": first} | row)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
