"""No stage deletes a user's files, and a failed `rbass init` leaves nothing behind."""

import os
import re
import shutil
from importlib.resources import files

import pytest
from support.helpers import cli, edit_params, run, write_manifest

RECORDS = [{"text": "a b", "summary": "a", "split": split} for split in ("train", "val", "test")]


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def project(folder, recipe, **sections):
    shutil.copy(files("rbass.experiments") / f"recipes/{recipe}.yaml", folder / "params.yaml")
    write_manifest(folder / "m.jsonl", RECORDS)
    edit_params(folder, **{"corpus": {"path": "m.jsonl"}} | sections)


@pytest.mark.parametrize(
    ("recipe", "section", "key", "value", "message"),
    [
        ("how2-text", "corpus", "path", "work/corpus/m.jsonl", "lies in work/corpus"),
        ("how2-text", "corpus", "path", "work/blocks", "lies in work/blocks"),
        ("how2-text", "corpus", "path", "link/m.jsonl", "lies in work/corpus"),
        ("how2-text", "corpus", "path", "work", "holds work/corpus"),
        ("how2-text", "corpus", "path", "results/systems.csv", "lies in results/systems.csv"),
        ("how2-text", "pretrained", "name", "work/bass/mine", "lies in work/bass"),
        ("how2", "asr", "checkpoint", "./work/asr/../asr/a.pth", "lies in work/asr"),
        ("study", "text", "extra", ["work/transcripts/a.txt"], "lies in work/transcripts"),
    ],
)
def test_an_input_in_a_stages_output_is_refused(
    tmp_path, monkeypatch, recipe, section, key, value, message
):
    (tmp_path / "work/corpus").mkdir(parents=True)
    write_manifest(tmp_path / "work/corpus/m.jsonl", RECORDS)
    (tmp_path / "link").symlink_to("work/corpus")
    project(tmp_path, recipe, **{section: {key: value}})
    monkeypatch.chdir(tmp_path)
    before = tree(tmp_path)
    for command in ("stage", "corpus"), ("render",):
        assert re.search(f"{section}.{key}.*{message}", cli(*command, check=False).stderr)
    assert tree(tmp_path) == before


def test_an_input_beside_the_outputs_is_taken(tmp_path):
    (tmp_path / "work/corpus-mine").mkdir(parents=True)
    write_manifest(tmp_path / "work/corpus-mine/m.jsonl", RECORDS)
    project(tmp_path, "how2-text", corpus={"path": "work/corpus-mine"})
    cli("render", cwd=tmp_path)
    assert (tmp_path / "dvc.yaml").is_file()


def test_dvc_does_not_clear_recordings_that_a_manifest_names(tmp_path):
    corpus = write_manifest(tmp_path / "m.jsonl", RECORDS)
    cli("init", tmp_path, "--recipe", "how2-text", "--corpus", corpus)
    (tmp_path / "work/corpus").mkdir(parents=True)
    (tmp_path / "work/corpus/a.wav").write_text("the only copy")
    write_manifest(tmp_path / "m.jsonl", [*RECORDS, {"audio": "work/corpus/a.wav", "text": "c"}])
    done = run("dvc", "repro", cwd=tmp_path, check=False)
    assert done.returncode
    assert "a.wav lies in work/corpus" in done.stderr
    assert (tmp_path / "work/corpus/a.wav").read_text() == "the only copy"


def test_init_without_git_leaves_nothing_and_can_be_tried_again(tmp_path):
    done = cli("init", tmp_path / "runs/one", env={"PATH": os.devnull}, check=False)
    assert done.stderr.startswith("rbass: git: ")
    assert tree(tmp_path) == {}
    cli("init", tmp_path / "runs/one")
    assert (tmp_path / "runs/one/dvc.yaml").is_file()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (".gitignore", ".dvc", "DVC could not set it up: .*ignored"),
        ("pipelines/argo.yaml", "mine", "was not written by rbass"),
    ],
)
def test_a_failed_init_leaves_a_repository_as_it_was(tmp_path, name, text, message):
    run("git", "init", tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    run("git", "add", ".", cwd=tmp_path)

    def state():
        own = {path: held for path, held in tree(tmp_path).items() if ".git" not in path.parts}
        return own, run("git", "status", "--short", cwd=tmp_path).stdout

    before = state()
    assert re.search(message, cli("init", tmp_path, check=False).stderr)
    assert state() == before
