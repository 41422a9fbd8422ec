"""The manifests and the Pods of Argo's steps, each in its own image, with no route to a hub."""

import json
import os
from unittest.mock import patch

import pytest
from support.argo import Controller
from support.every_stage import PROJECTS, make_project
from support.helpers import cli, edit_params, run, write_manifest
from support.podman import podman
from support.projects import table
from support.recordings import TINY
from support.servers import S3_SECRET, forget_store
from support.studies import learnable_text

from rbass.cluster.clients import Argo
from rbass.experiments.projects import load_pipeline
from rbass.workflow.object_store import fetch_output

pytestmark = pytest.mark.containers
SMALL = {"cpus": 1, "memory": "4Gi"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with podman(tmp_path_factory.mktemp("podman")) as (made, env), patch.dict(os.environ, env):
        forget_store()
        yield made
    forget_store()


def submitted(folder):
    """What `rbass submit` sends, with the local images in place of pushed ones."""
    names = ("pipeline", "train")
    pushed = {f"example.com/r/{n}@sha256:{'ab' * 32}": f"localhost/rbass/{n}" for n in names}
    (folder / "images.lock").write_text("\n".join(pushed))
    if (folder / "corpus.jsonl").exists():
        run("dvc", "remote", "add", "--default", "store", "s3://rbass/dvc", cwd=folder)
        run("sh", "-c", "dvc add corpus.jsonl && dvc push corpus.jsonl.dvc", cwd=folder)
    with patch.object(Argo, "submit", autospec=True, return_value="run") as submit:
        cli("submit", "--to", "argo", "--host", "https://127.0.0.1:2746", cwd=folder)
    text = Argo.payload(submit.call_args.args[1])
    for image, local in pushed.items():
        text = text.replace(image, local)
    return Controller(json.loads(text)["workflow"])


@pytest.mark.parametrize("name", PROJECTS)
def test_every_stage_runs_in_its_pod(cluster, name, tmp_path):
    settings = {"gpus": 0, "models_in_store": True, "resources": {"all": SMALL}}
    make_project(name, tmp_path, cluster=settings, tracking={"experiment": name})
    if name == "study":
        # Without a recogniser's transcripts, it voices its texts and recognises them.
        texts = {"train": learnable_text(400), "test": learnable_text(8)}
        records = [{"id": split, "split": split, "text": text} for split, text in texts.items()]
        write_manifest(tmp_path / "corpus.jsonl", records)
        edit_params(tmp_path, recognition={"voice": "hu"})
    elif name in ("text", "queries"):
        edit_params(tmp_path, corpus={"recogniser": TINY})
    controller = submitted(tmp_path)

    def start(step):
        status, log, uri = cluster.run(controller.pod(step))
        assert (status, S3_SECRET in log, "MLflow did not" in log) == (0, False, False), log
        return uri

    controller.run_all(start)
    fetch_output(controller.output("report"), tmp_path / "results")
    assert table(tmp_path)
    # MLflow answers only to its service's name.
    code = "import mlflow, sys; found = mlflow.search_runs(experiment_names=sys.argv[1:]); "
    code += "print(*found[found.status == 'FINISHED']['tags.rbass.stage'].dropna())"
    logged = run("podman", "exec", "rbass-mlflow-mlflow", "python", "-c", code, name).stdout
    assert set(logged.split()) == set(load_pipeline(tmp_path / "params.yaml").graph)
