"""MLflow: a parent run for the pipeline, with a child for each stage and each row of the table."""

import csv
import hashlib
import os
import platform
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from rbass.errors import InputError
from rbass.params import Params
from rbass.workflow import store
from rbass.workflow.graph import RESULTS, Stage

for _name, _value in store.QUIET.items():
    os.environ.setdefault(_name, _value)

from mlflow import MlflowClient  # noqa: E402
from mlflow.entities import Metric, Param  # noqa: E402
from mlflow.exceptions import MlflowException  # noqa: E402

_ROW_SETTINGS = ("system", "threshold", "matched_to", "k")


class Tracker:
    def __init__(self, params: Params) -> None:
        uri = store.tracking_uri()
        self.client = MlflowClient(uri, os.environ.get("MLFLOW_REGISTRY_URI", uri))
        self.name = params.tracking.experiment
        self._experiment = self._open_experiment(local=not uri.startswith(("http", "databricks")))
        self.parent = self._open_parent(params)

    @contextmanager
    def stage(self, stage: Stage, settings: dict[str, Any], scratch: Path) -> Iterator["StageRun"]:
        """The stage's run; after a kill, the same one again, so that its curves go on."""
        tags = {"rbass.stage": stage.name, "rbass.fingerprint": scratch.name}
        run_id = self._unfinished({**tags, "mlflow.parentRunId": self.parent})
        run_id = run_id or self.child(stage.name, settings, tags)
        self.client.update_run(run_id, status="RUNNING")
        try:
            yield StageRun(self, run_id, stage)
        except BaseException as error:
            self.client.set_terminated(
                run_id, "FAILED" if isinstance(error, Exception) else "KILLED"
            )
            raise
        self.client.set_terminated(run_id)
        if stage.output == RESULTS:
            self.client.set_terminated(self.parent)

    def child(self, name: str, settings: Mapping[str, Any], tags: dict[str, str]) -> str:
        return self._create(name, settings, {**tags, "mlflow.parentRunId": self.parent})

    def log(self, run_id: str, metrics: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        batch = [Metric(name, value, now, step) for name, value in metrics.items()]
        self.client.log_batch(run_id, metrics=batch)

    def _open_experiment(self, local: bool) -> str:
        if found := self.client.get_experiment_by_name(self.name):
            if found.lifecycle_stage != "active":
                raise InputError(
                    f"tracking.experiment: {self.name!r} was deleted in MLflow; choose another name"
                )
            return found.experiment_id
        location = store.ARTIFACTS.absolute().as_uri() if local else None
        # Without the tag, the UI opens an experiment on its pages for language-model traces.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return self.client.create_experiment(self.name, location, kind)

    def _open_parent(self, params: Params) -> str:
        """Stages are separate processes: they meet in the open run with their parameters."""
        place = f"{platform.node()}:{Path.cwd()}".encode()
        project = {"rbass.project": hashlib.sha256(place).hexdigest()[:16]}
        tags = project | {"rbass.params": hashlib.sha256(to_json(params)).hexdigest()[:16]}
        if run_id := self._search(tags, "attributes.status = 'RUNNING'"):
            return run_id
        while abandoned := self._search(project, "attributes.status = 'RUNNING'"):
            self.client.set_terminated(abandoned, "KILLED")
        return self._create(time.strftime("pipeline %Y-%m-%d %H:%M:%S"), params.model_dump(), tags)

    def _unfinished(self, tags: dict[str, str]) -> str | None:
        return self._search(tags, "attributes.status != 'FINISHED'")

    def _search(self, tags: dict[str, str], status: str) -> str | None:
        terms = [status, *(f"tags.`{key}` = '{value}'" for key, value in tags.items())]
        runs = self.client.search_runs([self._experiment], " and ".join(terms), max_results=1)
        return runs[0].info.run_id if runs else None

    def _create(self, name: str, settings: Mapping[str, Any], tags: dict[str, str]) -> str:
        run_id = self.client.create_run(self._experiment, tags=tags, run_name=name).info.run_id
        flat = [Param(key, str(value)) for key, value in _flatten(to_jsonable_python(settings))]
        self.client.log_batch(run_id, params=flat)
        return run_id


class StageRun:
    def __init__(self, tracker: Tracker, run_id: str, stage: Stage) -> None:
        self._tracker, self._client, self._id, self._stage = tracker, tracker.client, run_id, stage

    def log(self, metrics: Mapping[str, float], step: int) -> None:
        self._tracker.log(self._id, metrics, step)

    def record(self, out: Path, data_hash: str | None) -> None:
        """Logs what a finished stage made: its model, or the report and the table's rows."""
        data = {"data_sha256": data_hash} if data_hash else {}
        for run_id in (self._id, self._tracker.parent):
            for key, value in data.items():
                self._client.set_tag(run_id, key, value)
        if (out / "bundle").exists():
            self._client.log_artifacts(self._id, str(out / "bundle"), "bundle")
        if self._stage.registers_model:
            self._register(data)
        if self._stage.output == RESULTS:
            self._client.log_artifacts(self._tracker.parent, str(out))
            self._record_rows(out / "systems.csv", data)

    def _register(self, tags: dict[str, str]) -> None:
        name = f"{self._tracker.name}-{self._stage.name}"
        try:
            self._client.create_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        source = f"{self._client.get_run(self._id).info.artifact_uri}/bundle"
        self._client.create_model_version(name, source, self._id, tags)

    def _record_rows(self, table: Path, tags: dict[str, str]) -> None:
        with table.open(encoding="utf-8", newline="") as file:
            rows = [{k: v for k, v in row.items() if v} for row in csv.DictReader(file)]
        for row in rows:
            settings = {key: row.pop(key) for key in _ROW_SETTINGS if key in row}
            run_id = self._tracker.child(row.pop("name"), settings, tags)
            self._tracker.log(run_id, {name: float(value) for name, value in row.items()})
            self._client.set_terminated(run_id)


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value
