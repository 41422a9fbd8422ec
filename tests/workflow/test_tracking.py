"""MLflow's store in a project that is moved, or whose experiment is deleted."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from support.projects import local_client, runs_of

from rbass.workflow.synced_folders import SyncedFolders
from rbass.workflow.tracking import client as tracking
from rbass.workflow.tracking.delivery import Delivery
from rbass.workflow.tracking.run_record import RunRecord


def start():
    record = RunRecord(
        experiment="e",
        pipeline={"rbass.run": "one"},
        params={},
        stage="bass",
        name="bass",
        settings={},
        registers_model=True,
    )
    return Delivery(record, SyncedFolders(Path(".rbass/undelivered")))


def finish(delivery, weights):
    Path("bundle").mkdir(exist_ok=True)
    Path("bundle/weights").write_text(weights)
    delivery.end("FINISHED", Path("bundle"))
    assert not Path(".rbass/undelivered").exists()


def weights(version, folder):
    (folder / version).mkdir()
    return (
        tracking.download(f"models:/e-bass/{version}", folder / version) / "weights"
    ).read_text()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = tmp_path_factory.mktemp("projects") / "első név"
    (project / ".rbass").mkdir(parents=True)
    with chdir(project):
        finish(start(), "first")
    return project


def test_a_moved_project_keeps_its_models_and_leaves_the_old_folder_alone(original, tmp_path):
    # MLflow keeps a connection for each path, so the original itself stays for the other tests.
    with chdir(before := shutil.copytree(original, tmp_path / "be fore")):
        finish(start(), "second")
    assert len(list(original.rglob(".rbass/artifacts/**/weights"))) == 1
    with chdir(before.rename(tmp_path / "af%ter")):
        assert [weights(version, tmp_path) for version in "12"] == ["first", "second"]
        finish(start(), "third")
        assert weights("3", tmp_path) == "third"
    assert not before.exists()


def test_runs_are_logged_after_their_experiment_was_deleted(original, tmp_path, monkeypatch):
    monkeypatch.setattr("rbass.workflow.tracking.delivery._PAUSE_SECONDS", 0)
    with chdir(project := shutil.copytree(original, tmp_path / "copy")):
        client = local_client(project)

        def delete():
            client.delete_experiment(client.get_experiment_by_name("e").experiment_id)

        delete()
        delivery = start()
        delivery.log({"loss": 2.0}, 1)
        assert {each.info.status for each in runs_of(client, "e")} == {"RUNNING"}
        delete()
        delivery.log({"loss": 1.0}, 2)
        finish(delivery, "second")
        (stage,) = [each for each in runs_of(client, "e") if "rbass.stage" in each.data.tags]
        history = client.get_metric_history(stage.info.run_id, "loss")
        assert sorted(each.value for each in history) == [1.0, 2.0]
        assert {each.name for each in client.search_experiments()} == {"Default", "e"}
        assert [weights(version, tmp_path) for version in "12"] == ["first", "second"]
