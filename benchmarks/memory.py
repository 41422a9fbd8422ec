"""Each stage's peak memory on a corpus, and on one ten times its size.

Usage: python benchmarks/memory.py FOLDER > benchmarks/results/memory.csv
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rbass.experiments.projects import load_pipeline
from rbass.storage.yaml_files import read_yaml, to_yaml

SIZES = {"train": 200, "val": 40, "test": 40}
# Training's memory is reached in its first steps. Both sizes fill a part and a validation.
SHORT = {"steps": 60, "validate_every": 60, "validation_size": 40}


def peaks(folder: Path, scale: int) -> dict[str, float]:
    subprocess.run(["rbass", "init", folder], check=True, stdout=sys.stderr)
    params = read_yaml(folder / "params.yaml")
    params["corpus"] |= {split: size * scale for split, size in SIZES.items()}
    params["part_size"] = 40
    params["labels"]["train_recordings"] = None
    params["search"]["max_tokens"] = params["gate"]["draft_tokens"] = 20
    for section in ("asr", "bass", "gate", "scout"):
        params[section] |= SHORT
    (folder / "params.yaml").write_text(to_yaml(params))
    found = {}
    for stage in load_pipeline(folder / "params.yaml").graph:
        process = subprocess.Popen(["rbass", "stage", stage], cwd=folder, stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{stage} failed")
        found[stage] = usage.ru_maxrss / 1024
    return found


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        small, large = pool.map(lambda n: peaks(Path(sys.argv[1], f"x{n}"), n), (1, 10))
    print("stage,small_mib,large_mib,growth_pct")
    for name, peak in small.items():
        print(f"{name},{peak:.0f},{large[name]:.0f},{100 * (large[name] / peak - 1):.1f}")
