"""What a step's pod asks for, and where it may run."""

from dataclasses import fields, replace
from math import ceil
from typing import Any

from rbass.errors import InputError
from rbass.params import ClusterParams, PodParams
from rbass.workflow.models import CACHE_VARIABLE
from rbass.workflow.stage import Resources, Stage

ALL, WITH_GPUS = "all", "gpu"
"""The keys of `cluster.resources` that name no one stage."""
MODELS_MOUNT = "/models"
_DISK_MARGIN = 1.25


def gpus_of(stage: Stage, cluster: ClusterParams, uses_gpus: bool) -> int:
    own = cluster.resources.get(stage.name, PodParams()).gpus
    if own is None:
        general = [cluster.resources.get(key, PodParams()).gpus for key in (WITH_GPUS, ALL)]
        wanted = next(each for each in (*general, cluster.gpus, 1) if each is not None)
        return uses_gpus * (wanted if stage.scales else min(wanted, 1))
    if own > uses_gpus and not (uses_gpus and stage.trains):
        most = "one GPU at most" if uses_gpus else "no GPU with these parameters"
        raise InputError(f"cluster.resources.{stage.name}.gpus: the stage can use {most}")
    return own


def pod_of(stage: Stage, cluster: ClusterParams, gpus: int) -> PodParams:
    """A stage's own settings go over those for steps with GPUs, and they over those for all."""
    merged: dict[str, Any] = {"tolerations": [], "env": {}}
    if gpus:
        # GPU pools are usually tainted with the name of their resource.
        merged["tolerations"] = [{"key": cluster.gpu_type, "effect": "NoSchedule"}]
    for key in (ALL, *[WITH_GPUS] * bool(gpus), stage.name):
        given = cluster.resources.get(key, PodParams()).model_dump(exclude_defaults=True)
        for name, value in given.items():
            before = merged.get(name)
            if isinstance(before, list | dict):
                value = before + value if isinstance(before, list) else before | value
            merged[name] = value
    if merged.get("model_volume"):
        caches = {"HF_HOME": f"{MODELS_MOUNT}/hub", CACHE_VARIABLE: f"{MODELS_MOUNT}/rbass"}
        merged["env"] = caches | merged["env"]
    return PodParams.model_validate(merged | {"gpus": gpus})


def resources_of(stage: Stage, pod: PodParams, scratch_bytes: float) -> Resources:
    """Each training process sets aside its own `scratch_bytes`."""
    needed = _DISK_MARGIN * scratch_bytes * max(1, pod.gpus or 0) / 2**30
    disk = f"{int(stage.resources.disk.removesuffix('Gi')) + ceil(needed)}Gi"
    given = pod.model_dump(include={each.name for each in fields(Resources)}, exclude_none=True)
    return replace(replace(stage.resources, disk=disk), **given)
