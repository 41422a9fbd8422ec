"""A pilot: every stage at its real size, on a slice of the corpus, projected to the whole."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from rbass.cluster.plan import Plan
from rbass.cluster.tables import bytes_text, table
from rbass.errors import InputError
from rbass.params import TrainingParams
from rbass.runtime.timing import Work
from rbass.storage.yaml_files import to_yaml
from rbass.workflow.extents import Extent, seconds_read
from rbass.workflow.hardware import Usage
from rbass.workflow.job import CHECKPOINT_SECONDS
from rbass.workflow.local import read_usage
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.project import PARAMS_FILE, STATE
from rbass.workflow.stage import Stage

# The second half is timed. Each half holds whole pools of batches, in which lengths even out.
_STEPS = 64


class Projection(NamedTuple):
    seconds: float
    """On one machine."""
    fixed_seconds: float
    """Those of them that each shard would spend again."""
    output: float
    scratch: float


class Pilot:
    def __init__(self, real: Pipeline) -> None:
        self._real, self._whole = real, real.extents()
        settings = real.sliced(self._whole)
        for name, section in real:
            if isinstance(section, TrainingParams):
                steps = min(section.steps, _STEPS)
                settings[name] |= {"steps": steps, "validate_every": steps}
        settings["tracking"] = {"experiment": f"{real.tracking.experiment}-pilot", "results": False}
        settings["cluster"]["shards"] = 1
        self.params = real.model_validate(settings)
        self._slice: Sequence[Extent] = self.params.extents()

    def run_here(self) -> dict[str, Usage]:
        """In a folder that is then removed, and with no word to any MLflow server."""
        params = self.params.relocated(lambda _, path: os.path.abspath(path))
        models = {name for stage in params.stages() for name in stage.models}
        settings = _with_absolute(params.model_dump(), set(filter(os.path.isdir, models)))
        env = {key: value for key, value in os.environ.items() if not key.startswith("MLFLOW_")}
        STATE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="pilot-", dir=STATE.absolute()) as name:
            folder = Path(name)
            (folder / PARAMS_FILE).write_text(to_yaml(settings), encoding="utf-8")
            for stage in params.graph:
                command = [sys.executable, "-m", "rbass", "stage", stage]
                # What it prints is the report's table, of models that have learned nothing.
                if subprocess.call(command, cwd=folder, env=env, stdout=subprocess.DEVNULL):
                    raise InputError(f"the pilot's {stage} stage failed")
            return {stage: read_usage(folder, stage) for stage in params.graph}

    def project(self, stage: str, usage: Usage) -> Projection:
        real, tried = self._real.stage(stage), self.params.stage(stage)
        whole = seconds_read(self._whole, self._real.limits(real))
        part = seconds_read(self._slice, self.params.limits(tried))
        growth: dict[Work, float] = {split: _ratio(whole[split], part[split]) for split in whole}
        growth["corpus"] = _ratio(sum(whole.values()), sum(part.values()))
        if (wanted := _training(real, self._real)) and (done := _training(tried, self.params)):
            growth |= _training_growth(wanted, done, usage, growth["val"])
        fixed = usage.seconds - sum(usage.parts.values())
        grown = sum(seconds * growth.get(work, 1) for work, seconds in usage.parts.items())
        # The data that a stage writes grows as does the work that takes it longest.
        data = max(
            usage.parts.keys() & {"corpus", *whole}, key=usage.parts.__getitem__, default=None
        )
        output = usage.model_size + usage.data_size * (growth[data] if data else 1)
        return Projection(fixed + grown, fixed, output, self._real.scratch_bytes(real, self._whole))

    def report(self, usages: Mapping[str, Usage], plan: Plan | None) -> str:
        """With the real run's `plan`, its shards and GPUs are counted."""
        projections = {stage: self.project(stage, usage) for stage, usage in usages.items()}
        hours = {
            stage: _gpu_hours(stage, usages[stage], projections[stage], plan) for stage in usages
        }
        rows = [
            (
                stage,
                usage.device,
                bytes_text(usage.memory),
                bytes_text(usage.gpu_memory),
                _duration(usage.seconds),
                _duration(projections[stage].seconds),
                f"{hours[stage]:.2f}" if hours[stage] else "",
                bytes_text(projections[stage].output),
            )
            for stage, usage in usages.items()
        ]
        titles = (
            "stage",
            "device",
            "memory",
            "GPU memory",
            "took",
            "projected",
            "GPU-hours",
            "output",
        )
        return "\n".join([table(titles, rows), *self._totals(projections, sum(hours.values()))])

    def _totals(self, projections: Mapping[str, Projection], gpu_hours: float) -> Iterator[str]:
        each = projections.values()
        yield f"The pilot read {len(self._slice):,} of {len(self._whole):,} recordings."
        yield (
            f"The whole run: {_duration(sum(one.seconds for one in each))} if no two steps "
            f"overlap, {gpu_hours:.2f} GPU-hours, {bytes_text(sum(one.output for one in each))} of "
            f"outputs, and up to {bytes_text(max(one.scratch for one in each)) or 'no'} of scratch."
        )


def _training(stage: Stage, params: Pipeline) -> TrainingParams | None:
    sections = stage.settings(params).values() if stage.trains else ()
    return next((each for each in sections if isinstance(each, TrainingParams)), None)


def _training_growth(
    wanted: TrainingParams, done: TrainingParams, usage: Usage, of_val: float
) -> dict[Work, float]:
    warm_up = done.steps // 2
    steps = (wanted.steps - warm_up) / (done.steps - warm_up)
    validations = ceil(wanted.steps / wanted.validate_every)
    room = getattr(wanted, "validation_size", float("inf")) / max(1, usage.validated)
    return {
        "steps": steps,
        "validation": validations * max(1, min(room, of_val)),
        "checkpoints": max(validations, steps * usage.parts.get("steps", 0) / CHECKPOINT_SECONDS),
    }


def _gpu_hours(stage: str, usage: Usage, projection: Projection, plan: Plan | None) -> float:
    gpus = [int(usage.device != "cpu")]
    if plan:
        gpus = [step.resources.gpus for step in plan.steps if step.stage.name == stage]
    pods = sum(map(bool, gpus))
    return max(gpus) * (projection.seconds + (pods - 1) * projection.fixed_seconds) / 3600


def _with_absolute(settings: Any, folders: set[str]) -> Any:
    if isinstance(settings, dict):
        return {key: _with_absolute(value, folders) for key, value in settings.items()}
    return os.path.abspath(settings) if settings in list(folders) else settings


def _ratio(whole: float, part: float) -> float:
    return whole / part if part else 1


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
