"""The miniature recipe, and ways to look at a project that has run."""

import csv
import os
import re
import shutil

from ruamel.yaml import YAML
from support.helpers import MINILM, cli, edit_params, run

from rbass.experiments.projects import load_pipeline
from rbass.workflow.tracking.server import MLFLOW_DEFAULTS

os.environ.update(MLFLOW_DEFAULTS)

SHORT = {"steps": 20, "validate_every": 10, "batch_size": 8}
MINIATURE = {
    "part_size": 4,
    "bass": SHORT | {"steps": 60},
    "gate": SHORT | {"width": 16, "draft_tokens": 8},
    "scout": SHORT | {"width": 8},
    "search": {"max_tokens": 16},
    "decode": {"thresholds": [0.3]},
    "evaluate": {"bert_model": MINILM, "bert_layer": 2},
}
TINY_CONFORMER = {"width": 32, "encoder_layers": 1, "decoder_layers": 1, "feed_forward": 32}


def stages_run(folder, *targets, env=None):
    output = run("dvc", "repro", *targets, cwd=folder, env=env).stdout
    return set(re.findall(r"Running stage '(\w+)'", output))


def run_stages(folder, *names, env=None):
    """In this process: those that are named, or else all. Returns what they said."""
    names = names or load_pipeline(folder / "params.yaml").graph
    return "".join(cli("stage", name, cwd=folder, env=env).stderr for name in names)


def table(folder):
    with (folder / "results/systems.csv").open() as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def untimed_table(folder):
    return [{**row, "seconds": None, "speedup": None} for row in table(folder).values()]


def mlflow_client(uri):
    from mlflow import MlflowClient

    return MlflowClient(uri, uri)


def local_client(folder):
    return mlflow_client(f"sqlite:///{folder}/.rbass/mlflow.db")


def runs_of(client, experiment):
    return client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def documents(text):
    return list(YAML(typ="safe").load_all(text))


def variant(project, folder, **sections):
    """A folder with the project's parameters, changed, and what `rbass render` makes of them."""
    shutil.copy(project / "params.yaml", folder)
    edit_params(folder, **sections)
    cli("render", cwd=folder)
    return folder
