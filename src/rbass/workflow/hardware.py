"""What a stage runs on, and how much of it the stage used."""

import os
import sys
from pathlib import Path

from pydantic import BaseModel

from rbass.params import InferencePrecision
from rbass.runtime.engines import cores
from rbass.runtime.timing import Work
from rbass.workflow.stage import Stage


class Usage(BaseModel):
    """Of one finished run of a stage. Sizes are in bytes."""

    device: str
    seconds: float
    parts: dict[Work, float]
    memory: int
    gpu_memory: int
    model_size: int
    data_size: int
    """With `model_size`, of its output."""
    validated: int = 0
    """The items in each of training's validations."""


def keep_to_cpu_limit(processes: int) -> None:
    """Libraries would start a thread for each of the node's cores, whatever a pod's limit."""
    if "OMP_NUM_THREADS" not in os.environ:
        from joblib import cpu_count
        from threadpoolctl import threadpool_limits

        if (threads := max(1, cpu_count() // processes)) < cores():
            os.environ["OMP_NUM_THREADS"] = str(threads)
            threadpool_limits(threads)


def describe_device(stage: Stage, precision: InferencePrecision, gpus: int) -> dict[str, str]:
    """Fails if the pod was given `gpus` that cannot be used."""
    device, name = "cpu", str(precision)
    if stage.resources.gpus:
        from rbass.nn.device import Runtime, require_gpus

        require_gpus(gpus)
        runtime = Runtime.choose(precision)
        device, name = runtime.name, runtime.precision
    return {"device": device, "precision": name, "threads": str(cores())}


def peak_memory() -> int:
    """Of this process, and of the largest that it started."""
    if sys.platform == "win32":
        return 0
    import resource

    peaks = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_maxrss for each in peaks) * (1 if sys.platform == "darwin" else 1024)


def peak_gpu_memory(device: str) -> int:
    if device == "cpu":
        return 0
    import torch

    return torch.cuda.max_memory_reserved()


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
