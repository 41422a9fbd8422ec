"""`rbass submit`, against stand-ins for the servers, checked by each system's own models."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import kfp_server_api
import pytest
from google.protobuf.json_format import ParseDict
from hera.workflows.models import WorkflowCreateRequest
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineSpec, PlatformSpec
from support.helpers import ROOT, cli, run
from support.projects import documents
from support.servers import tool

TOKEN = "token-that-no-log-may-show"
DIGEST = "@sha256:" + "ab" * 32


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    (tmp_path / "images.lock").write_text(
        "".join(f"example.com/r/{n}{DIGEST}\r\n" for n in ("pipeline", "train"))
    )
    return tmp_path


@contextmanager
def stand_in(answers):
    """Answers by the method and the path's end, and notes what is posted."""
    posted = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            if self.command == "POST":
                assert self.headers["Authorization"] == f"Bearer {TOKEN}"
                posted[path] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answers[self.command, path.rpartition("/")[2]]).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", posted
        server.shutdown()


def submit(project, *options):
    env = os.environ | {"KF_PIPELINES_TOKEN": TOKEN, "ARGO_TOKEN": f"Bearer {TOKEN}"}
    done = cli("submit", *options, cwd=project, env=env, check=False)
    assert TOKEN not in done.stdout + done.stderr
    return done


@pytest.mark.model
@pytest.mark.parametrize(("multi_user", "state"), [(True, "SUCCEEDED"), (False, "FAILED")])
def test_kubeflow_gets_one_valid_run_for_a_sweep(project, multi_user, state):
    seeds, step = ("0,1", "bass-2") if multi_user else ("0", "bass")
    # A step whose failure is final succeeds, and its check fails.
    states = {step: "SUCCEEDED", f"{step}-check": state, "root-driver": state}
    tasks = [{"display_name": name, "state": each} for name, each in states.items()]
    answers = {
        ("GET", "healthz"): {"multi_user": multi_user},
        ("GET", "experiments"): {},
        ("POST", "experiments"): {"experiment_id": "e1"},
        ("POST", "runs"): {"run_id": "r1"},
        ("GET", "r1"): {"state": state, "run_details": {"task_details": tasks}},
    }
    options = "--to", "kubeflow", "--sweep", f"seed={seeds}"
    with stand_in(answers) as (host, posted):
        done = submit(project, *options, "--host", host, "--wait")
    assert done.returncode == (state == "FAILED"), done.stderr
    assert f"{host}/#/runs/details/r1" in done.stdout
    assert done.stdout.splitlines()[-1].split()[1:] == [step, state]
    assert posted["/apis/v2beta1/experiments"]["namespace"] == ("rbass" if multi_user else "")

    body, client = posted["/apis/v2beta1/runs"], kfp_server_api.ApiClient()
    model = client.deserialize(SimpleNamespace(data=json.dumps(body)), "V2beta1Run")
    assert client.sanitize_for_serialization(model) == body
    pipeline = ParseDict(body["pipeline_spec"]["pipeline_spec"], PipelineSpec())
    platform = ParseDict(body["pipeline_spec"]["platform_spec"], PlatformSpec())
    assert len(pipeline.root.dag.tasks) == 2 * 16 * len(seeds.split(","))
    assert "kubernetes" in platform.platforms
    executors = body["pipeline_spec"]["pipeline_spec"]["deploymentSpec"]["executors"].values()
    assert all(each["container"]["image"].endswith(DIGEST) for each in executors)
    if not multi_user:
        printed, _ = documents(submit(project, *options, "--dry-run").stdout)
        assert ParseDict(printed, PipelineSpec()) == pipeline


@pytest.mark.model
@pytest.mark.parametrize("phase", ["Succeeded", "Failed"])
def test_argo_gets_a_valid_workflow(project, phase):
    created = {"metadata": {"name": "rbass-x"}, "spec": {}}
    node = {"id": "1", "name": "n", "type": "Retry", "displayName": "bass", "phase": phase}
    ended = created | {"status": {"phase": phase, "nodes": {"1": node}}}
    with stand_in({("POST", "rbass"): created, ("GET", "rbass-x"): ended}) as (host, posted):
        done = submit(project, "--to", "argo", "--host", host, "--wait")
    assert done.returncode == (phase == "Failed"), done.stderr
    assert f"{host}/workflows/rbass/rbass-x" in done.stdout
    assert done.stdout.splitlines()[-1].split()[1:] == ["bass", phase]

    # The client's models drop what Argo's schema does not know, so nothing may be missing.
    printed = json.loads(submit(project, "--to", "argo", "--dry-run").stdout)
    assert posted["/api/v1/workflows/rbass"] == printed
    assert WorkflowCreateRequest.model_validate(printed).workflow.kind == "Workflow"
    (project / "sent.json").write_text(json.dumps(printed["workflow"]))
    run(tool("argo"), "lint", "--offline", project / "sent.json")


@pytest.mark.parametrize(
    ("images", "message"),
    [
        ("example.com/r/train:latest", "images.lock:1: not an image pinned"),
        (f"example.com/r/train{DIGEST}", "images.lock: no image for pipeline; run `make push`"),
        pytest.param(None, "--host", marks=pytest.mark.model),
    ],
)
def test_nothing_is_sent_without_pinned_images_and_a_host(project, images, message):
    if images:
        (project / "images.lock").write_text(images)
    done = submit(project, "--to", "argo")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr
