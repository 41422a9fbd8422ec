"""MLflow: a parent run for the pipeline, with a child for each stage and each row of the table.

Delivering a record twice does no harm, so a delivery that broke off is simply repeated.
"""

import csv
import os
import time
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.workflow.stage import REPORT
from rbass.workflow.tracking import server
from rbass.workflow.tracking.run_record import RunRecord, now

for _name, _value in server.MLFLOW_DEFAULTS.items():
    os.environ.setdefault(_name, _value)

from mlflow import MlflowClient  # noqa: E402
from mlflow.artifacts import download_artifacts  # noqa: E402
from mlflow.entities import Metric, Param, RunTag  # noqa: E402
from mlflow.exceptions import MlflowException  # noqa: E402
from mlflow.store.artifact.utils.models import get_model_name_and_version  # noqa: E402

_ROW_SETTINGS = ("system", "threshold", "matched_to", "k", "model")
_runs: dict[str, tuple[str, str, str]] = {}
"""By a record's key: the ids of its experiment, its parent and its own run."""


def deliver(record: RunRecord, artifacts: Path | None) -> None:
    # After a failure the runs are looked up again, as they may have been deleted meanwhile.
    runs = _runs.pop(record.key, None) or _open(record)
    _log(record, artifacts, *runs)
    _runs[record.key] = runs


def _log(record: RunRecord, artifacts: Path | None, experiment: str, parent: str, run: str) -> None:
    client = _client()
    if fresh := record.metrics[record.delivered :]:
        client.log_batch(run, metrics=[Metric(*metric) for metric in fresh])
        record.delivered += len(fresh)
    if record.status == "RUNNING":
        return
    data = {"data_sha256": record.data_hash} if record.data_hash else {}
    for key, value in data.items():
        client.set_tag(run, key, value)
        client.set_tag(parent, key, value)
    if artifacts and record.stage == REPORT:
        client.log_artifacts(parent, str(artifacts))
        _record_rows(experiment, artifacts / "systems.csv", data | {"mlflow.parentRunId": parent})
    elif artifacts:
        client.log_artifacts(run, str(artifacts), "bundle")
        if record.registers_model:
            _register(f"{record.experiment}-{record.stage}", run, data)
    client.set_terminated(run, record.status, record.ended)
    ends_pipeline = record.stage == REPORT or record.status != "FINISHED"
    if ends_pipeline and client.get_run(parent).info.status != "FINISHED":
        client.set_terminated(parent, record.status, record.ended)


def download(uri: str, folder: Path) -> Path:
    """A registered model's bundle, or a run's."""
    if not (server.configured_uri() or server.DATABASE.exists()):
        raise InputError(f"{uri}: set MLFLOW_TRACKING_URI, or run this in the project's folder")
    try:
        source = uri
        # Left to itself, MLflow would look the name up in its global registry, not in ours.
        if uri.startswith("models:/"):
            source = _client().get_model_version_download_uri(
                *get_model_name_and_version(_client(), uri)
            )
        return Path(
            download_artifacts(source, dst_path=str(folder), tracking_uri=server.tracking_uri())
        )
    except MlflowException as error:
        raise InputError(f"{uri}: {error.message.splitlines()[0]}") from None


def _client() -> MlflowClient:
    return _client_of(server.tracking_uri())


@cache
def _client_of(uri: str) -> MlflowClient:
    server.follow_project()
    return MlflowClient(uri, os.environ.get("MLFLOW_REGISTRY_URI", uri))


def _open(record: RunRecord) -> tuple[str, str, str]:
    experiment = _experiment(record.experiment)
    title = time.strftime("pipeline %Y-%m-%d %H:%M:%S", time.localtime(record.started / 1000))
    parent = _run(experiment, title, record.params, record.pipeline, record.started)
    tags = {"rbass.key": record.key, "rbass.stage": record.stage, "mlflow.parentRunId": parent}
    # A resumed stage stays in its run, even if that was begun under another parent.
    if not (run := _find(experiment, {"rbass.key": record.key})):
        run = _run(experiment, record.name, record.settings, tags, record.started)
        record.delivered = 0
    _client().log_batch(run, tags=[RunTag(*tag) for tag in record.tags.items()])
    if record.status == "RUNNING":
        for resumed in (parent, run):
            _client().update_run(resumed, status="RUNNING")
    return experiment, parent, run


def _experiment(name: str) -> str:
    if found := _client().get_experiment_by_name(name):
        if found.lifecycle_stage == "active":
            return found.experiment_id
        # A deleted experiment keeps its name from others, and only an active one can be renamed.
        _client().restore_experiment(found.experiment_id)
        _client().rename_experiment(found.experiment_id, f"{name} (deleted {found.experiment_id})")
        _client().delete_experiment(found.experiment_id)
    served = server.tracking_uri().startswith(("http", "databricks"))
    location = None if served else server.ARTIFACTS.absolute().as_uri()
    # Without the tag, the UI opens an experiment on its pages for language-model traces.
    kind = {"mlflow.experimentKind": "custom_model_development"}
    return _client().create_experiment(name, location, kind)


def _find(experiment: str, tags: Mapping[str, str]) -> str | None:
    terms = " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())
    runs = _client().search_runs([experiment], terms, order_by=["start_time ASC"], max_results=1)
    return runs[0].info.run_id if runs else None


def _run(
    experiment: str, name: str, settings: Mapping[str, Any], tags: dict[str, str], start: int | None
) -> str:
    """The run with these tags, made if there is none."""
    if not (run := _find(experiment, tags)):
        made = _client().create_run(experiment, start, tags, name).info.run_id
        # Pods that start together may each have made one: all but the earliest give way.
        if (run := _find(experiment, tags) or made) != made:
            _client().delete_run(made)
    _client().log_batch(run, params=[Param(key, str(value)) for key, value in _flatten(settings)])
    return run


def _register(name: str, run: str, tags: dict[str, str]) -> None:
    client = _client()
    try:
        client.create_registered_model(name)
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise
    if not client.search_model_versions(f"run_id = '{run}'"):
        client.create_model_version(
            name, f"{client.get_run(run).info.artifact_uri}/bundle", run, tags
        )


def _record_rows(experiment: str, table: Path, tags: dict[str, str]) -> None:
    with table.open(encoding="utf-8", newline="") as file:
        rows = [{k: v for k, v in row.items() if v} for row in csv.DictReader(file)]
    for row in rows:
        name = row.pop("name")
        settings = {key: row.pop(key) for key in _ROW_SETTINGS if key in row}
        run = _run(experiment, name, settings, tags | {"rbass.row": name}, None)
        metrics = [Metric(key, float(value), now(), 0) for key, value in row.items()]
        _client().log_batch(run, metrics=metrics)
        _client().set_terminated(run)


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value
