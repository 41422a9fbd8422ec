"""The pods of a run: the graph's stages, with shards and sweep points written out.

Kubeflow's pipeline and Argo's workflow are both renderings of this plan.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rbass.cluster.placement import ALL, WITH_GPUS, gpus_of, pod_of, resources_of
from rbass.errors import InputError
from rbass.params import ClusterParams, PodParams
from rbass.workflow.attempts import MOST_WITHOUT_PROGRESS
from rbass.workflow.extents import Extent
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.runner import fingerprint
from rbass.workflow.stage import Resources, Stage

CONFIG_MAP = "rbass"
CONFIG_KEYS = ("MLFLOW_TRACKING_URI", "AWS_ENDPOINT_URL_S3", "AWS_DEFAULT_REGION")
SECRET = "rbass-s3"
SECRET_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
WHOLE = "1/1"
# It does not grow, as a run of days is pre-empted many times.
RETRY_PAUSE = "30s"
# Far more than any run needs: a step that makes no progress gives up by itself.
_TRAINING_RETRIES = 1000
_OPTIONS = ("params", "store", "run", "step", "shard", "processes", "gpus", "models")


@dataclass(frozen=True)
class Step:
    name: str
    stage: Stage
    image: str
    resources: Resources
    pod: PodParams
    parameter: str
    """The run's parameter that holds this step's settings."""
    inputs: dict[str, str]
    """Argument name to the step whose output it receives."""
    models: dict[str, str]
    """By name, the pinned source of each that the stage may load."""
    shard: str = WHOLE
    after: tuple[str, ...] = ()

    @property
    def is_shard(self) -> bool:
        return self.shard != WHOLE and not self.shard.startswith("merge")

    @property
    def processes(self) -> int:
        return max(1, self.resources.gpus)

    @property
    def retries(self) -> int:
        return _TRAINING_RETRIES if self.stage.trains else MOST_WITHOUT_PROGRESS

    @property
    def deadline_seconds(self) -> int | None:
        return round(3600 * self.pod.deadline_hours) if self.pod.deadline_hours else None

    @property
    def environment(self) -> dict[str, str]:
        # Set here, it also reaches the libraries that load before rbass can look at the limit.
        threads = {"OMP_NUM_THREADS": str(max(1, self.resources.cpus // self.processes))}
        # Kubernetes would expand `$(NAME)`.
        return threads | {name: str(v).replace("$", "$$") for name, v in self.pod.env.items()}

    @property
    def secrets(self) -> dict[str, list[str]]:
        """By variable, the secret's name and the key in it."""
        return {name: place.split("/") for name, place in self.pod.secrets.items()}

    @property
    def values(self) -> dict[str, str]:
        """Those of its command's options that are known before the run."""
        return {
            "step": self.name,
            "shard": self.shard,
            "processes": str(self.processes),
            "gpus": str(self.resources.gpus),
            "models": _escaped(json.dumps(self.models)),
        }


@dataclass
class Plan:
    cluster: ClusterParams
    purpose: str
    parameters: dict[str, str]
    steps: list[Step] = field(default_factory=list)


def command(stage: Stage, values: Mapping[str, Any]) -> list[Any]:
    """A pod's arguments after `rbass`, given what stands for each of `inputs_of` and `uri`."""
    arguments = ["stage", stage.name]
    for option in _OPTIONS:
        arguments += [f"--{option}", values[option]]
    for name in stage.inputs:
        arguments += ["--input", f"{name}={values[name]}"]
    return [*arguments, "--uri-file", values["uri"]]


def inputs_of(stage: Stage) -> list[str]:
    """Those with a default come last."""
    return [*_OPTIONS[:3], *stage.inputs, *_OPTIONS[3:]]


def make_plan(
    points: Sequence[Pipeline],
    images: Mapping[str, str] | None = None,
    models: Mapping[str, str] | None = None,
    extents: Sequence[Extent] = (),
) -> Plan:
    """Stages that a sweep's points have in common run once. `extents` are the corpus's."""
    cluster = points[0].cluster
    plan = Plan(cluster, points[0].purpose, {"store": cluster.store})
    known: dict[str, str] = {}
    first_to_train: dict[str, str] = {}
    for number, params in enumerate(points, 1):
        suffix = f"-{number}" if len(points) > 1 else ""
        parameter = f"params{suffix}".replace("-", "_")
        plan.parameters[parameter] = _escaped(params.model_dump_json(exclude={"cluster"}))
        graph = params.graph
        if unknown := set(cluster.resources) - {ALL, WITH_GPUS, *graph}:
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
                known[key] = name = stage.name.replace("_", "-") + suffix
                scratch = params.scratch_bytes(stage, extents) if extents else 0
                uses_gpus = bool(stage.resources.gpus) and params.precision_of(stage) != "int8"
                gpus = gpus_of(stage, cluster, uses_gpus)
                first = first_to_train.setdefault(training[stage.name], name)
                # It differs only in how its bundle decodes, so it will reuse that one's model.
                after = (first,) if stage.trains and first != name else ()
                step = Step(
                    name,
                    stage,
                    images[stage.extra] if images else f"{cluster.registry}/{stage.extra}:latest",
                    *_placed(stage, cluster, 0 if after else gpus, scratch),
                    parameter,
                    inputs,
                    {each: models[each] for each in stage.models} if models else {},
                    after=after,
                )
                plan.steps += _fan_out(step, cluster)
            made[stage.name] = known[key]
    return plan


def _placed(
    stage: Stage, cluster: ClusterParams, gpus: int, scratch: float
) -> tuple[Resources, PodParams]:
    pod = pod_of(stage, cluster, gpus)
    return resources_of(stage, pod, scratch), pod


def _fan_out(step: Step, cluster: ClusterParams) -> list[Step]:
    if (total := cluster.shards) == 1 or not step.stage.fans_out:
        return [step]
    shards = [
        replace(step, name=f"{step.name}-shard-{number}", shard=f"{number}/{total}")
        for number in range(1, total + 1)
    ]
    names = tuple(shard.name for shard in shards)
    resources, pod = _placed(step.stage, cluster, 0, 0)
    resources = replace(resources, disk=step.resources.disk)
    return [
        *shards,
        replace(step, shard=f"merge/{total}", after=names, resources=resources, pod=pod),
    ]


def _escaped(text: str) -> str:
    """JSON in which neither `{{…}}` nor Kubernetes's `$(…)` is expanded in users' text."""
    return text.replace("{{", r"\u007b\u007b").replace("$", r"\u0024")
