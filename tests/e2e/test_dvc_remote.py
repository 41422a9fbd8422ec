"""Data and results on a DVC remote on S3."""

import json
import os
import shutil

import numpy as np
import pytest
import soundfile
from support.helpers import cli, run, write_manifest
from support.projects import stages_run

from rbass.cluster.pinning import pin_corpus
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.experiments.projects import load_pipeline
from rbass.workflow.object_store import fetch_output


def add_remote(folder, name, settings):
    run("dvc", "remote", "add", "--default", "store", f"s3://rbass/{name}", cwd=folder)
    run(
        "dvc",
        "remote",
        "modify",
        "store",
        "endpointurl",
        settings["AWS_ENDPOINT_URL_S3"],
        cwd=folder,
    )


def test_a_fresh_clone_pulls_everything_and_recomputes_nothing(demo, s3_settings, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "first")
    add_remote(folder, "results", s3_settings)
    run("git", "add", "--all", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@example.com",
        "commit",
        "-m",
        "Run",
        cwd=folder,
    )
    run("dvc", "push", cwd=folder)
    run("git", "clone", folder, clone := tmp_path / "clone")
    run("dvc", "pull", cwd=clone)
    assert stages_run(clone) == set()
    for name in ("results/systems.csv", "work/corpus/audio/test-00000.wav"):
        assert (clone / name).read_bytes() == (demo / name).read_bytes()


def test_pods_read_the_pushed_corpus_and_never_a_stale_one(cluster_settings, tmp_path, monkeypatch):
    (tmp_path / "data/clips").mkdir(parents=True)
    splits = ("train", "val", "test")
    for split in splits:
        soundfile.write(tmp_path / f"data/clips/{split}.flac", np.zeros(16_000), 16_000)
    records = [{"audio": f"clips/{split}.flac", "text": "a", "split": split} for split in splits]
    write_manifest(tmp_path / "data/all.jsonl", records)
    cli("init", tmp_path, "--corpus", tmp_path / "data")
    add_remote(tmp_path, "corpora", cluster_settings)
    monkeypatch.chdir(tmp_path)
    params = load_pipeline(tmp_path / "params.yaml")

    def refused(message, *remedy):
        with pytest.raises(InputError, match=message):
            pin_corpus(params)
        run("dvc", *remedy)

    def test_frames(name):
        pinned = make_plan([pin_corpus(params)]).parameters["params"]

        def stage(*arguments):
            command = "stage", *arguments, "--store=s3://rbass/pinned", "--params", pinned
            return cli(*command, env=os.environ | cluster_settings).stdout.strip()

        output = fetch_output(
            stage("features", f"--input=corpus={stage('corpus')}"), tmp_path / name
        )
        return json.loads((output / "test.jsonl").read_text())["count"]

    refused("not versioned", "add", "data")
    refused("not on the DVC remote", "push", "data.dvc")
    assert test_frames("before") == 98
    soundfile.write(tmp_path / "data/clips/test.flac", np.zeros(32_000), 16_000)
    refused("changed since", "add", "data")
    refused("not on the DVC remote", "push", "data.dvc")
    assert test_frames("after") == 198
