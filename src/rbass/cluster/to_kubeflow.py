"""Renders a plan as Kubeflow container components and a pipeline of them.

Kubeflow retries every failure or none. So a step whose failure is final ends as if it had
succeeded, with the cause in place of its output, and a small check then fails the run.
"""

import inspect
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kfp import compiler, dsl, kubernetes

from rbass.cluster.placement import MODELS_MOUNT
from rbass.cluster.plan import (
    CONFIG_KEYS,
    CONFIG_MAP,
    RETRY_PAUSE,
    SECRET,
    SECRET_KEYS,
    WHOLE,
    Plan,
    Step,
    command,
    inputs_of,
)

CHECK_SUFFIX = "-check"
_DEFAULTS = {"step": "", "shard": WHOLE, "processes": "1", "gpus": "0", "models": "{}"}
# Without a limit of its own, KFP stops retrying an hour after a task's first start.
_RETRY_FOR_SECONDS = 30 * 24 * 3600
# For a pod that could not start. Few, as KFP's local runner retries a failed check as well.
_CHECK_RETRIES = 3
_CHECK = 'case "$0" in s3://*) ;; *) printf "%s\\n" "$0" >&2; exit 1;; esac'


def components(plan: Plan) -> dict[str, str]:
    """For pipelines of the user's own."""
    steps = {step.stage.name: step for step in plan.steps}
    return {name: _compile(_component(name, step)) for name, step in steps.items()}


def pipeline(plan: Plan) -> str:
    def rbass(*values: Any) -> None:
        parameters = dict(zip(plan.parameters, values, strict=True))
        tasks: dict[str, Any] = {}
        checks: dict[str, Any] = {}
        for step in plan.steps:
            # A task's key is its component's name, and the server reports states by key.
            tasks[step.name] = task = _component(step.name, step, ["--defer-failure"])(
                params=parameters[step.parameter],
                store=parameters["store"],
                run=dsl.PIPELINE_JOB_ID_PLACEHOLDER,
                **step.values,
                **{name: tasks[source].outputs["uri"] for name, source in step.inputs.items()},
            )
            task.after(*(checks.get(n, tasks[n]) for n in (*step.inputs.values(), *step.after)))
            _configure(task, step, plan.cluster.gpu_type)
            # A shard's failure shows in its merge.
            if not step.is_shard:
                checks[step.name] = _check(task, step)

    rbass.__doc__ = plan.purpose
    _declare(rbass, dict.fromkeys(plan.parameters, str), plan.parameters)
    return _compile(dsl.pipeline(rbass))


def _component(name: str, step: Step, options: Sequence[str] = ()) -> Any:
    types = {"uri": dsl.OutputPath(str)} | dict.fromkeys(inputs_of(step.stage), str)

    def container(*values: Any) -> dsl.ContainerSpec:
        arguments = command(step.stage, dict(zip(types, values, strict=True)))
        return dsl.ContainerSpec(step.image, ["rbass"], [*arguments, *options])

    container.__name__ = name
    _declare(container, types, _DEFAULTS)
    return dsl.container_component(container)


def _check(task: Any, step: Step) -> Any:
    def container(outcome: str) -> dsl.ContainerSpec:
        return dsl.ContainerSpec(step.image, ["sh", "-c", _CHECK], [outcome])

    container.__name__ = step.name + CHECK_SUFFIX
    _declare(container, {"outcome": str}, {})
    check = dsl.container_component(container)(outcome=task.outputs["uri"])
    check.set_retry(_CHECK_RETRIES, RETRY_PAUSE, 1, f"{_RETRY_FOR_SECONDS}s", "OnError")
    # Where its step ran, the image is at hand.
    _place(check, step)
    return check


def _configure(task: Any, step: Step, gpu_type: str) -> None:
    needs, deadline = step.resources, step.deadline_seconds
    _place(task, step)
    task.set_retry(step.retries, RETRY_PAUSE, 1, f"{deadline or _RETRY_FOR_SECONDS}s", "Always")
    if deadline:
        kubernetes.set_timeout(task, deadline)
    task.set_cpu_request(str(needs.cpus)).set_cpu_limit(str(needs.cpus))
    task.set_memory_request(needs.memory).set_memory_limit(needs.memory)
    if needs.gpus:
        task.set_accelerator_type(gpu_type).set_accelerator_limit(needs.gpus)
    _mount(task, step)
    for name, value in step.environment.items():
        task.set_env_variable(name, value)
    kubernetes.use_config_map_as_env(task, CONFIG_MAP, {key: key for key in CONFIG_KEYS}, True)
    kubernetes.use_secret_as_env(task, SECRET, {key: key for key in SECRET_KEYS}, True)
    for variable, (secret, key) in step.secrets.items():
        kubernetes.use_secret_as_env(task, secret, {key: variable})


def _place(task: Any, step: Step) -> None:
    # Stages keep a cache of their own in the store. KFP's would not notice the store's changes.
    task.set_caching_options(False)
    for label, value in step.pod.node_selector.items():
        kubernetes.add_node_selector(task, label, value)
    for toleration in step.pod.tolerations:
        kubernetes.add_toleration(task, **toleration.as_kubernetes())
    if step.pod.pull_secrets:
        kubernetes.set_image_pull_secrets(task, step.pod.pull_secrets)


def _mount(task: Any, step: Step) -> None:
    needs, pod = step.resources, step.pod
    kubernetes.empty_dir_mount(task, "shared-memory", "/dev/shm", "Memory", needs.shared_memory)
    if pod.scratch_class:
        kubernetes.add_ephemeral_volume(
            task, "scratch", "/scratch", ["ReadWriteOnce"], needs.disk, pod.scratch_class
        )
    else:
        kubernetes.empty_dir_mount(task, "scratch", "/scratch")
        # KFP lets only an init container ask for disk, and its request counts as the pod's.
        disk = {"ephemeral-storage": needs.disk}
        kubernetes.add_init_container(task, "disk", step.image, ["true"], resource_requests=disk)
    if pod.model_volume:
        kubernetes.mount_pvc(task, pod.model_volume, MODELS_MOUNT)


def _declare(function: Callable[..., Any], types: dict[str, Any], defaults: dict[str, str]) -> None:
    """Gives a function the signature from which KFP reads its inputs and outputs."""
    parameter = inspect.Parameter
    signature = inspect.Signature(
        [
            parameter(
                name,
                parameter.POSITIONAL_OR_KEYWORD,
                default=defaults.get(name, parameter.empty),
                annotation=kind,
            )
            for name, kind in types.items()
        ]
    )
    vars(function)["__signature__"] = signature


def _compile(component: Any) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "compiled.yaml")
        compiler.Compiler().compile(component, str(path))
        return path.read_text(encoding="utf-8")
