"""Renders a plan as Kubeflow container components and a pipeline of them."""

import inspect
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kfp import compiler, dsl, kubernetes

from rbass.cluster.plan import (
    CONFIG_KEYS,
    CONFIG_MAP,
    RETRIES,
    SECRET,
    SECRET_KEYS,
    WHOLE,
    Plan,
    Step,
    command,
    inputs_of,
)

_DEFAULTS = {"shard": WHOLE, "processes": "1"}
# Without a limit of its own, KFP stops retrying an hour after a task's first start.
_RETRY_FOR = "720h"


def components(plan: Plan) -> dict[str, str]:
    return {name: _compile(component) for name, component in _components(plan).items()}


def pipeline(plan: Plan) -> str:
    made = _components(plan)

    def rbass(*values: Any) -> None:
        parameters = dict(zip(plan.parameters, values, strict=True))
        tasks: dict[str, Any] = {}
        for step in plan.steps:
            tasks[step.name] = made[step.stage.name](
                params=parameters[step.parameter],
                store=parameters["store"],
                run=dsl.PIPELINE_JOB_ID_PLACEHOLDER,
                shard=step.shard,
                processes=str(step.processes),
                **{name: tasks[source].outputs["uri"] for name, source in step.inputs.items()},
            ).after(*(tasks[name] for name in step.after))
            _configure(tasks[step.name], step, plan.cluster.gpu_type)

    rbass.__doc__ = plan.purpose
    _declare(rbass, dict.fromkeys(plan.parameters, str), plan.parameters)
    return _compile(dsl.pipeline(rbass))


def _components(plan: Plan) -> dict[str, Any]:
    return {step.stage.name: _component(step) for step in plan.steps}


def _component(step: Step) -> Any:
    types = {"uri": dsl.OutputPath(str)} | dict.fromkeys(inputs_of(step.stage), str)

    def container(*values: Any) -> dsl.ContainerSpec:
        arguments = command(step.stage, dict(zip(types, values, strict=True)))
        return dsl.ContainerSpec(step.image, ["rbass"], arguments)

    container.__name__ = step.stage.name
    _declare(container, types, _DEFAULTS)
    return dsl.container_component(container)


def _configure(task: Any, step: Step, gpu_type: str) -> None:
    needs = step.resources
    task.set_display_name(step.name)
    # Stages keep a cache of their own in the store. KFP's would not notice the store's changes.
    task.set_caching_options(False)
    task.set_retry(RETRIES, "30s", 2, _RETRY_FOR)
    task.set_cpu_request(str(needs.cpus)).set_cpu_limit(str(needs.cpus))
    task.set_memory_request(needs.memory).set_memory_limit(needs.memory)
    for name, value in step.environment.items():
        task.set_env_variable(name, value)
    if needs.gpus:
        task.set_accelerator_type(gpu_type).set_accelerator_limit(needs.gpus)
    kubernetes.empty_dir_mount(task, "shared-memory", "/dev/shm", "Memory", needs.shared_memory)
    kubernetes.empty_dir_mount(task, "scratch", "/scratch")
    kubernetes.use_config_map_as_env(task, CONFIG_MAP, {key: key for key in CONFIG_KEYS}, True)
    kubernetes.use_secret_as_env(task, SECRET, {key: key for key in SECRET_KEYS}, True)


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
