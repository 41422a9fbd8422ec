"""MLflow's store in a project that is moved, or whose experiment is deleted."""

import shutil
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from projects import local_client, runs_of

from rbass.workflow import tracking
from rbass.workflow.journal import Journal
from rbass.workflow.reporter import Reporter
from rbass.workflow.shelf import Shelf


@contextmanager
def inside(project):
    """As a new process in that folder."""
    tracking._client.cache_clear()
    with chdir(project):
        yield
    tracking._client.cache_clear()


def start():
    journal = Journal(
        experiment="e",
        pipeline={"rbass.run": "one"},
        params={},
        stage="bass",
        name="bass",
        settings={},
        registers_model=True,
    )
    return Reporter(journal, Shelf(Path(".rbass/undelivered")))


def finish(reporter, weights):
    Path("bundle").mkdir(exist_ok=True)
    Path("bundle/weights").write_text(weights)
    reporter.end("FINISHED", Path("bundle"))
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
    with inside(project):
        finish(start(), "first")
    return project


def test_a_moved_project_keeps_its_models_and_leaves_the_old_folder_alone(original, tmp_path):
    # MLflow keeps a connection for each path, so the original itself stays for the other tests.
    with inside(before := shutil.copytree(original, tmp_path / "be fore")):
        finish(start(), "second")
    assert len(list(original.rglob(".rbass/artifacts/**/weights"))) == 1
    with inside(before.rename(tmp_path / "af%ter")):
        assert [weights(version, tmp_path) for version in "12"] == ["first", "second"]
        finish(start(), "third")
        assert weights("3", tmp_path) == "third"
    assert not before.exists()


def test_runs_are_logged_after_their_experiment_was_deleted(original, tmp_path):
    with inside(project := shutil.copytree(original, tmp_path / "copy")):
        client = local_client(project)

        def delete():
            client.delete_experiment(client.get_experiment_by_name("e").experiment_id)

        delete()
        reporter = start()
        reporter.log({"loss": 2.0}, 1)
        assert {each.info.status for each in runs_of(client, "e")} == {"RUNNING"}
        delete()
        reporter.log({"loss": 1.0}, 2)
        finish(reporter, "second")
        (stage,) = [each for each in runs_of(client, "e") if "rbass.stage" in each.data.tags]
        history = client.get_metric_history(stage.info.run_id, "loss")
        assert sorted(each.value for each in history) == [1.0, 2.0]
        assert {each.name for each in client.search_experiments()} == {"Default", "e"}
        assert [weights(version, tmp_path) for version in "12"] == ["first", "second"]
