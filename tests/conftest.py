import gc
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from urllib.request import urlopen

import pytest
from hypothesis import settings
from joblib.externals.loky import get_reusable_executor
from support.helpers import ROOT, SHARED, cli, edit_params
from support.projects import MINIATURE, SHORT, TINY_CONFORMER, documents, stages_run
from support.servers import daemon, free_port, listening, postgres, seaweedfs

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# The models here are too small to gain from threads, and rounding depends on their number.
os.environ["OMP_NUM_THREADS"] = "1"

# Full collections would scan every imported library, again and again.
gc.set_threshold(10_000, 10, 100)

# Stages that DVC starts must find this environment's rbass, and log to no real server.
os.environ["PATH"] = os.pathsep.join(
    [str(Path(sys.executable).parent), str(ROOT / ".tools/bin"), os.environ["PATH"]]
)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Else each of the processes that tests start would compile rbass again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
for name in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI", "AWS_PROFILE", "AWS_SESSION_TOKEN"):
    os.environ.pop(name, None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow fixture run in one worker, and the longest group starts first."""
    items.sort(key=lambda item: "demo" not in item.fixturenames)
    for item in items:
        group = (
            "demo" if "demo" in item.fixturenames else f"{item.path.parent.name}-{item.path.stem}"
        )
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(params=["conformer", "bart", "t5", "gated-t5", "whisper"])
def backbone(request):
    from support.models import tiny_backbone

    return tiny_backbone(request.param)


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real test data is not in ../shared/data")
    return SHARED


@pytest.fixture
def speaker_model(monkeypatch):
    if not (folder := ROOT / ".venv/speaker-model").is_dir():
        pytest.skip("no speaker model: `make test` exports one")
    monkeypatch.setenv("RBASS_SPEAKER_MODEL", str(folder))
    return folder


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Bundles and a project that commit c596836 made."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ROOT / "tests/released/c596836.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The miniature recipe after `dvc repro`. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("demo")
    cli("init", folder, "--recipe", "demo")
    sizes = {"train": 24, "val": 4, "test": 6}
    edit_params(folder, corpus=sizes, conformer=TINY_CONFORMER, asr=SHORT, **MINIATURE)
    assert len(stages_run(folder)) == 16
    return folder


@pytest.fixture(scope="session")
def s3_settings(tmp_path_factory):
    with seaweedfs(tmp_path_factory.mktemp("store")) as settings:
        os.environ.update(settings)
        # Workers that earlier tests left have the old environment.
        get_reusable_executor().shutdown()
        yield settings


@pytest.fixture(scope="session")
def cluster_settings(s3_settings):
    """A pod's environment: S3, and MLflow on PostgreSQL, started as the manifests start it."""
    (deployment, _) = documents((ROOT / "manifests/base/mlflow.yaml").read_text())
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres(Path(folder), "database-password") as database,
    ):
        line = " ".join(container["command"] + container["args"])
        line = line.replace("0.0.0.0", "127.0.0.1").replace("port=5000", f"port={port}")
        line = line.replace("rbass-postgres:5432", f"127.0.0.1:{database}")
        env = {each["name"]: each.get("value", "database-password") for each in container["env"]}
        env["MLFLOW_ARTIFACTS_DESTINATION"] = "s3://rbass/mlflow"
        url = f"http://127.0.0.1:{port}"
        with daemon(
            line.split(),
            lambda: listening(port),
            env=os.environ | env,
            cwd=folder,
            stdout=subprocess.DEVNULL,
        ):
            urlopen(f"{url}/health", timeout=120).close()
            yield s3_settings | {"MLFLOW_TRACKING_URI": url}
