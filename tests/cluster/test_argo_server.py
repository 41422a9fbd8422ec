"""The guide's commands, and `rbass status`, against a real Argo Server and API server.

They run in a network of their own, so the guide's ports are free and nothing else is in reach.
"""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from support.argo import Controller
from support.corpora import noise
from support.every_stage import make_project
from support.helpers import MINILM, ROOT, cli, edit_params, run, write_manifest
from support.projects import mlflow_client, runs_of
from support.servers import argo_server, forget_store, kubernetes, own_network, seaweedfs, wait_for

from rbass.runtime.hub import latest_revision

GUIDE = (ROOT / "docs/cluster.md").read_text().split("\n## ")[1]
HOST = "https://127.0.0.1:2746"
IMAGES = "".join(f"example.com/r/{name}@sha256:{'ab' * 32}\n" for name in ("pipeline", "train"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The environment of a shell whose `kubectl` reaches it."""
    for name in ("openai/whisper-small", "openai/whisper-tiny", "roberta-large", MINILM):
        latest_revision(name)
    folder = tmp_path_factory.mktemp("cluster")
    with own_network(), kubernetes(folder) as settings, argo_server(settings):
        own = {key: value for key, value in os.environ.items() if not key.startswith("AWS_")}
        yield own | settings | {"HF_HUB_OFFLINE": "1", "AWS_EC2_METADATA_DISABLED": "true"}


def kubectl(env, *arguments):
    return json.loads(run("kubectl", "-n", "rbass", *arguments, "-o", "json", env=env).stdout)


def next_workflow(env, process):
    def waiting():
        return [
            each
            for each in kubectl(env, "get", "workflows")["items"]
            if "phase" not in each["status"]
        ]

    wait_for(waiting, process)
    return waiting()[0]


def finish(env, workflow, phase, steps=None):
    """Writes its status as the controller would. `steps` have each attempt's phase and message."""
    name, nodes = workflow["metadata"]["name"], {}
    for step, attempts in (steps or {}).items():
        step = re.sub(r"-shard-(\d+)", lambda item: f"-shard({int(item[1]) - 1}:{item[1]})", step)
        pods = {
            f"{step}({n})": {"type": "Pod", "phase": state, "message": message}
            for n, (state, message) in enumerate(attempts)
        }
        nodes |= pods | {step: {"type": "Retry", "phase": attempts[-1][0], "children": [*pods]}}
    nodes = {
        n: node | {"id": n, "name": f"{name}.{n}", "displayName": n} for n, node in nodes.items()
    }
    patch = json.dumps({"status": {"phase": phase, "nodes": nodes}})
    kubectl(env, "patch", "workflow", name, "--type=merge", "-p", patch)


def test_the_guide_runs_as_it_is_printed(cluster, tmp_path):
    shutil.copytree(ROOT / "manifests", tmp_path / "manifests")
    (corpus := tmp_path / "path/to/corpus").mkdir(parents=True)
    noise(corpus / "a.wav")
    records = [{"id": split, "split": split} for split in ("train", "val", "test")]
    said = {"audio": "a.wav", "transcript": "so it goes", "summary": "it goes"}
    write_manifest(corpus / "all.jsonl", [each | said for each in records])
    (tmp_path / "images.lock").write_text(IMAGES)
    blocks = re.findall(r"```(sh|yaml)\n(.*?)\n *```", GUIDE, re.DOTALL)
    env, printed = dict(cluster, PWD=str(tmp_path)), []
    with ExitStack() as stack:
        for kind, text in blocks:
            text = re.sub(r"(?m)^   ", "", text)
            if kind == "yaml":
                with open(f"{env['PWD']}/params.yaml", "a") as params:
                    params.write(text + "\n")
            elif "port-forward" in text:
                # No pod runs here, so the store is started where its port would be forwarded to.
                for namespace, service in re.findall(r"-n (rbass) port-forward (\S+)", text):
                    run("kubectl", "-n", namespace, "get", service, env=env)
                keys = env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"]
                stack.enter_context(seaweedfs(tmp_path / "store", 9000, *keys))
            elif "make push" not in text:  # test_containers.py pushes
                script = f"set -e\n{text}\nenv -0 > {tmp_path}/env"
                options = {"cwd": env["PWD"], "env": env, "stdout": subprocess.PIPE, "text": True}
                with subprocess.Popen(["bash", "-c", script], **options) as shell:
                    if waits := "--to argo" in text:
                        workflow = next_workflow(cluster, shell)
                        # A pilot's end is tested below, with steps that run.
                        finish(cluster, workflow, "Failed" if "--pilot" in text else "Succeeded")
                    printed.append(shell.communicate()[0])
                assert shell.returncode == (waits and "--pilot" in text), text
                env = dict(v.split("=", 1) for v in (tmp_path / "env").read_text().split("\0")[:-1])
    assert re.search(r"bass +1 +1 +4 +8 +64Gi +31Gi +train +no\n", "".join(printed))
    assert f"Run:    {HOST}/workflows/rbass/{workflow['metadata']['name']}\n" in printed[-1]
    arguments = " ".join(Controller(workflow).command("evaluate", tmp_path))
    assert f'{{"roberta-large": "{latest_revision("roberta-large")}"}}' in arguments
    assert "s3://rbass/dvc/" in arguments

    repositories = kubectl(cluster, "get", "configmap", "artifact-repositories")
    (default,) = (v for k, v in repositories["metadata"]["annotations"].items() if "default" in k)
    assert repositories["data"][default] == ""
    account = "--as=system:serviceaccount:rbass:rbass"
    may = "kubectl", "auth", "can-i", "patch", "workflowtaskresults", "-n", "rbass", account
    run(*may, env=cluster)


@pytest.fixture(scope="module")
def project(cluster, tmp_path_factory):
    """With the environment of both the user and the pods."""
    folder = make_project(
        "queries", tmp_path_factory.mktemp("project"), cluster={"gpus": 0, "shards": 2}
    )
    (folder / "images.lock").write_text(IMAGES)
    run("kubectl", "create", "namespace", "rbass", env=cluster, check=False)
    with seaweedfs(tmp_path_factory.mktemp("store")) as store:
        env = cluster | store | {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
        run("dvc", "remote", "add", "--default", "store", "s3://rbass/dvc", cwd=folder)
        run("sh", "-c", "dvc add corpus.jsonl && dvc push corpus.jsonl.dvc", cwd=folder, env=env)
        forget_store()
        yield folder, env
    forget_store()


def submitted(project, *options):
    """Runs the steps in this process, up to one that fails. Returns the command's result."""
    folder, env = project
    command = ["rbass", "submit", "--to", "argo", "--host", HOST, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=env, **pipes) as process:
        workflow, steps = next_workflow(env, process), {}
        controller = Controller(workflow)

        def start(name):
            done = cli(*controller.command(name, folder)[1:], cwd=folder, env=env, check=False)
            state = ("Failed", "Error (exit code 1)") if done.returncode else ("Succeeded", "")
            steps[name] = [("Error", "pod deleted")] * (name == "blocks") + [state]
            if done.returncode:
                raise ChildProcessError(done.stderr)
            return (folder / "uri").read_text()

        try:
            controller.run_all(start)
            finish(env, workflow, "Succeeded", steps)
        except ChildProcessError:
            finish(env, workflow, "Failed", steps)
        return workflow["metadata"]["name"], "".join(process.communicate()), process.returncode


def cached(project):
    lines = cli("submit", "--plan", cwd=project[0], env=project[1]).stdout.splitlines()
    return {line.split()[0] for line in lines if line.endswith("yes")}


def test_a_pilot_reports_every_stage_and_leaves_no_result(project):
    _, output, status = submitted(project, "--pilot")
    assert status == 0, output
    assert re.search(r"(?m)^bass +cpu +[\d.]+[MG]i +0:00:\d\d +0:00:\d\d +\d+Mi$", output), output
    assert "The pilot read 9 of 9 recordings" in output
    assert not cached(project)
    client = mlflow_client(project[1]["MLFLOW_TRACKING_URI"])
    assert not client.search_registered_models()
    assert not client.get_experiment_by_name("rbass-qmsum")
    assert not any("rbass.row" in each.data.tags for each in runs_of(client, "rbass-qmsum-pilot"))


def test_status_shows_each_step_and_a_failed_ones_last_lines(project):
    folder, env = project
    edit_params(folder, select={"drop_pct": 99})
    name, waited, status = submitted(project, "--wait")
    shown = cli("status", name, cwd=folder, env=env, check=False)
    assert (status, shown.returncode) == (1, 1)
    for output in (waited, shown.stdout):
        assert re.search(r"blocks +Succeeded \(attempt 2\)\n", output)
        assert re.search(r"calibrate-shard-1 +Failed  Error \(exit code 1\)\n", output)
        assert "of calibrate-shard-1:\n  calibrate 1 of 2: device cpu" in output
        assert "\n  rbass: select.drop_pct: at most" in output
    assert re.search(r"\ndecode-shard-2 +Waiting\n", shown.stdout)
    assert {"corpus", "labels_semantic", "bass"} < cached(project)
    edit_params(folder, bass={"steps": 5})
    assert "scout_span" in (found := cached(project))
    assert not {"bass", "calibrate"} & found

    unknown = cli("status", "nope", "--to", "argo", "--host", HOST, cwd=folder, check=False)
    assert (unknown.returncode, unknown.stderr.count("\n")) == (1, 1)
    assert "not found" in unknown.stderr


def test_a_certificate_is_checked_unless_the_port_is_forwarded(cluster, tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    options = "--to", "argo", "--host", "https://127.0.0.2:2746"
    assert (
        "CERTIFICATE_VERIFY_FAILED"
        in cli("status", "a", *options, cwd=tmp_path, check=False).stderr
    )
