"""The commands of the Argo template, run in its order against SeaweedFS and an MLflow server."""

import json
import os
import re
import signal
import subprocess

import pytest
from support.argo import Controller
from support.forks import forked
from support.helpers import cli, edit_params, run
from support.images import as_in_image, hiding
from support.projects import documents, mlflow_client, runs_of, table, untimed_table, variant
from support.servers import S3_SECRET, free_port, wait_for

from rbass.errors import InputError
from rbass.storage import s3
from rbass.workflow.object_store import ObjectStore, fetch_output
from rbass.workflow.runner import DIGEST


class Replay(Controller):
    def __init__(self, folder, settings):
        super().__init__(*documents((folder / "pipelines/argo.yaml").read_text()))
        self.folder, self.env, self.log = folder, os.environ | settings, ""

    def command(self, name, **changes):
        return super().command(name, self.folder, **changes)

    def step(self, command, start=lambda _, *words, **options: cli(*words, **options), **env):
        done = start(*command, cwd=self.folder, env=self.env | env)
        self.log += done.stdout + done.stderr
        return (self.folder / "uri").read_text(), done.stderr


@pytest.fixture(scope="module")
def argo(demo, cluster_settings, tmp_path_factory):
    """Each step is a process that can import only what its image holds."""
    cluster = {"shards": 2, "gpus": 0, "store": "s3://rbass/argo"}
    folder = variant(demo, tmp_path_factory.mktemp("argo"), cluster=cluster)
    replay = Replay(folder, cluster_settings)
    light, train = as_in_image("pipeline", folder), hiding("train")

    def start(name):
        if "/pipeline:" in replay.template(name)["container"]["image"]:
            return replay.step(replay.command(name), run, **light)[0]
        pod = forked(replay.command(name), replay.env, log := folder / f"{name}.log", train)
        pod.join()
        assert not pod.exitcode, log.read_text()
        replay.log += log.read_text()
        return (folder / "uri").read_text()

    replay.run_all(start)
    return replay


def with_option(command, option, value):
    return [
        value if before == option else word
        for before, word in zip(["", *command], command, strict=False)
    ]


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


def test_every_step_says_and_logs_its_device(argo, client):
    assert len(re.findall(r": device cpu, precision (?:bf16|fp32), threads 1\n", argo.log)) >= 26
    stages = [each for each in runs_of(client, "rbass-demo") if "rbass.stage" in each.data.tags]
    assert {each.data.tags["device"] for each in stages} == {"cpu"}
    assert all(each.data.metrics["memory_gib"] > 0.05 for each in stages)


def test_a_step_that_is_killed_eight_times_ends_with_the_weights_of_an_unbroken_one(argo, client):
    command = argo.command("bass", bass={"steps": 150}, tracking={"experiment": "preempted"})
    (log := argo.folder / "attempts.log").touch()
    for stop in [signal.SIGTERM, signal.SIGKILL] * 4:
        seen = log.read_text().count("validation loss")
        env = argo.env | {"TMPDIR": str(argo.folder)}
        pod = forked(command, env, log)
        wait_for(lambda seen=seen: log.read_text().count("validation loss") > seen)
        os.kill(pod.pid, stop)
        pod.join()
        assert pod.exitcode == (143 if stop == signal.SIGTERM else -9)
        assert argo.retries("bass", pod.exitcode % 256)
    resumed, said = argo.step(command)
    said = log.read_text() + said
    assert len(saved := re.findall(r"with a checkpoint of step (\d+)", said)) == 4
    assert all(f"resuming from step {step}\n" in said for step in saved)
    (stage,) = [each for each in runs_of(client, "preempted") if "rbass.stage" in each.data.tags]
    steps = {metric.step for metric in client.get_metric_history(stage.info.run_id, "val_loss")}
    assert steps == set(range(10, 151, 10))
    unbroken, said = argo.step(with_option(command, "--store", "s3://rbass/unbroken"))
    assert "resuming" not in said
    assert unbroken.rpartition("/")[2] == resumed.rpartition("/")[2]


@pytest.mark.parametrize("bad", [{"steps": 0}, {"learning_rate": 1e30}])
def test_a_bad_parameter_is_not_retried(argo, bad):
    command = argo.command("bass", bass=bad, tracking={"experiment": "bad"})[1:]
    done = cli(*command, env=argo.env, check=False)
    assert next(iter(bad)) in done.stderr.splitlines()[-1]
    assert done.returncode
    assert not argo.retries("bass", done.returncode)
    # As on Kubeflow, which would retry any failure.
    cli(*command, "--defer-failure", env=argo.env)
    assert (argo.folder / "uri").read_text() == done.stderr.splitlines()[-1]


def test_a_step_whose_gpus_do_not_work_fails_and_is_tried_elsewhere(argo):
    command = with_option(argo.command("bass", bass={"steps": 3}), "--gpus", "64")
    done = cli(*command[1:], "--defer-failure", env=argo.env, check=False)
    assert done.stderr.startswith("rbass: the 64 GPUs that this step asked for cannot be used")
    assert done.returncode
    assert argo.retries("bass", done.returncode)


def test_an_mlflow_outage_loses_neither_the_model_nor_its_metrics(argo, client):
    command = argo.command("bass", bass={"steps": 30}, tracking={"experiment": "outage"})
    down = {"MLFLOW_TRACKING_URI": f"http://user:{S3_SECRET}@127.0.0.1:{free_port()}"}
    _, log = argo.step(command, **down)
    assert "rbass sync" in log
    assert S3_SECRET not in log
    sync = "sync", "--store", "s3://rbass/argo"
    assert cli(*sync, env=argo.env | down, check=False).returncode == 1
    edit_params(argo.folder, cluster={"mlflow_url": argo.env["MLFLOW_TRACKING_URI"]})
    for _ in range(2):
        cli(*sync, cwd=argo.folder, env=argo.env | {"MLFLOW_TRACKING_URI": ""})
    (version,) = client.search_model_versions("name = 'outage-bass'")
    assert [each.step for each in client.get_metric_history(version.run_id, "val_loss")] == [
        10,
        20,
        30,
    ]
    assert client.list_artifacts(version.run_id, "bundle")


def test_two_processes_learn_from_uneven_recordings_and_stop_together(argo, client):
    bass = {"steps": 30, "batch_size": 3, "schedule": "every_block", "freeze_encoder": False}
    command = argo.command("bass", bass=bass, tracking={"experiment": "two"})
    command = with_option(command, "--processes", "2")
    with subprocess.Popen(command, env=argo.env, stderr=subprocess.PIPE, text=True) as pod:
        next(line for line in pod.stderr if "validation loss" in line)
        pod.terminate()
        (step,) = set(re.findall(r"with a checkpoint of step (\d+)", pod.stderr.read()))
    assert pod.returncode == 143
    _, log = argo.step(command, run)
    assert f"resuming from step {step}\n" in log
    assert log.count("done in") == 1
    (stage,) = [each for each in runs_of(client, "two") if "rbass.stage" in each.data.tags]
    losses = [each.value for each in client.get_metric_history(stage.info.run_id, "train_loss")]
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])


def test_a_failed_upload_leaves_no_output(s3_settings, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).write_text(name)
    upload = s3.upload
    # No bucket can have so short a name.
    monkeypatch.setattr(
        s3, "upload", lambda p, uri: upload(p, uri if p.name == "a" else "s3://x/b")
    )
    with pytest.raises(InputError, match="s3://x/b"):
        ObjectStore("s3://rbass/failed").put(tmp_path)
    assert not list(s3.under("s3://rbass/failed/outputs"))


def test_listings_go_past_one_page(s3_settings):
    uris = [f"s3://rbass/many/{number:04}" for number in range(1005)]
    s3.in_parallel(lambda uri: s3.write(uri, b""), uris)
    assert list(s3.under("s3://rbass/many/")) == uris
