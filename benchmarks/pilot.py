"""A pilot's projected seconds against those of the real run, for each stage.

cd PROJECT && dvc repro && python path/to/benchmarks/pilot.py > pilot.csv
"""

from pathlib import Path

from rbass.cluster.pilot import Pilot
from rbass.experiments.projects import load_pipeline
from rbass.workflow.local import read_usage

if __name__ == "__main__":
    pilot = Pilot(load_pipeline(Path("params.yaml")))
    rows = {
        stage: (
            usage.seconds,
            pilot.project(stage, usage).seconds,
            read_usage(Path(), stage).seconds,
        )
        for stage, usage in pilot.run_here().items()
    }
    rows["all"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    print("stage,pilot,projected,real,error_pct")
    for stage, (took, projected, real) in rows.items():
        print(f"{stage},{took:.1f},{projected:.1f},{real:.1f},{100 * (projected / real - 1):.0f}")
