"""Every stage on a second device."""

import time
from contextlib import chdir

import pytest
from support.every_stage import PROJECTS, make_project
from support.projects import table

from rbass.experiments.projects import load_pipeline
from rbass.workflow.local import read_usage, run_stage
from rbass.workflow.runner import Launch


@pytest.mark.parametrize("name", PROJECTS)
def test_each_stage_that_asks_for_a_gpu_runs_on_it(device, name, tmp_path):
    params = load_pipeline(make_project(name, tmp_path) / "params.yaml")
    with chdir(tmp_path), device():
        for stage in params.graph:
            run_stage(params, stage, Launch(time.monotonic()))
    on_gpu = {stage for stage in params.graph if read_usage(tmp_path, stage).gpu_memory}
    assert on_gpu == {stage.name for stage in params.stages() if stage.resources.gpus}
    assert table(tmp_path)
