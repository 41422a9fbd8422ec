"""The pods of a run: the graph's stages, with shards and sweep points written out.

Kubeflow's pipeline and Argo's workflow are both renderings of this plan.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rbass.errors import InputError
from rbass.params import ClusterParams
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.runner import fingerprint
from rbass.workflow.stage import Resources, Stage

CONFIG_MAP = "rbass"
CONFIG_KEYS = ("MLFLOW_TRACKING_URI", "AWS_ENDPOINT_URL_S3", "AWS_DEFAULT_REGION")
SECRET = "rbass-s3"
SECRET_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
RETRIES = 5
WHOLE = "1/1"


@dataclass(frozen=True)
class Step:
    name: str
    stage: Stage
    image: str
    resources: Resources
    parameter: str
    """The run's parameter that holds this step's settings."""
    inputs: dict[str, str]
    """Argument name to the step whose output it receives."""
    shard: str = WHOLE
    after: tuple[str, ...] = ()

    @property
    def processes(self) -> int:
        return max(1, self.resources.gpus) if self.stage.trains else 1

    @property
    def environment(self) -> dict[str, str]:
        # PyTorch would start a thread for each of the node's cores, whatever the pod's limit.
        return {"OMP_NUM_THREADS": str(max(1, self.resources.cpus // self.processes))}


@dataclass
class Plan:
    cluster: ClusterParams
    purpose: str
    parameters: dict[str, str]
    steps: list[Step] = field(default_factory=list)


def command(stage: Stage, values: Mapping[str, Any]) -> list[Any]:
    """A pod's arguments after `rbass`, given what stands for each of `inputs_of` and `uri`."""
    arguments = ["stage", stage.name]
    for option in ("params", "store", "run", "shard", "processes"):
        arguments += [f"--{option}", values[option]]
    for name in stage.inputs:
        arguments += ["--input", f"{name}={values[name]}"]
    return [*arguments, "--uri-file", values["uri"]]


def inputs_of(stage: Stage) -> list[str]:
    return ["params", "store", "run", *stage.inputs, "shard", "processes"]


def make_plan(points: Sequence[Pipeline], images: Mapping[str, str] | None = None) -> Plan:
    """Stages that a sweep's points have in common run once."""
    cluster = points[0].cluster
    plan = Plan(cluster, points[0].purpose, {"store": cluster.store})
    known: dict[str, str] = {}
    first_to_train: dict[str, str] = {}
    for number, params in enumerate(points, 1):
        suffix = f"-{number}" if len(points) > 1 else ""
        parameter = f"params{suffix}".replace("-", "_")
        plan.parameters[parameter] = _as_argument(params)
        graph = params.graph
        if unknown := set(cluster.resources) - {"all", *graph}:
            raise InputError(f"cluster.resources: no stage {min(unknown)!r} in this pipeline")
        made: dict[str, str] = {}
        training: dict[str, str] = {}
        for stage in graph.values():
            inputs = {argument: made[source] for argument, source in stage.inputs.items()}
            settings = stage.name, stage.settings(params)
            key = fingerprint(settings, stage.decoding_settings(params), inputs)
            training[stage.name] = fingerprint(
                settings, [*map(training.get, stage.inputs.values())]
            )
            if key not in known:
                known[key] = stage.name.replace("_", "-") + suffix
                image = _image(stage, cluster, images)
                step = Step(known[key], stage, image, _resources(stage, cluster), parameter, inputs)
                first = first_to_train.setdefault(training[stage.name], step.name)
                if stage.trains and first != step.name:
                    # It differs only in how its bundle decodes, so it will reuse that one's model.
                    step = replace(step, after=(first,), resources=replace(step.resources, gpus=0))
                plan.steps += _fan_out(step, cluster.shards)
            made[stage.name] = known[key]
    return plan


def _fan_out(step: Step, total: int) -> list[Step]:
    if total == 1 or not step.stage.fans_out:
        return [step]
    shards = [
        replace(step, name=f"{step.name}-shard-{number}", shard=f"{number}/{total}")
        for number in range(1, total + 1)
    ]
    names = tuple(shard.name for shard in shards)
    resources = replace(step.resources, gpus=0)
    return [*shards, replace(step, shard=f"merge/{total}", after=names, resources=resources)]


def _resources(stage: Stage, cluster: ClusterParams) -> Resources:
    resources = stage.resources
    if resources.gpus and cluster.gpus is not None:
        resources = replace(resources, gpus=cluster.gpus if stage.trains else min(cluster.gpus, 1))
    for name in ("all", stage.name):
        if overrides := cluster.resources.get(name):
            resources = replace(resources, **overrides.model_dump(exclude_none=True))
    return resources


def _image(stage: Stage, cluster: ClusterParams, images: Mapping[str, str] | None) -> str:
    return f"{cluster.registry}/{stage.extra}:latest" if images is None else images[stage.extra]


def _as_argument(params: Pipeline) -> str:
    """JSON, escaped so that neither `{{…}}` nor Kubernetes's `$(…)` is expanded in users' text."""
    text = params.model_dump_json(exclude={"cluster"})
    return text.replace("{{", r"\u007b\u007b").replace("$", r"\u0024")
