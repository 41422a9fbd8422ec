"""The one way into a stage, on a laptop or in a pod: settings, checkpoints, output and tracking."""

import hashlib
import os
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json, to_jsonable_python

from rbass.bass.description import set_decoding
from rbass.errors import InputError
from rbass.runtime.allocator import reuse_freed_memory
from rbass.runtime.progress import say
from rbass.runtime.timing import seconds_spent
from rbass.storage import remote
from rbass.workflow import hardware
from rbass.workflow.job import UNSHARDED, Finished, Job, Shard
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.stage import Stage
from rbass.workflow.synced_folders import SyncedFolders
from rbass.workflow.tracking.run_record import FILE, RunRecord

DIGEST = "sha256"
"""In each output: the hash of its other files, before a bundle is told how to decode."""
_DATA_DIGEST = "data.sha256"


class Launch(NamedTuple):
    """How a stage was started."""

    started: float
    """By `time.monotonic`."""
    gpus: int = 0
    """It fails unless so many work."""
    processes: int = 1
    """They share the parts of a stage that fans out."""


class Workspace(ABC):
    """Where a stage's inputs come from, and its output goes."""

    temporary: Path
    checkpoints: SyncedFolders
    undelivered: SyncedFolders
    pipeline: dict[str, str]
    """The tags of MLflow's parent run."""
    cache: Path | None = None

    @abstractmethod
    def publish(self, out: Path) -> Path:
        """Makes the output appear, whole. Returns where it can now be read."""

    def offload(self, path: Path) -> None:  # noqa: B027
        """May replace a large file of the output by a link."""

    def progressed(self) -> None:  # noqa: B027
        """Is told of each new checkpoint."""

    @abstractmethod
    def save_usage(self, usage: hardware.Usage) -> None: ...

    @abstractmethod
    def reuse(self, out: Path) -> bool:
        """Puts an earlier output into `out`, if one differs only in the stage's `decoding`."""

    def start_output(self, out: Path) -> None:  # noqa: B027
        """Puts the shards' work into `out`, for a merge."""


def is_helper() -> bool:
    """Whether this is one of torchrun's processes other than the first."""
    return int(os.environ.get("RANK", 0)) > 0


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()[:32]


def execute(
    stage: Stage,
    params: Pipeline,
    inputs: dict[str, Path],
    arguments: dict[str, Any],
    workspace: Workspace,
    identity: str,
    launch: Launch,
    shard: Shard | None = UNSHARDED,
) -> None:
    """Runs the stage, or one shard of it; with `shard` None, merges its shards.

    `identity` changes with all that the output depends on: a checkpoint under it is safe to resume.
    """
    reuse_freed_memory()
    if stage.preflight:
        arguments = arguments | {"project": params}
    name = stage.name + (
        "" if shard in (None, UNSHARDED) else f" {shard.number + 1} of {shard.total}"
    )
    saved, processes = f"{stage.name}/{identity}", launch.processes
    device = hardware.describe_device(stage, params.precision_of(stage), launch.gpus)
    seconds_spent.clear()
    with tempfile.TemporaryDirectory(dir=workspace.temporary) as folder:
        out = Path(folder, "out")
        out.mkdir()
        job = Job(out, Path(folder), workspace.checkpoints.open(saved), cache=workspace.cache)
        reused = bool(stage.decoding) and shard == UNSHARDED and workspace.reuse(out)
        if is_helper():
            with suppress(Finished):
                if not reused:
                    _call(stage, job, inputs | arguments, shard)
            return

        from rbass.workflow.tracking.delivery import Delivery, deliver_waiting

        say(f"{name}: " + ", ".join(map(" ".join, device.items())))
        if stage.is_report:
            deliver_waiting(workspace.undelivered)
        record = _open_record(stage, name, params, workspace.pipeline, job.checkpoints)
        record.tags = device
        delivery = Delivery(record, workspace.undelivered)

        offloaded = []

        def save() -> None:
            record.save(job.checkpoints)
            workspace.checkpoints.save(saved)

        def checkpointed() -> None:
            save()
            workspace.progressed()

        def offload(path: Path) -> None:
            size = path.stat().st_size
            workspace.offload(path)
            offloaded.append(size * (not path.exists()))

        job = replace(job, log=delivery.log, checkpointed=checkpointed, offload=offload)
        try:
            save()
            if reused:
                say(f"{name}: only the way to decode has changed, so its last output is reused")
                record.data_hash = (out / _DATA_DIGEST).read_text()
            else:
                workspace.start_output(out)
                if processes > 1:
                    _share_out(stage, job, inputs | arguments, processes)
                _call(stage, job, inputs | arguments, None if processes > 1 else shard)
                record.data_hash = _seal(stage, out, inputs)
            if stage.decoding and stage.has_bundle and shard in (None, UNSHARDED):
                set_decoding(out / "bundle", *stage.decoding_settings(params).values())
            out = workspace.publish(out)
        except BaseException as error:
            delivery.end("FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        usage = _usage(out, sum(offloaded), device["device"], launch, record)
        memory = {"memory_gib": usage.memory / 2**30, "gpu_memory_gib": usage.gpu_memory / 2**30}
        delivery.log({"stage_seconds": usage.seconds} | memory, 0)
        workspace.save_usage(usage)
        artifacts = out if stage.is_report else out / "bundle" if stage.has_bundle else None
        delivery.end("FINISHED", artifacts if params.tracking.results else None)
        workspace.checkpoints.remove(saved)
    say(f"{name}: done in {time.monotonic() - launch.started:.0f} s")


def _usage(
    out: Path, offloaded: int, device: str, launch: Launch, record: RunRecord
) -> hardware.Usage:
    model = hardware.size_of(out / "bundle")
    return hardware.Usage(
        device=device,
        seconds=time.monotonic() - launch.started,
        parts=seconds_spent,
        memory=hardware.peak_memory() * int(os.environ.get("LOCAL_WORLD_SIZE", 1)),
        gpu_memory=hardware.peak_gpu_memory(device),
        model_size=model,
        data_size=hardware.size_of(out) - model + offloaded,
        validated=next((int(v) for name, v, *_ in record.metrics if name == "val_items"), 0),
    )


def _call(stage: Stage, job: Job, arguments: dict[str, Any], shard: Shard | None) -> None:
    module = import_module(stage.module)
    try:
        if shard is not None:
            module.run(replace(job, shard=shard), **arguments)
        if stage.fans_out and shard in (None, UNSHARDED):
            module.merge(job, **arguments)
    except RuntimeError as error:
        # By name, as most stages run without torch.
        if type(error).__name__ != "OutOfMemoryError":
            raise
        raise InputError(f"{stage.name}: the GPU's memory is full; lower its batch_size") from None


def _share_out(stage: Stage, job: Job, arguments: dict[str, Any], processes: int) -> None:
    """Runs the stage's shards side by side, each in a process with its share of the cores."""
    from joblib import Parallel, delayed

    plain = Job(job.out, job.scratch, job.checkpoints)
    shards = (Shard(number, processes) for number in range(processes))
    Parallel(processes)(delayed(_call)(stage, plain, arguments, shard) for shard in shards)


def _open_record(
    stage: Stage, name: str, params: Pipeline, pipeline: dict[str, str], checkpoints: Path
) -> RunRecord:
    fresh = RunRecord(
        experiment=params.tracking.experiment,
        pipeline=pipeline,
        params=params.model_dump(exclude={"cluster"}),
        stage=stage.name,
        name=name,
        settings=to_jsonable_python(stage.settings(params) | stage.decoding_settings(params)),
        registers_model=stage.registers_model,
    )
    if not (checkpoints / FILE).exists():
        return fresh
    earlier = RunRecord.model_validate_json((checkpoints / FILE).read_bytes())
    resumed = {"key", "started", "metrics", "delivered"}
    return fresh.model_copy(update=earlier.model_dump(include=resumed))


def _seal(stage: Stage, out: Path, inputs: dict[str, Path]) -> str:
    """Adds the output's hash and the corpus's, which it returns."""
    own = fingerprint(remote.hashes(out))
    data = (next(iter(inputs.values())) / _DATA_DIGEST).read_text() if inputs else own
    if not stage.is_report:
        (out / DIGEST).write_text(own)
        (out / _DATA_DIGEST).write_text(data)
    return data
