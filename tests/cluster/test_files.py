"""What `rbass render` and the manifests say, checked by Argo's linter and a real API server."""

import json
import os
import subprocess

import pytest
from kfp.components import load_component_from_file
from support.argo import Controller
from support.helpers import ROOT, run
from support.projects import documents, variant
from support.servers import kubernetes, tool

from rbass.cluster.plan import make_plan
from rbass.experiments.projects import load_pipeline


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    resources = {
        "all": {"pull_secrets": ["registry"], "env": {"A": "$(B)"}, "model_volume": "models"},
        "gpu": {"node_selector": {"pool": "a100"}, "secrets": {"HF_TOKEN": "hub/token"}},
        "bass": {"gpus": 4, "memory": "64Gi", "deadline_hours": 2, "env": {"NCCL_P2P_DISABLE": 1}}
        | {"tolerations": [{"key": "spot", "value": "yes"}], "service_account": "default"}
        | {"priority_class": "system-cluster-critical"},
        "asr": {"scratch_class": "fast", "disk": "99Gi"},
    }
    cluster = {"shards": 2, "resources": resources}
    return variant(ROOT, tmp_path_factory.mktemp("rendered"), cluster=cluster, adapt={"steps": 5})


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
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as settings:

        def call(*arguments, given=None):
            return subprocess.run(
                ["kubectl", *arguments],
                env=os.environ | settings,
                input=given,
                capture_output=True,
                text=True,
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


def check_placement(specs):
    """Of the pods of either system."""
    bass, report = specs["bass"], specs["report"]
    (main,) = bass["containers"]
    assert main["resources"]["limits"] == {"cpu": "8", "memory": "64Gi", "nvidia.com/gpu": "4"}
    asking = [*bass.get("initContainers", ()), main]
    assert "30Gi" in [each["resources"]["requests"].get("ephemeral-storage") for each in asking]
    assert (bass["nodeSelector"], report.get("nodeSelector")) == ({"pool": "a100"}, None)
    assert [each["key"] for each in bass["tolerations"]] == ["nvidia.com/gpu", "spot"]
    assert not report.get("tolerations")
    assert report["imagePullSecrets"] == [{"name": "registry"}]
    env = {each["name"]: each.get("value") or each["valueFrom"] for each in main["env"]}
    assert (env["A"], env["NCCL_P2P_DISABLE"], env["OMP_NUM_THREADS"]) == ("$$(B)", "1", "2")
    assert env["HF_TOKEN"] == {"secretKeyRef": {"name": "hub", "key": "token"}}
    mounts = {each["name"]: each["mountPath"] for each in main["volumeMounts"]}
    assert env["HF_HOME"].startswith(mounts["models"])
    (scratch,) = (each for each in specs["asr"]["volumes"] if each["name"] == "scratch")
    claim = scratch["ephemeral"]["volumeClaimTemplate"]["spec"]
    assert (claim["storageClassName"], claim["resources"]["requests"]) == (
        "fast",
        {"storage": "99Gi"},
    )


def test_every_argo_steps_pod_passes_a_dry_run_with_least_privilege(kubectl, rendered):
    applied = kubectl("apply", "-k", str(ROOT / "manifests/overlays/argo"))
    assert applied.returncode == 0, applied.stderr
    (template,) = documents((rendered / "pipelines/argo.yaml").read_text())
    controller = Controller(template)
    pods = {name: controller.pod(name) for name in controller.tasks}
    done = dry_run(kubectl, "rbass", list(pods.values()))
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 28), done.stderr
    check_placement({name: each["spec"] for name, each in pods.items()})
    bass = pods["bass"]["spec"]
    assert (bass["priorityClassName"], bass["serviceAccountName"]) == (
        "system-cluster-critical",
        "default",
    )
    retries = controller.template("bass")["retryStrategy"]
    assert (retries["retryPolicy"], retries["backoff"]["maxDuration"]) == ("Always", "7200s")
    bass["volumes"] = []
    assert dry_run(kubectl, "rbass", [pods["bass"]]).returncode

    def may(verb, resource):
        account = "--as=system:serviceaccount:rbass:rbass"
        return kubectl("auth", "can-i", verb, resource, "-n", "rbass", account).returncode == 0

    assert not may("get", "secrets")
    assert not may("create", "pods")


def kubeflow_pod(container, extras):
    """As KFP's driver would make it, from the pipeline and its platform settings."""
    asked = container.pop("resources", {})
    amounts = {
        kind: {
            name: asked[key]
            for name in ("cpu", "memory")
            if (key := f"resource{name.title()}{end}") in asked
        }
        for kind, end in (("limits", "Limit"), ("requests", "Request"))
    }
    if gpu := asked.get("accelerator"):
        amounts["limits"][gpu["resourceType"]] = gpu["resourceCount"]
    volumes = {}
    for each in extras.get("emptyDirMounts", ()):
        source = {"emptyDir": {key: each[key] for key in ("medium", "sizeLimit") if key in each}}
        volumes[each["volumeName"]] = each["mountPath"], source
    for each in extras.get("pvcMount", ()):
        claim = {"claimName": each["constant"]}
        volumes[each["constant"]] = each["mountPath"], {"persistentVolumeClaim": claim}
    for each in extras.get("genericEphemeralVolume", ()):
        claim = {key: each[key] for key in ("accessModes", "storageClassName")}
        claim["resources"] = {"requests": {"storage": each["size"]}}
        source = {"ephemeral": {"volumeClaimTemplate": {"spec": claim}}}
        volumes[each["volumeName"]] = each["mountPath"], source
    secrets = [
        {
            "name": key["envVar"],
            "valueFrom": {"secretKeyRef": {"name": each["secretName"], "key": key["secretKey"]}},
        }
        for each in extras.get("secretAsEnv", ())
        for key in each["keyToEnv"]
    ]
    main = container | {"name": "main", "resources": amounts}
    main["env"] = container.get("env", []) + secrets
    main["volumeMounts"] = [{"name": n, "mountPath": path} for n, (path, _) in volumes.items()]
    return {
        "containers": [main],
        "initContainers": extras.get("initContainers", []),
        "volumes": [{"name": name, **source} for name, (_, source) in volumes.items()],
        "nodeSelector": extras.get("nodeSelector", {}).get("labels"),
        "tolerations": extras.get("tolerations"),
        "imagePullSecrets": [{"name": each["secretName"]} for each in extras["imagePullSecret"]],
    }


def test_every_kubeflow_steps_pod_passes_a_dry_run(kubectl, rendered):
    pipeline, platform = documents((rendered / "pipelines/kubeflow.yaml").read_text())
    extras = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    specs = {
        name.removeprefix("exec-"): kubeflow_pod(executor["container"], extras[name])
        for name, executor in pipeline["deploymentSpec"]["executors"].items()
    }
    done = dry_run(kubectl, "kubeflow", [pod(*each) for each in specs.items()])
    assert done.returncode == 0, done.stderr
    check_placement(specs)
    assert extras["exec-bass"]["activeDeadlineSeconds"] == "7200"


def test_kubeflow_names_tasks_as_steps_and_retries_all_but_a_final_failure(rendered):
    pipeline, _ = documents((rendered / "pipelines/kubeflow.yaml").read_text())
    tasks = pipeline["root"]["dag"]["tasks"]
    steps = {step.name for step in make_plan([load_pipeline(rendered / "params.yaml")]).steps}
    assert {name for name in tasks if not name.endswith("-check")} == steps
    assert {tasks[name]["retryPolicy"]["policy"] for name in steps} == {"POLICY_ALWAYS"}
    assert tasks["bass-check"]["retryPolicy"]["policy"] == "POLICY_ON_ERROR"
    assert "bass-check" in tasks["adapt-lexical"]["dependentTasks"]
    check = pipeline["deploymentSpec"]["executors"]["exec-bass-check"]["container"]["command"]
    run(*check, "s3://rbass/store/outputs/1.json")
    failed = run(*check, "rbass: $(bad) parameter", check=False)
    assert (failed.returncode, failed.stderr) == (1, "rbass: $(bad) parameter\n")
