"""Each image holds what its stages import, and is built for the cluster."""

import os
import sys

import grimp
import pytest
from support.helpers import ROOT, run
from support.images import as_in_image, missing_from

from rbass.experiments.projects import parse_pipeline
from rbass.experiments.recipes import read_recipe, recipe_names


@pytest.fixture(scope="module")
def stages():
    optional = {"fnet": {}, "adapt": {}}
    recipes = [*map(read_recipe, recipe_names()), read_recipe("demo") | optional]
    found = [stage for each in recipes for stage in parse_pipeline(each, "recipe").stages()]
    assert len({stage.module for stage in found}) == len([*ROOT.glob("src/**/stages/[a-z]*.py")])
    return found


def test_the_train_image_holds_all_that_any_stage_may_import(stages):
    graph = grimp.build_graph("rbass", include_external_packages=True, cache_dir=None)
    modules = {"rbass.workflow.pod", "rbass.runtime.convert", *(each.module for each in stages)}
    imported = set().union(*map(graph.find_upstream_modules, modules))
    assert {"rapidfuzz", "mlflow", "torch"} < imported
    assert not imported & missing_from("train")
    assert "torch" in missing_from("pipeline")


def test_the_pipeline_image_holds_what_its_stages_import(stages, tmp_path):
    env = os.environ | as_in_image("pipeline", tmp_path)
    light = {stage.module for stage in stages if stage.extra == "pipeline"}
    used_later = "rbass.workflow.tracking.delivery", "rbass.asr.transcribe", "rbass.runtime.convert"
    run(sys.executable, "-c", f"import {', '.join([*light, *used_later])}", env=env)
    heavy = run(sys.executable, "-c", "import rbass.nn.device", env=env, check=False)
    assert "No module named 'torch'" in heavy.stderr


def test_pushed_images_are_built_for_the_clusters_processor(tmp_path):
    (engine := tmp_path / "engine").write_text(f'#!/bin/sh\necho "$@" sha256:{"0" * 64}\n')
    engine.chmod(0o755)
    env = os.environ | {"ENGINE": str(engine), "LOCK": str(tmp_path / "lock")}
    assert "--platform" not in run(ROOT / "images/build.sh", "train", env=env).stdout
    pushed = run(ROOT / "images/build.sh", "train", env=env | {"PUSH": "1"})
    assert "--platform linux/amd64" in pushed.stdout


def test_torch_compiles_no_kernel_in_a_command():
    probe = "import sys; sys.argv[1:] = ['--version']; from rbass.cli import main\n"
    probe += "try: main()\nfinally: import torch._native.common_utils as each; "
    probe += "print(each.check_native_jit_disabled())"
    env = {key: value for key, value in os.environ.items() if not key.startswith("TORCH")}
    assert run(sys.executable, "-c", probe, env=env).stdout.endswith("True\n")
