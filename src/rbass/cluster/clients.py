"""Kubeflow's and Argo's servers, each through its own client library."""

import json
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from rbass.cluster.placement import ALL
from rbass.cluster.plan import Plan
from rbass.errors import InputError
from rbass.params import PodParams

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Argo's limit, which leaves etcd room for the run's status.
_MOST_WORKFLOW_BYTES = 2**20


class StepState(NamedTuple):
    state: str
    message: str = ""
    attempts: int = 1

    @property
    def failed(self) -> bool:
        return self.state.lower() in ("failed", "error")


class Status(NamedTuple):
    state: str
    succeeded: bool | None
    """None while the run goes on."""
    steps: dict[str, StepState]
    id: str
    """The steps' `--run`."""
    store: str | None


class Server(Protocol):
    def __init__(self, host: str, namespace: str) -> None: ...

    @staticmethod
    def payload(plan: Plan) -> str:
        """What `submit` sends."""

    def submit(self, plan: Plan, experiment: str) -> str:
        """Starts the run, and returns its name."""

    def link(self, run: str) -> str: ...

    def status(self, run: str) -> Status: ...


class Kubeflow:
    def __init__(self, host: str, namespace: str) -> None:
        from kfp import Client

        self._host, self._namespace = host, namespace
        with _talking_to(host):
            self._client = Client(host, existing_token=os.environ.get("KF_PIPELINES_TOKEN"))

    @staticmethod
    def payload(plan: Plan) -> str:
        from rbass.cluster.to_kubeflow import pipeline

        for name, pod in plan.cluster.resources.items():
            if pod.priority_class:
                raise InputError(f"cluster.resources.{name}: Kubeflow cannot set a priority_class")
            if pod.service_account and name != ALL:
                raise InputError(
                    f"cluster.resources.{name}: Kubeflow takes a service_account only under `{ALL}`"
                )
        return pipeline(plan)

    def submit(self, plan: Plan, experiment: str) -> str:
        account = plan.cluster.resources.get(ALL, PodParams()).service_account
        with _talking_to(self._host), tempfile.TemporaryDirectory() as folder:
            package = Path(folder, "pipeline.yaml")
            package.write_text(self.payload(plan), encoding="utf-8")
            # A single-user installation refuses any namespace.
            shared = self._client.get_kfp_healthz().multi_user
            found = self._client.create_experiment(
                experiment, namespace=self._namespace if shared else None
            )
            return self._client.run_pipeline(
                found.experiment_id,
                experiment,
                str(package),
                {"store": plan.parameters["store"]},
                service_account=account,
            ).run_id

    def link(self, run: str) -> str:
        return f"{self._host}/#/runs/details/{run}"

    def status(self, run: str) -> Status:
        from rbass.cluster.to_kubeflow import CHECK_SUFFIX

        with _talking_to(self._host):
            found = self._client.get_run(run)
        # Despite its name, this field holds the task's key.
        tasks = {
            task.display_name: StepState(task.state, task.error.message if task.error else "")
            for task in (found.run_details and found.run_details.task_details) or []
        }
        graph = (found.pipeline_spec or {}).get("pipeline_spec", {}).get("root", {}).get("dag", {})
        steps = {}
        for name in filter(tasks.__contains__, graph.get("tasks", tasks)):
            check = tasks.get(name + CHECK_SUFFIX)
            if not name.endswith((CHECK_SUFFIX, "-driver")):
                steps[name] = check if check and check.failed else tasks[name]
        ended = found.state in ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")
        given = (found.runtime_config and found.runtime_config.parameters) or {}
        succeeded = found.state == "SUCCEEDED" if ended else None
        return Status(found.state, succeeded, steps, run, given.get("store"))


class Argo:
    def __init__(self, host: str, namespace: str) -> None:
        from hera.workflows import WorkflowsService

        self._host, self._namespace = host, namespace
        # Argo signs a new certificate at each start. A forwarded port is kubectl's own tunnel.
        verify = urlsplit(host).hostname not in _LOOPBACK
        token = os.environ.get("ARGO_TOKEN")
        self._service = WorkflowsService(f"{host}/", verify, token, namespace=namespace)

    @staticmethod
    def payload(plan: Plan) -> str:
        from rbass.cluster.to_argo import workflow

        request = {"workflow": workflow(plan)}
        if len(json.dumps(request, separators=(",", ":"))) > _MOST_WORKFLOW_BYTES:
            raise InputError(
                "--sweep: the workflow is more than Argo takes; give fewer values at once"
            )
        return json.dumps(request, indent=2)

    def submit(self, plan: Plan, experiment: str) -> str:
        from hera.workflows.models import WorkflowCreateRequest

        request = WorkflowCreateRequest.model_validate_json(self.payload(plan))
        with _talking_to(self._host):
            return self._service.create_workflow(request).metadata.name or ""

    def link(self, run: str) -> str:
        return f"{self._host}/workflows/{self._namespace}/{run}"

    def status(self, run: str) -> Status:
        with _talking_to(self._host):
            found = self._service.get_workflow(run)
        nodes = (found.status and found.status.nodes) or {}
        tasks = [t for each in found.spec.templates or () if each.dag for t in each.dag.tasks]
        steps = dict.fromkeys(chain(*map(_steps_of, tasks)), StepState("Waiting"))
        for node in nodes.values():
            if node.type in ("Retry", "Skipped"):
                # Its children are its attempts.
                pods = [nodes[n] for n in node.children or () if n in nodes]
                pods = [each for each in pods if each.name.startswith(f"{node.name}(")]
                last = pods[-1] if pods else node
                phase = "Pending" if last.phase == "Pending" else node.phase
                state = StepState(phase or "", last.message or node.message or "", len(pods))
                # A loop's third item is shown as `NAME(2:3)`.
                steps[re.sub(r"\(\d+:(\d+)\)$", r"-\1", node.display_name or "")] = state
        phase = (found.status and found.status.phase) or "Pending"
        given = (found.spec.arguments and found.spec.arguments.parameters) or []
        return Status(
            f"{phase} {(found.status and found.status.message) or ''}".strip(),
            phase == "Succeeded" if phase in ("Succeeded", "Failed", "Error") else None,
            steps,
            found.metadata.uid or "",
            next((each.value for each in given if each.name == "store"), None),
        )


def _steps_of(task: Any) -> list[str]:
    if not task.with_sequence:
        return [task.name]
    return [f"{task.name}-{n + 1}" for n in range(int(task.with_sequence.end.root))]


SERVERS: dict[str, type[Server]] = {"kubeflow": Kubeflow, "argo": Argo}


def connect(system: str, host: str | None, namespace: str) -> Server:
    address = urlsplit(host or "")
    if not host or address.scheme not in ("http", "https") or address.username:
        raise InputError("--host: give the server's http(s) URL, without credentials")
    return SERVERS[system](host.rstrip("/"), namespace)


@contextmanager
def _talking_to(host: str) -> Iterator[None]:
    from hera.exceptions import HeraException
    from kfp_server_api import ApiException
    from urllib3.exceptions import HTTPError, InsecureRequestWarning

    try:
        with (
            redirect_stdout(sys.stderr),
            warnings.catch_warnings(action="ignore", category=InsecureRequestWarning),
        ):
            yield
    except ApiException as error:
        # Its own text includes the response's headers, which may set a session's cookie.
        raise InputError(
            f"{host}: {error.status} {' '.join(str(error.body).split())[:300]}"
        ) from None
    except (HeraException, HTTPError, OSError) as error:
        raise InputError(f"{host}: {' '.join(str(error).split())[:300]}") from None
