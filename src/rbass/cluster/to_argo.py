"""Renders a plan as an Argo workflow."""

from typing import Any

from rbass.cluster.plan import CONFIG_MAP, RETRIES, SECRET, Plan, Step, command

_URI_FILE = "/scratch/uri"
_SERVICE_ACCOUNT = "rbass"


def workflow_template(plan: Plan) -> dict[str, Any]:
    return _resource("WorkflowTemplate", {"name": "rbass"}, plan)


def workflow(plan: Plan) -> dict[str, Any]:
    return _resource(
        "Workflow", {"generateName": "rbass-", "namespace": plan.cluster.namespace}, plan
    )


def _resource(kind: str, metadata: dict[str, str], plan: Plan) -> dict[str, Any]:
    templates = [_template(step, plan.cluster.gpu_type) for step in plan.steps]
    dag = {"name": "pipeline", "dag": {"tasks": [_task(step) for step in plan.steps]}}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": kind,
        "metadata": metadata,
        "spec": {
            "entrypoint": "pipeline",
            "serviceAccountName": _SERVICE_ACCOUNT,
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": 1000,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "arguments": {"parameters": _pairs(plan.parameters)},
            "templates": [dag, *templates],
        },
    }


def _task(step: Step) -> dict[str, Any]:
    task: dict[str, Any] = {"name": step.name, "template": step.name}
    if needed := sorted({*step.inputs.values(), *step.after}):
        task["dependencies"] = needed
    if step.inputs:
        uris = {
            name: _tag(f"tasks.{source}.outputs.parameters.uri")
            for name, source in step.inputs.items()
        }
        task["arguments"] = {"parameters": _pairs(uris)}
    return task


def _template(step: Step, gpu_type: str) -> dict[str, Any]:
    needs = step.resources
    values = {name: _tag(f"inputs.parameters.{name}") for name in step.inputs} | {
        "params": _tag(f"workflow.parameters.{step.parameter}"),
        "store": _tag("workflow.parameters.store"),
        "run": _tag("workflow.uid"),
        "shard": step.shard,
        "processes": str(step.processes),
        "uri": _URI_FILE,
    }
    amounts = {"cpu": str(needs.cpus), "memory": needs.memory}
    amounts |= {gpu_type: str(needs.gpus)} if needs.gpus else {}
    return {
        "name": step.name,
        "inputs": {"parameters": [{"name": name} for name in step.inputs]},
        "outputs": {"parameters": [{"name": "uri", "valueFrom": {"path": _URI_FILE}}]},
        # Only `Always` retries an evicted pod as well as a failed one.
        "retryStrategy": {
            "limit": str(RETRIES),
            "retryPolicy": "Always",
            "backoff": {"duration": "30s", "factor": "2"},
        },
        "volumes": [
            {
                "name": "shared-memory",
                "emptyDir": {"medium": "Memory", "sizeLimit": needs.shared_memory},
            },
            {"name": "scratch", "emptyDir": {}},
        ],
        "container": {
            "image": step.image,
            "command": ["rbass"],
            "args": command(step.stage, values),
            "env": _pairs(step.environment),
            "envFrom": [
                {"configMapRef": {"name": CONFIG_MAP}},
                {"secretRef": {"name": SECRET, "optional": True}},
            ],
            "resources": {"requests": amounts, "limits": dict(amounts)},
            "volumeMounts": [
                {"name": "shared-memory", "mountPath": "/dev/shm"},
                {"name": "scratch", "mountPath": "/scratch"},
            ],
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "capabilities": {"drop": ["ALL"]},
            },
        },
    }


def _tag(name: str) -> str:
    return "{{" + name + "}}"


def _pairs(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values.items()]
