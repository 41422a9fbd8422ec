"""The commands of the Argo template, run in its order against MinIO and an MLflow server."""

import json
import os
import re
import subprocess
from graphlib import TopologicalSorter

import pytest
from support.helpers import cli, run
from support.projects import documents, mlflow_client, runs_of, table, untimed_table, variant
from support.servers import S3_SECRET, free_port, wait_for

from rbass.errors import InputError
from rbass.storage import s3
from rbass.workflow.object_store import ObjectStore, fetch_output
from rbass.workflow.runner import DIGEST


class Controller:
    """Does what Argo's does with a template: fills in the tags, and starts each step in turn."""

    def __init__(self, folder, settings):
        self.folder, self.env, self.log = folder, os.environ | settings, ""
        (template,) = documents((folder / "pipelines/argo.yaml").read_text())
        dag, *steps = template["spec"]["templates"]
        self.tasks = {task["name"]: task for task in dag["dag"]["tasks"]}
        self.containers = {step["name"]: step["container"] for step in steps}
        parameters = template["spec"]["arguments"]["parameters"]
        self.values = {f"workflow.parameters.{p['name']}": p["value"] for p in parameters}
        self.values["workflow.uid"] = "first"

    def command(self, name, **changes):
        def fill(text, values):
            return re.sub(r"\{\{([\w.-]+)\}\}", lambda tag: values[tag[1]], text)

        values, task = dict(self.values), self.tasks[name]
        params = json.loads(values["workflow.parameters.params"])
        params |= {section: params[section] | changed for section, changed in changes.items()}
        values["workflow.parameters.params"] = json.dumps(params)
        for given in task.get("arguments", {}).get("parameters", []):
            values[f"inputs.parameters.{given['name']}"] = fill(given["value"], values)
        container = self.containers[task["template"]]
        words = container["command"] + container["args"]
        return [fill(word, values).replace("/scratch/", f"{self.folder}/") for word in words]

    def step(self, command, start=lambda _, *words, **options: cli(*words, **options), **env):
        done = start(*command, cwd=self.folder, env=self.env | env)
        self.log += done.stdout + done.stderr
        return (self.folder / "uri").read_text(), done.stderr

    def run_all(self):
        needs = {name: task.get("dependencies", []) for name, task in self.tasks.items()}
        for name in TopologicalSorter(needs).static_order():
            self.values[f"tasks.{name}.outputs.parameters.uri"], _ = self.step(
                self.command(name), run
            )

    def output(self, name):
        return self.values[f"tasks.{name}.outputs.parameters.uri"]


@pytest.fixture(scope="module")
def argo(demo, cluster_settings, tmp_path_factory):
    cluster = {"shards": 2, "gpus": 0, "store": "s3://rbass/argo"}
    controller = Controller(
        variant(demo, tmp_path_factory.mktemp("argo"), cluster=cluster), cluster_settings
    )
    controller.run_all()
    return controller


@pytest.fixture
def client(cluster_settings):
    return mlflow_client(cluster_settings["MLFLOW_TRACKING_URI"])


def test_sharded_steps_give_exactly_what_dvc_gives(argo, demo, tmp_path):
    fetch_output(argo.output("report"), tmp_path / "results")
    assert untimed_table(tmp_path) == untimed_table(demo)
    for name in ("features", "labels_lexical", "labels_semantic", "bass", "gate_semantic"):
        output = fetch_output(argo.output(name.replace("_", "-")), tmp_path / name)
        assert (output / DIGEST).read_text() == (demo / "work" / name / DIGEST).read_text()
    assert not list(tmp_path.rglob("*.f16"))


def test_mlflow_has_one_parent_and_no_log_has_a_credential(argo, client, demo):
    runs = runs_of(client, "rbass-demo")
    (parent,) = [each for each in runs if each.data.tags.get("rbass.run") == "first"]
    children = [
        each for each in runs if each.data.tags.get("mlflow.parentRunId") == parent.info.run_id
    ]
    assert len(children) == len(argo.tasks) + len(table(demo))
    assert {each.info.status for each in [parent, *children]} == {"FINISHED"}
    assert any(uri.endswith("bundle/gate.safetensors") for uri in s3.under("s3://rbass/mlflow"))
    compiled = "".join(path.read_text() for path in argo.folder.glob("*/*.yaml"))
    assert S3_SECRET not in argo.log + compiled + str([each.data for each in runs])
    assert not list(s3.under("s3://rbass/argo/checkpoints"))


def test_a_finished_step_is_not_run_again(argo):
    assert argo.step(argo.command("bass")) == (argo.output("bass"), "bass: already in the store\n")


def test_another_search_is_written_into_the_bundle_without_training(argo, tmp_path):
    uri, log = argo.step(argo.command("bass", search={"beam": 2}, tracking={"experiment": "beam"}))
    assert "its last output is reused" in log
    assert "validation loss" not in log
    description = json.loads((fetch_output(uri, tmp_path) / "bundle/bundle.json").read_text())
    assert description["search"]["beam"] == 2


def test_a_preempted_pod_resumes_in_the_same_run_to_the_same_weights(argo, client):
    command = argo.command("bass", bass={"steps": 80}, tracking={"experiment": "preempted"})
    with subprocess.Popen(
        command, cwd=argo.folder, env=argo.env | {"TMPDIR": str(argo.folder)}
    ) as pod:
        wait_for(lambda: any("last" in uri for uri in s3.under("s3://rbass/argo/checkpoints")), pod)
        pod.kill()
    resumed, log = argo.step(command)
    assert "resuming from step" in log
    (stage,) = [each for each in runs_of(client, "preempted") if "rbass.stage" in each.data.tags]
    steps = {metric.step for metric in client.get_metric_history(stage.info.run_id, "val_loss")}
    assert steps == set(range(10, 81, 10))
    unbroken, log = argo.step(
        ["s3://rbass/b" if word == "s3://rbass/argo" else word for word in command]
    )
    assert "resuming" not in log
    assert unbroken.rpartition("/")[2] == resumed.rpartition("/")[2]


def test_an_mlflow_outage_loses_neither_the_model_nor_its_metrics(argo, client):
    command = argo.command("bass", bass={"steps": 30}, tracking={"experiment": "outage"})
    down = {"MLFLOW_TRACKING_URI": f"http://user:{S3_SECRET}@127.0.0.1:{free_port()}"}
    _, log = argo.step(command, **down)
    assert "rbass sync" in log
    assert S3_SECRET not in log
    sync = "sync", "--store", "s3://rbass/argo"
    assert cli(*sync, env=argo.env | down, check=False).returncode == 1
    for _ in range(2):
        cli(*sync, env=argo.env)
    (version,) = client.search_model_versions("name = 'outage-bass'")
    assert [each.step for each in client.get_metric_history(version.run_id, "val_loss")] == [
        10,
        20,
        30,
    ]
    assert client.list_artifacts(version.run_id, "bundle")


def test_two_processes_learn_from_recordings_of_uneven_length(argo, client):
    bass = {"steps": 30, "batch_size": 3, "schedule": "every_block", "freeze_encoder": False}
    command = argo.command("bass", bass=bass, tracking={"experiment": "two"})
    command[command.index("--processes") + 1] = "2"
    _, log = argo.step(command, run)
    assert log.count("done in") == 1
    (stage,) = [each for each in runs_of(client, "two") if "rbass.stage" in each.data.tags]
    losses = [each.value for each in client.get_metric_history(stage.info.run_id, "train_loss")]
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])


def test_a_failed_upload_leaves_no_output(s3_settings, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).write_text(name)
    upload = s3.upload
    monkeypatch.setattr(
        s3, "upload", lambda p, uri: upload(p, uri if p.name == "a" else "s3://absent/b")
    )
    with pytest.raises(InputError, match="s3://absent/b"):
        ObjectStore("s3://rbass/failed").put(tmp_path)
    assert not list(s3.under("s3://rbass/failed/outputs"))


def test_listings_go_past_one_page(s3_settings):
    uris = [f"s3://rbass/many/{number:04}" for number in range(1005)]
    s3.in_parallel(lambda uri: s3.write(uri, b""), uris)
    assert list(s3.under("s3://rbass/many/")) == uris
