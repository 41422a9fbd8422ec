"""A pilot's slice, and its arithmetic."""

import re

import pytest
from support.every_stage import make_project
from support.helpers import ROOT, cli, make_job, write_manifest

from rbass.cluster.pilot import Pilot
from rbass.cluster.plan import make_plan
from rbass.experiments.projects import load_pipeline, parse_pipeline
from rbass.experiments.recipes import read_recipe
from rbass.experiments.summarizer.stages import corpus
from rbass.experiments.summarizer.stored import read_recordings
from rbass.workflow.hardware import Usage

DEMO = load_pipeline(ROOT / "src/rbass/experiments/recipes/demo.yaml")


def usage(device="cpu", validated=0, **parts):
    sizes = {"memory": 2**30, "gpu_memory": 0, "model_size": 1000, "data_size": 100}
    seconds = 5 + sum(parts.values())
    return Usage(device=device, seconds=seconds, parts=parts, validated=validated, **sizes)


def test_the_slice_has_each_splits_longest_recording_and_the_models_their_size(tmp_path):
    records = [
        {"id": f"{split}{n}", "split": split, "summary": "a b c d"}
        | {"transcript": "word " * (900 if n == 69 else 30)}
        for split, count in (("train", 600), ("val", 200), ("test", 70))
        for n in range(count)
    ]
    settings = read_recipe("how2-text")
    settings["corpus"] = {"path": str(write_manifest(tmp_path / "all.jsonl", records))}
    params = Pilot(real := parse_pipeline(settings, "test")).params
    assert (params.pretrained, params.bass.batch_size) == (real.pretrained, real.bass.batch_size)
    assert (params.bass.steps, params.search.min_tokens, params.search.max_tokens) == (64, 5, 5)
    corpus.run(job := make_job(tmp_path), params.corpus, needs_media=False)
    read = [each.id for s in ("train", "val", "test") for each in read_recordings(job.out, s)]
    assert {"train69", "val69", "test69"} < set(read)
    assert read == [each.id for each in params.extents()]
    assert len(read) <= 256 + 64 + 64 + 3


def test_each_part_of_a_stage_grows_with_what_it_depends_on():
    pilot = Pilot(DEMO)
    training = usage(validated=200, warm_up=7, steps=3.2, validation=1, checkpoints=0.5)
    assert pilot.project("asr", training).seconds == pytest.approx(5 + 7 + 196.8 + 4 + 2)
    labelled = pilot.project("labels_lexical", usage(train=256))
    assert labelled.seconds == pytest.approx(5 + 600, rel=0.03)
    decoded = pilot.project("decode", usage(test=64))
    assert (decoded.seconds, decoded.output) == pytest.approx((205, 1000 + 312), rel=0.03)


def test_gpu_hours_count_each_gpu_and_each_shards_start():
    real = parse_pipeline(DEMO.model_dump() | {"cluster": {"gpus": 4, "shards": 8}}, "test")
    usages = {"asr": usage("cuda", warm_up=3595), "decode": usage("cuda", warm_up=3560)}
    assert " 5.00 GPU-hours" in Pilot(real).report(usages, make_plan([real]))


def test_a_local_pilot_leaves_the_project_as_it_was(tmp_path):
    make_project("ranking", tmp_path)
    before = set(tmp_path.rglob("*"))
    elsewhere = {"MLFLOW_TRACKING_URI": f"sqlite:///{tmp_path}/other.db"}
    output = cli("submit", "--pilot", cwd=tmp_path, env=elsewhere).stdout
    assert re.findall(r"(?m)^(\w+) +cpu +[\d.]+[MG]i", output) == ["corpus", "ranking", "report"]
    assert set(tmp_path.rglob("*")) - before == {tmp_path / ".rbass"}
