"""What each step's pod asks for."""

import json
import re
import shutil

import pytest
from support.helpers import ROOT, cli, edit_params
from support.servers import free_port

from rbass.cluster.clients import Argo, Kubeflow
from rbass.cluster.pinning import sweep
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.experiments.projects import load_pipeline, parse_pipeline
from rbass.experiments.recipes import read_recipe
from rbass.workflow.extents import Extent
from rbass.workflow.object_store import use_forwarded_store

PARAMS = load_pipeline(ROOT / "src/rbass/experiments/recipes/demo.yaml")
MODEL_STAGES = {
    "scout-lexical",
    "scout-semantic",
    "calibrate",
    "asr",
    "bass",
    "gate-lexical",
    "gate-semantic",
    "labels-semantic",
    "decode",
    "evaluate",
}


def changed(**sections):
    return parse_pipeline(PARAMS.model_dump() | sections, "test")


def gpus(**cluster):
    steps = make_plan([changed(cluster=cluster)]).steps
    return {step.name: step.resources.gpus for step in steps if step.resources.gpus}


def test_model_stages_ask_for_gpus_down_to_none():
    assert gpus() == dict.fromkeys(MODEL_STAGES, 1)
    assert gpus(gpus=0) == {}
    assert gpus(gpus=0, resources={"bass": {"gpus": 2}}) == {"bass": 2}
    assert (gpus(gpus=4)["asr"], gpus(gpus=4)["decode"]) == (4, 1)
    assert {name for name in gpus(shards=2) if "decode" in name} == {
        "decode-shard-1",
        "decode-shard-2",
    }
    with pytest.raises(InputError, match=r"cluster\.resources: no stage 'bas'"):
        gpus(resources={"bas": {}})


def test_a_sweep_shares_the_stages_that_its_points_agree_on():
    steps = make_plan(sweep(PARAMS, "labels.semantic.threshold=0.3,0.5")).steps
    repeated = {step.stage.name for step in steps if step.parameter == "params_2"}
    assert repeated == {
        "labels_semantic",
        "gate_semantic",
        "scout_semantic",
        "calibrate",
        "decode",
        "evaluate",
        "report",
    }
    for option in ("sed=1,2", "seed=a,b", "seed=", "labels.nope.x=1", "cluster.shards=1,2"):
        with pytest.raises(InputError, match="--sweep"):
            sweep(PARAMS, option)


def test_a_sweep_of_the_search_trains_each_model_once():
    steps = {step.name: step for step in make_plan(sweep(PARAMS, "search.beam=1,4")).steps}
    assert "asr-2" not in steps
    for name in ("bass", "gate-lexical", "scout-semantic"):
        first, second = steps[f"{name}-1"], steps[f"{name}-2"]
        assert (second.after, second.resources.gpus, first.resources.gpus) == ((first.name,), 0, 1)


def test_users_text_is_not_expanded_by_argo_or_kubernetes():
    text = "{{{workflow.name}}} $(AWS_SECRET_ACCESS_KEY)"
    argument = make_plan([changed(evaluate={"bert_model": text})]).parameters["params"]
    assert not re.search(r"\{\{|\$", argument)
    assert json.loads(argument)["evaluate"]["bert_model"] == text


def test_only_large_models_get_several_gpus_and_no_stage_one_that_it_cannot_use():
    assert {name for name, count in gpus(gpus=4).items() if count == 4} == {"asr", "bass"}
    assert gpus(resources={"all": {"gpus": 4}}) == gpus(gpus=4)
    assert gpus(resources={"gate_lexical": {"gpus": 2}})["gate-lexical"] == 2
    for stage in ("report", "decode"):
        with pytest.raises(InputError, match=rf"cluster\.resources\.{stage}\.gpus"):
            gpus(resources={stage: {"gpus": 2}})
    without = changed(decode={"precision": "int8"}, evaluate={"bert_model": None})
    assert not any(step.resources.gpus for step in make_plan([without]).steps[-3:])


def test_disk_grows_with_the_corpus():
    def disks(recordings, **cluster):
        params = parse_pipeline(read_recipe("how2") | {"cluster": cluster}, "how2")
        extents = [Extent(str(n), "train", 90.0) for n in range(recordings)]
        steps = make_plan([params], extents=extents).steps
        return {step.name: int(step.resources.disk.removesuffix("Gi")) for step in steps}

    # 10,000 recordings of 9 blocks, each with 250 states and a draft of 200, of 512 bf16 values.
    cases = 10_000 * 9 * 450 * 512 * 2 / 2**30
    default, whole = disks(0), disks(73_000, gpus=4)
    assert cases < whole["gate-lexical"] - default["gate-lexical"] < 1.5 * cases
    assert whole["report"] < 10
    assert disks(73_000, resources={"all": {"disk": "7Gi"}})["gate-lexical"] == 7


def test_a_large_sweep_fits_argo_and_a_larger_one_is_refused():
    params = changed(cluster={"shards": 32})
    sent = json.loads(Argo.payload(make_plan(sweep(params, "seed=0,1,2,3,4"))))
    assert len(json.dumps(sent)) < 2**18
    with pytest.raises(InputError, match="more than Argo takes"):
        Argo.payload(make_plan(sweep(params, f"seed={','.join(map(str, range(40)))}")))


@pytest.mark.parametrize("setting", [{"priority_class": "high"}, {"service_account": "mine"}])
def test_what_kubeflow_cannot_set_is_refused(setting):
    with pytest.raises(InputError, match=f"bass: Kubeflow .* {next(iter(setting))}"):
        Kubeflow.payload(make_plan([changed(cluster={"resources": {"bass": setting}})]))


def test_the_plan_fits_a_screen_and_needs_no_cluster_store_or_images(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    edit_params(tmp_path, cluster={"shards": 8, "gpus": 4})
    env = {"AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{free_port()}"}
    done = cli("submit", "--plan", "--sweep", "seed=0,1,2", cwd=tmp_path, env=env)
    lines = done.stdout.splitlines()
    assert (len(lines), max(map(len, lines)) <= 80) == (18, True)
    assert ["decode", "3", "8", "1", "4", "16Gi", "21Gi", "train"] in map(str.split, lines)
    assert "out of reach" in done.stderr


def test_the_manifests_bucket_is_never_looked_for_on_aws(monkeypatch):
    monkeypatch.setattr("os.environ", environment := {})
    use_forwarded_store("s3://rbass-of-mine/store")
    assert not environment
    use_forwarded_store("s3://rbass/store")
    assert environment == {"AWS_ENDPOINT_URL_S3": "http://127.0.0.1:9000"}
