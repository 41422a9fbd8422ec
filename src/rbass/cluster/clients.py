"""Kubeflow's and Argo's servers, each through its own client library."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import NamedTuple, Protocol

from rbass.cluster.plan import Plan
from rbass.errors import InputError


class Status(NamedTuple):
    succeeded: bool | None
    """None while the run goes on."""
    steps: dict[str, str]


class Server(Protocol):
    def __init__(self, plan: Plan, host: str) -> None: ...

    def payload(self) -> str:
        """What `submit` sends."""

    def submit(self, experiment: str) -> str:
        """Starts the run, and returns the link to it."""

    def status(self) -> Status: ...


class Kubeflow:
    def __init__(self, plan: Plan, host: str) -> None:
        self._plan, self._host = plan, host

    def payload(self) -> str:
        from rbass.cluster.to_kubeflow import pipeline

        return pipeline(self._plan)

    def submit(self, experiment: str) -> str:
        from kfp import Client

        namespace, token = self._plan.cluster.namespace, os.environ.get("KF_PIPELINES_TOKEN")
        with (
            _talking_to(self._host),
            redirect_stdout(sys.stderr),
            tempfile.TemporaryDirectory() as folder,
        ):
            package = Path(folder, "pipeline.yaml")
            package.write_text(self.payload(), encoding="utf-8")
            self._client = Client(self._host, existing_token=token)
            # A single-user installation refuses any namespace.
            shared = self._client.get_kfp_healthz().multi_user
            found = self._client.create_experiment(
                experiment, namespace=namespace if shared else None
            )
            self._id = self._client.run_pipeline(
                found.experiment_id, experiment, str(package)
            ).run_id
        return f"{self._host}/#/runs/details/{self._id}"

    def status(self) -> Status:
        with _talking_to(self._host):
            run = self._client.get_run(self._id)
        tasks = (run.run_details and run.run_details.task_details) or []
        ended = run.state in ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")
        return Status(
            run.state == "SUCCEEDED" if ended else None, {t.display_name: t.state for t in tasks}
        )


class Argo:
    def __init__(self, plan: Plan, host: str) -> None:
        self._plan, self._host = plan, host

    def payload(self) -> str:
        from rbass.cluster.to_argo import workflow

        return json.dumps({"workflow": workflow(self._plan)}, indent=2)

    def submit(self, experiment: str) -> str:
        from hera.workflows import WorkflowsService
        from hera.workflows.models import WorkflowCreateRequest

        namespace, token = self._plan.cluster.namespace, os.environ.get("ARGO_TOKEN")
        self._service = WorkflowsService(host=f"{self._host}/", token=token, namespace=namespace)
        request = WorkflowCreateRequest.model_validate_json(self.payload())
        with _talking_to(self._host):
            self._name = self._service.create_workflow(request).metadata.name or ""
        return f"{self._host}/workflows/{namespace}/{self._name}"

    def status(self) -> Status:
        with _talking_to(self._host):
            status = self._service.get_workflow(self._name).status
        if status is None:
            return Status(None, {})
        steps = {
            node.display_name or "": node.phase or "" for node in (status.nodes or {}).values()
        }
        ended = status.phase in ("Succeeded", "Failed", "Error")
        return Status(status.phase == "Succeeded" if ended else None, steps)


@contextmanager
def _talking_to(host: str) -> Iterator[None]:
    from hera.exceptions import HeraException
    from kfp_server_api import ApiException
    from urllib3.exceptions import HTTPError

    try:
        yield
    except ApiException as error:
        # Its own text includes the response's headers, which may set a session's cookie.
        raise InputError(
            f"{host}: {error.status} {' '.join(str(error.body).split())[:300]}"
        ) from None
    except (HeraException, HTTPError, OSError) as error:
        raise InputError(f"{host}: {' '.join(str(error).split())[:300]}") from None
