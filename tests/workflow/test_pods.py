"""A pod's attempts, its threads, its models and its checkpoints."""

import os
import sys

import pytest
import torch
from support.helpers import MINILM, ROOT, cli, run
from support.servers import free_port

from rbass.errors import InputError, Outage
from rbass.experiments.projects import load_pipeline
from rbass.metrics.scoring import Scorer
from rbass.nn.device import Runtime
from rbass.params import EvaluateParams
from rbass.runtime import hub
from rbass.storage import s3
from rbass.workflow.attempts import MOST_WITHOUT_PROGRESS, StepRecord, is_final
from rbass.workflow.models import fetchers, pin_models
from rbass.workflow.object_store import ObjectStore
from rbass.workflow.pod import output_key
from rbass.workflow.synced_folders import SyncedFolders

DEMO = load_pipeline(ROOT / "src/rbass/experiments/recipes/demo.yaml")


def test_a_step_is_tried_for_as_long_as_it_makes_progress(s3_settings):
    record = StepRecord("s3://rbass/attempts", "run", "bass")

    def attempt(progresses):
        with pytest.raises(RuntimeError), record.attempt():  # noqa: PT012
            if progresses:
                record.progressed()
            raise RuntimeError("NCCL gave up")

    for number in range(3 * MOST_WITHOUT_PROGRESS):
        attempt(progresses=number % 5 == 4)
    for _ in range(MOST_WITHOUT_PROGRESS):
        attempt(progresses=False)
    with pytest.raises(InputError, match="no progress; the last: RuntimeError: NCCL") as caught:
        attempt(progresses=False)
    assert is_final(caught.value)


def test_a_store_that_is_down_is_tried_again_and_one_that_refuses_is_not(s3_settings, monkeypatch):
    with pytest.raises(InputError) as refused:
        s3.read("s3://absent/file")
    with monkeypatch.context() as other:
        other.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
        other.setattr("boto3.DEFAULT_SESSION", None)
        other.setattr(s3, "_client", s3._client.__wrapped__)
        with pytest.raises(InputError) as forbidden:
            s3.upload(ROOT / "LICENSE", "s3://rbass/file")
    assert is_final(forbidden.value)
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr(s3, "_client", lambda _, make=s3._client.__wrapped__: make(1))
    with pytest.raises(InputError) as down:
        s3.read("s3://rbass/file")
    assert (is_final(refused.value), is_final(down.value)) == (True, False)


def test_a_checkpoints_unchanged_files_are_not_uploaded_again(s3_settings, tmp_path, monkeypatch):
    uploaded, upload = [], s3.upload
    monkeypatch.setattr(
        s3, "upload", lambda path, uri: uploaded.append(path.name) or upload(path, uri)
    )
    for pod in ("first", "second"):
        folders = SyncedFolders(tmp_path / pod, "s3://rbass/synced")
        if not (best := folders.open("a") / "best").exists():
            best.write_text("weights")
        for step in ("1", "22"):
            best.with_name("last").write_text(step)
            folders.save("a")
    assert uploaded == ["best", *["last"] * 4]
    assert s3.read("s3://rbass/synced/a/last") == b"22"


def test_a_models_revision_is_part_of_the_cache_key():
    keys = {output_key(DEMO.stage("evaluate"), DEMO, {}, {"roberta-large": r}) for r in "ab"}
    assert len(keys) == 2


@pytest.mark.model
def test_a_model_comes_by_its_revision_or_from_the_store(s3_settings, tmp_path):
    store = ObjectStore("s3://rbass/models")
    for in_store in (False, True):
        sources = pin_models([MINILM], store, in_store, upload=True)
        with hub.pinned(fetchers([MINILM], sources, tmp_path)):
            folder = hub.located(MINILM)
            scorer = Scorer(EvaluateParams(bert_model=MINILM, bert_layer=1), "fp32")
        assert folder.startswith(str(tmp_path)) if in_store else folder.endswith(sources[MINILM])
        assert scorer(["a cat"], [["a cat"]])["bert_score"] == pytest.approx([100])


def test_a_pod_that_cannot_fetch_a_scores_model_fails(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    sources = {"roberta-base": "0" * 40}
    with hub.pinned(fetchers(sources, sources, tmp_path)), pytest.raises(Outage, match="roberta"):
        Scorer(EvaluateParams(bert_model="roberta-base"), "fp32")


def test_threads_follow_the_cpu_limit():
    probe = "import joblib, os; joblib.cpu_count = lambda: 3\n"
    probe += "os.sched_getaffinity = lambda _: range(96)\n"
    probe += "from rbass.workflow import hardware; hardware.keep_to_cpu_limit(2)\n"
    probe += "import torch; print(torch.get_num_threads(), hardware.cores())"
    env = {key: value for key, value in os.environ.items() if key != "OMP_NUM_THREADS"}
    assert run(sys.executable, "-c", probe, env=env).stdout == "1 1\n"


def test_fp32_on_a_gpu_is_not_rounded_and_int8_stays_on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    for name in ("is_available", "set_device", "is_bf16_supported"):
        monkeypatch.setattr(torch.cuda, name, lambda *_, **__: True)
    monkeypatch.setattr("rbass.nn.device.has_int8", lambda: True)
    assert Runtime.choose("int8").device.type == "cpu"
    assert Runtime.choose("fp32").device.type == "cuda"
    assert not torch.backends.cudnn.allow_tf32


def test_sync_moves_no_clusters_runs_into_a_local_file(tmp_path):
    done = cli("sync", "--store", "s3://rbass/store", cwd=tmp_path, check=False)
    assert (done.returncode, [*tmp_path.iterdir()]) == (1, [])
    assert "MLFLOW_TRACKING_URI" in done.stderr
