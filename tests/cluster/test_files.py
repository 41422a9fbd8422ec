"""What `rbass render` and the manifests say, checked by Argo's linter and a real API server."""

import json
import re
import subprocess

import pytest
from kfp.components import load_component_from_file
from support.helpers import ROOT, run
from support.projects import documents, variant
from support.servers import kubernetes, tool

from rbass.cluster.pinning import sweep
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.experiments.projects import load_pipeline, parse_pipeline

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


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    cluster = {"shards": 2, "resources": {"bass": {"gpus": 4, "memory": "64Gi"}}}
    return variant(ROOT, tmp_path_factory.mktemp("rendered"), cluster=cluster, adapt={"steps": 5})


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


def test_each_stage_has_a_component_with_the_image_of_its_extra(rendered):
    graph = load_pipeline(rendered / "params.yaml").graph
    assert set(graph) == {path.stem for path in rendered.glob("components/*")}
    for name, stage in graph.items():
        spec = load_component_from_file(rendered / f"components/{name}.yaml").component_spec
        assert set(stage.inputs) < set(spec.inputs)
        assert set(spec.outputs) == {"uri"}
        light = name in ("corpus", "features", "blocks", "labels_lexical", "baselines", "report")
        image = "pipeline" if light else "train"
        assert spec.implementation.container.image == f"localhost/rbass/{image}:latest"


def test_render_removes_its_own_leftovers_and_no_one_elses(rendered, tmp_path):
    variant(rendered, tmp_path)
    (tmp_path / "components/mine.yaml").write_text("mine")
    variant(ROOT, tmp_path)
    assert not list(tmp_path.glob("components/adapt*"))
    assert (tmp_path / "components/mine.yaml").exists()


def test_the_argo_template_passes_argos_linter(rendered, tmp_path):
    template = rendered / "pipelines/argo.yaml"
    run(tool("argo"), "lint", "--offline", template)
    (tmp_path / "broken.yaml").write_text(template.read_text().replace("tasks.asr.", "tasks.ars."))
    assert run(tool("argo"), "lint", "--offline", tmp_path / "broken.yaml", check=False).returncode


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as command:

        def call(*arguments, given=None):
            return subprocess.run(
                [*command, *arguments], input=given, capture_output=True, text=True
            )

        for namespace in ("rbass", "kubeflow"):
            call("create", "namespace", namespace)
            call("create", "serviceaccount", "default", "-n", namespace)
        call("label", "namespace", "rbass", "pod-security.kubernetes.io/enforce=restricted")
        yield call


def pod(name, spec):
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def dry_run(kubectl, namespace, items):
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    return kubectl("create", "-n", namespace, "--dry-run=server", "-f", "-", given=listing)


@pytest.mark.parametrize(("overlay", "namespace"), [("argo", "rbass"), ("kubeflow", "kubeflow")])
def test_the_manifests_pass_a_dry_run_and_expose_nothing(kubectl, overlay, namespace):
    items = documents(run(tool("kustomize"), "build", ROOT / "manifests/overlays" / overlay).stdout)
    assert not {item["kind"] for item in items} & {"Secret", "Ingress", "ClusterRoleBinding"}
    assert {i["spec"].get("type") for i in items if i["kind"] == "Service"} == {None}
    for item in [item for item in items if item["kind"] in ("Deployment", "StatefulSet")]:
        spec = dict(item["spec"]["template"]["spec"])
        claims = [
            claim["metadata"]["name"] for claim in item["spec"].get("volumeClaimTemplates", [])
        ]
        spec["volumes"] = spec.get("volumes", []) + [{"name": n, "emptyDir": {}} for n in claims]
        items.append(pod(item["metadata"]["name"], spec))
    done = dry_run(kubectl, namespace, items)
    assert done.returncode == 0, done.stderr


def test_every_argo_steps_pod_passes_a_dry_run_with_least_privilege(kubectl, rendered):
    applied = kubectl("apply", "-k", str(ROOT / "manifests/overlays/argo"))
    assert applied.returncode == 0, applied.stderr
    (template,) = documents((rendered / "pipelines/argo.yaml").read_text())
    common = {key: template["spec"][key] for key in ("serviceAccountName", "securityContext")}
    pods = [
        pod(
            step["name"],
            common
            | {"containers": [{"name": "main", **step["container"]}], "volumes": step["volumes"]},
        )
        for step in template["spec"]["templates"][1:]
    ]
    done = dry_run(kubectl, "rbass", pods)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 28), done.stderr
    pods[0]["spec"]["volumes"] = []
    assert dry_run(kubectl, "rbass", pods[:1]).returncode

    def may(verb, resource):
        account = "--as=system:serviceaccount:rbass:rbass"
        return kubectl("auth", "can-i", verb, resource, "-n", "rbass", account).returncode == 0

    assert not may("get", "secrets")
    assert not may("create", "pods")


def test_every_kubeflow_steps_pod_passes_a_dry_run(kubectl, rendered):
    """The pods as KFP's driver would make them, from the pipeline and its platform settings."""
    pipeline, platform = documents((rendered / "pipelines/kubeflow.yaml").read_text())
    extras = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    pods = {}
    for name, executor in pipeline["deploymentSpec"]["executors"].items():
        asked, mounts = executor["container"].pop("resources"), extras[name]["emptyDirMounts"]
        limits = {"cpu": asked["resourceCpuLimit"], "memory": asked["resourceMemoryLimit"]}
        if gpu := asked.get("accelerator"):
            limits[gpu["resourceType"]] = gpu["resourceCount"]
        requests = {"cpu": asked["resourceCpuRequest"], "memory": asked["resourceMemoryRequest"]}
        container = executor["container"] | {
            "name": "main",
            "resources": {"limits": limits, "requests": requests},
            "volumeMounts": [
                {"name": m["volumeName"], "mountPath": m["mountPath"]} for m in mounts
            ],
        }
        volumes = [
            {
                "name": m["volumeName"],
                "emptyDir": {k: m[k] for k in ("medium", "sizeLimit") if k in m},
            }
            for m in mounts
        ]
        pods[name] = pod(name, {"containers": [container], "volumes": volumes})
    done = dry_run(kubectl, "kubeflow", list(pods.values()))
    assert (done.returncode, len(pods)) == (0, 28), done.stderr
    limits = pods["exec-bass"]["spec"]["containers"][0]["resources"]["limits"]
    assert limits == {"cpu": "8", "memory": "64Gi", "nvidia.com/gpu": "4"}
