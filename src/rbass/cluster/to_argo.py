"""Renders a plan as an Argo workflow."""

import json
import re
from typing import Any

from rbass.cluster.placement import MODELS_MOUNT
from rbass.cluster.plan import CONFIG_MAP, RETRY_PAUSE, SECRET, Plan, Step, command
from rbass.workflow.attempts import FINAL_STATUSES
from rbass.workflow.job import SECONDS_TO_STOP

_URI_FILE = "/scratch/uri"
_SERVICE_ACCOUNT = "rbass"
_USER = 1000


def workflow_template(plan: Plan) -> dict[str, Any]:
    return _resource("WorkflowTemplate", {"name": "rbass"}, plan)


def workflow(plan: Plan) -> dict[str, Any]:
    return _resource(
        "Workflow", {"generateName": "rbass-", "namespace": plan.cluster.namespace}, plan
    )


def _resource(kind: str, metadata: dict[str, str], plan: Plan) -> dict[str, Any]:
    # A stage's shards are one task in a loop, which keeps a sweep under Argo's limit on size.
    steps = {_name(step.name): step for step in plan.steps}.values()
    templates = [_template(step, plan.cluster.gpu_type) for step in steps]
    dag = {"name": "pipeline", "dag": {"tasks": [_task(step) for step in steps]}}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": kind,
        "metadata": metadata,
        "spec": {
            "entrypoint": "pipeline",
            "serviceAccountName": _SERVICE_ACCOUNT,
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": _USER,
                "fsGroup": _USER,
                "fsGroupChangePolicy": "OnRootMismatch",
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "arguments": {"parameters": _pairs(plan.parameters)},
            "templates": [dag, *templates],
        },
    }


def _name(step: str) -> str:
    return re.sub(r"(?<=-shard)-\d+$", "", step)


def _task(step: Step) -> dict[str, Any]:
    task: dict[str, Any] = {"name": _name(step.name), "template": _name(step.name)}
    if needed := sorted({*step.inputs.values(), *map(_name, step.after)}):
        task["dependencies"] = needed
    arguments = {
        name: _tag(f"tasks.{source}.outputs.parameters.uri") for name, source in step.inputs.items()
    }
    if step.is_shard:
        total, number = step.shard.partition("/")[2], _tag("item")
        task["withSequence"] = {"start": "1", "end": total}
        arguments |= {"step": f"{task['name']}-{number}", "shard": f"{number}/{total}"}
    if arguments:
        task["arguments"] = {"parameters": _pairs(arguments)}
    return task


def _differing(step: Step) -> list[str]:
    """The options in which the steps of one template differ."""
    return ["step", "shard"] if step.is_shard else []


def _template(step: Step, gpu_type: str) -> dict[str, Any]:
    pod, deadline = step.pod, step.deadline_seconds
    patch: dict[str, Any] = {"terminationGracePeriodSeconds": SECONDS_TO_STOP}
    if pod.pull_secrets:
        patch["imagePullSecrets"] = [{"name": name} for name in pod.pull_secrets]
    optional = {
        "nodeSelector": pod.node_selector,
        "tolerations": [each.as_kubernetes() for each in pod.tolerations],
        "priorityClassName": pod.priority_class,
        "serviceAccountName": pod.service_account,
        "activeDeadlineSeconds": deadline and str(deadline),
    }
    return {
        "name": _name(step.name),
        "inputs": {"parameters": [{"name": name} for name in (*_differing(step), *step.inputs)]},
        "outputs": {"parameters": [{"name": "uri", "valueFrom": {"path": _URI_FILE}}]},
        "retryStrategy": {
            "limit": str(step.retries),
            # Only `Always` retries an evicted pod as well as a failed one.
            "retryPolicy": "Always",
            "expression": " && ".join(f'lastRetry.exitCode != "{n}"' for n in FINAL_STATUSES),
            "backoff": {"duration": RETRY_PAUSE}
            | ({"maxDuration": f"{deadline}s"} if deadline else {}),
        },
        **{key: value for key, value in optional.items() if value},
        "podSpecPatch": json.dumps(patch),
        "volumes": [{"name": name, **source} for name, (_, source) in _volumes(step).items()],
        "container": _container(step, gpu_type),
    }


def _volumes(step: Step) -> dict[str, tuple[str, dict[str, Any]]]:
    """By name, where each is mounted and what it is."""
    needs, pod = step.resources, step.pod
    scratch: dict[str, Any] = {"emptyDir": {}}
    if pod.scratch_class:
        claim = {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": pod.scratch_class,
            "resources": {"requests": {"storage": needs.disk}},
        }
        scratch = {"ephemeral": {"volumeClaimTemplate": {"spec": claim}}}
    memory = {"emptyDir": {"medium": "Memory", "sizeLimit": needs.shared_memory}}
    volumes = {"shared-memory": ("/dev/shm", memory), "scratch": ("/scratch", scratch)}
    if pod.model_volume:
        volumes["models"] = MODELS_MOUNT, {"persistentVolumeClaim": {"claimName": pod.model_volume}}
    return volumes


def _container(step: Step, gpu_type: str) -> dict[str, Any]:
    needs = step.resources
    values = step.values | {
        "params": _tag(f"workflow.parameters.{step.parameter}"),
        "store": _tag("workflow.parameters.store"),
        "run": _tag("workflow.uid"),
        "uri": _URI_FILE,
    }
    values |= {
        name: _tag(f"inputs.parameters.{name}") for name in (*_differing(step), *step.inputs)
    }
    limits = {"cpu": str(needs.cpus), "memory": needs.memory}
    limits |= {gpu_type: str(needs.gpus)} if needs.gpus else {}
    disk = {} if step.pod.scratch_class else {"ephemeral-storage": needs.disk}
    secrets = [
        {"name": variable, "valueFrom": {"secretKeyRef": {"name": name, "key": key}}}
        for variable, (name, key) in step.secrets.items()
    ]
    return {
        "image": step.image,
        "command": ["rbass"],
        "args": command(step.stage, values),
        "env": [*_pairs(step.environment), *secrets],
        "envFrom": [
            {"configMapRef": {"name": CONFIG_MAP}},
            {"secretRef": {"name": SECRET, "optional": True}},
        ],
        "resources": {"requests": limits | disk, "limits": limits},
        "volumeMounts": [
            {"name": name, "mountPath": path} for name, (path, _) in _volumes(step).items()
        ],
        # For a step that fails before it reaches the store.
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }


def _tag(name: str) -> str:
    return "{{" + name + "}}"


def _pairs(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values.items()]
