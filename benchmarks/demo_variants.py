"""Trains each updater, FNet and Whisper on the demo corpus, and scores them on its test split.

Usage: python benchmarks/demo_variants.py DEMO OUT > benchmarks/results/demo-variants.csv

DEMO is a finished demo project, whose outputs are linked wherever a variant would repeat them.
OUT gets a project for each variant. A stage whose output is already there is not run again.
"""

import csv
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from rbass.experiments.projects import parse_pipeline
from rbass.storage.yaml_files import read_yaml, to_yaml

COLUMNS = ("name", "dropped_pct", "rouge_l", "rouge_l_low", "rouge_l_high")
SYSTEMS = ["first_block", "fnet", "gate_semantic", "scout_semantic"]
TEXT_STAGES = {"corpus", "labels_lexical", "labels_semantic"}
RECOGNISER_STAGES = TEXT_STAGES | {"features", "blocks", "asr"}
NO_POLICIES = {"gate": None, "scout": None, "select": None}
FNET = {
    "steps": 1500,
    "batch_size": 4,
    "learning_rate": 1.5e-3,
    "validate_every": 250,
    "validation_size": 64,
    "label_smoothing": 0.0,
}

demo, out = (Path(each).absolute() for each in sys.argv[1:])
conformer = read_yaml(demo / "params.yaml")
whisper = read_yaml(Path(str(files("rbass.experiments") / "recipes/whisper.yaml")))


def with_bass(settings, **changes):
    return settings | NO_POLICIES | {"bass": settings["bass"] | changes}


variants = {
    "concatenation": (conformer | NO_POLICIES | {"fnet": FNET}, RECOGNISER_STAGES | {"bass"}),
    "hierarchical": (with_bass(conformer, updater="hierarchical"), RECOGNISER_STAGES),
    "gated": (with_bass(conformer, updater="gated"), RECOGNISER_STAGES),
    "whisper": (whisper, TEXT_STAGES),
    "whisper-gated": (with_bass(whisper, updater="gated", steps=1200), TEXT_STAGES),
}
table = csv.writer(sys.stdout, lineterminator="\n")
table.writerow(["variant", *COLUMNS])
for variant, (settings, reused) in variants.items():
    settings = settings | {
        "decode": settings["decode"] | {"split": "test", "systems": SYSTEMS},
        "evaluate": {"bert_model": None},
    }
    project = out / variant
    (project / "work").mkdir(parents=True, exist_ok=True)
    (project / "params.yaml").write_text(to_yaml(settings))
    for name, stage in parse_pipeline(settings, variant).graph.items():
        if (project / stage.output).exists():
            continue
        if name in reused:
            (project / stage.output).symlink_to(demo / stage.output)
        else:
            subprocess.run(["rbass", "stage", name], cwd=project, stdout=sys.stderr, check=True)
    with (project / "results/systems.csv").open() as file:
        table.writerows([variant, *map(row.get, COLUMNS)] for row in csv.DictReader(file))
