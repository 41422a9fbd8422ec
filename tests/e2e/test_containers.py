"""The compiled Kubeflow pipeline, each step in its own image, through KFP's local runner."""

import json
import os
import shutil
import time
from urllib.request import Request, urlopen

import pytest
from huggingface_hub import constants
from kfp import components, local
from kfp.local import docker_task_handler
from support.helpers import MINILM, ROOT, run
from support.projects import untimed_table, variant
from support.servers import S3_SECRET, daemon, free_port, listening, tool

from rbass.storage import s3
from rbass.workflow.object_store import fetch_output

pytestmark = pytest.mark.containers
# Rounding depends on threads and on the BLAS kernel, so the pods get those of `dvc repro`.
ARITHMETIC = {key: os.environ[key] for key in os.environ if key.startswith(("OMP_", "OPENBLAS_"))}


def run_to_its_end(client, image, command, volumes, **options):
    """KFP's own version lets podman remove the container first, and then calls it a success."""
    container = client.containers.run(image, command, detach=True, volumes=volumes, **options)
    try:
        status = container.wait(timeout=900)["StatusCode"]
        log = container.logs().decode()
        print(log)
        assert S3_SECRET not in log
        return status
    finally:
        container.remove(force=True)


@pytest.fixture
def run_pipeline(demo, cluster_settings, tmp_path, monkeypatch):
    socket = tmp_path / "podman.sock"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{socket}")
    # The steps run as the images' own user, which must be able to read and write what they share.
    cached = f"models--{MINILM.replace('/', '--')}"
    hub = tmp_path / "hub"
    shutil.copytree(f"{constants.HF_HUB_CACHE}/{cached}", hub / cached)
    run("chmod", "-R", "a+rwX", hub)
    (root := tmp_path / "outputs").mkdir()

    def start(client, image, command, volumes, **_):
        run("chmod", "-R", "a+rwX", root)
        return run_to_its_end(
            client,
            image,
            command,
            volumes | {str(hub): {"bind": "/models", "mode": "rw"}},
            environment=cluster_settings
            | ARITHMETIC
            | {"HF_HUB_CACHE": "/models", "HF_HUB_OFFLINE": "1"},
            network_mode="host",
        )

    monkeypatch.setattr(docker_task_handler, "run_docker_container", start)

    def run_pipeline(**sections):
        variant(demo, tmp_path, **sections)
        local.init(local.DockerRunner(), pipeline_root=str(root))
        components.load_component_from_file(tmp_path / "pipelines/kubeflow.yaml")()

    with daemon(
        [tool("podman"), "system", "service", "--time=0", f"unix://{socket}"], socket.exists
    ):
        yield run_pipeline


def test_the_pipeline_in_containers_gives_the_table_of_dvc_repro(run_pipeline, demo, tmp_path):
    run_pipeline(cluster={"shards": 2, "gpus": 0, "store": "s3://rbass/containers"})
    (pointer,) = s3.under("s3://rbass/containers/cache/report/")
    fetch_output(s3.read(pointer).decode(), tmp_path / "results")
    assert untimed_table(tmp_path) == untimed_table(demo)
    pointer = next(s3.under("s3://rbass/containers/cache/gate_semantic/"))
    trained = fetch_output(s3.read(pointer).decode(), tmp_path / "gate")
    assert (trained / "sha256").read_text() == (demo / "work/gate_semantic/sha256").read_text()


def test_a_stage_that_fails_fails_the_run(run_pipeline, monkeypatch, capsys):
    monkeypatch.setattr("time.sleep", lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.1)))
    with pytest.raises(RuntimeError, match="FAILURE"):
        run_pipeline(asr={"max_seconds": 0.1}, cluster={"gpus": 0, "store": "s3://rbass/failing"})
    assert "rbass: corpus.path: no train utterance" in capsys.readouterr().out
    assert not list(s3.under("s3://rbass/failing/cache/bass/"))


def test_images_run_as_a_user_and_hold_only_their_extra():
    probe = "import os, importlib.util as u; print(os.getuid(), "
    probe += "*(name for name in ('torch', 'espnet2', 'dvc') if u.find_spec(name)))"
    for stage, expected in {
        "summarize": "1000",
        "pipeline": "1000 dvc",
        "train": "1000 torch espnet2 dvc",
    }.items():
        command = "podman", "run", "--rm", "--network=none", f"localhost/rbass/{stage}"
        assert run(*command, "python", "-c", probe).stdout.strip() == expected


def test_a_pushed_image_is_locked_by_the_registrys_digest(tmp_path):
    host = f"127.0.0.1:{(port := free_port())}"
    storage = {"filesystem": {"rootdirectory": str(tmp_path)}}
    settings = {"version": "0.1", "storage": storage, "http": {"addr": host}}
    (tmp_path / "registry.yml").write_text(json.dumps(settings))
    (tmp_path / "plain.conf").write_text(f'[[registry]]\nlocation = "{host}"\ninsecure = true\n')
    env = os.environ | {"CONTAINERS_REGISTRIES_CONF": str(tmp_path / "plain.conf")}
    env |= {"PUSH": "1", "REGISTRY": f"{host}/rbass", "LOCK": str(tmp_path / "images.lock")}
    serve = [tool("docker-registry"), "serve", tmp_path / "registry.yml"]
    with daemon(serve, lambda: listening(port)):
        run(ROOT / "images/build.sh", "summarize", env=env)
        run("podman", "rmi", f"{host}/rbass/summarize")
        name, digest = (tmp_path / "images.lock").read_text().strip().split("@")
        accept = {"Accept": "application/vnd.oci.image.manifest.v1+json"}
        latest = Request(f"http://{host}/v2/rbass/summarize/manifests/latest", headers=accept)
        assert urlopen(latest).headers["Docker-Content-Digest"] == digest
    assert name == f"{host}/rbass/summarize"
