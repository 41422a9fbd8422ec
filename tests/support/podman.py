"""Pods as they are written, under `podman kube play`, on a network with no route out."""

import json
import shutil
from base64 import b64encode
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

from support.helpers import ROOT, run
from support.projects import documents
from support.servers import S3_SECRET, tool, wait_for

_SECRETS = {
    "rbass-s3": {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": S3_SECRET},
    "rbass-postgres": {"password": "database-password"},
}
# No registry is in reach, so these have the same programs, and what the manifests need of the rest.
_STAND_INS = {
    "postgres": """RUN apt-get update -qq && apt-get install -y -qq postgresql-15
RUN useradd -o -u 999 db
RUN install -d -m 1777 /var/run/postgresql
ENV PATH=/usr/lib/postgresql/15/bin:/usr/bin
CMD echo "$POSTGRES_PASSWORD" > /tmp/password \\
  && initdb -U "$POSTGRES_USER" --pwfile=/tmp/password --no-sync \\
  && echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf" \\
  && echo "CREATE DATABASE $POSTGRES_DB" | postgres --single postgres && exec postgres -h '*'
""",
    "seaweedfs": "COPY weed /usr/bin/weed\n",
}


class Podman:
    def __init__(self, folder):
        self._folder, self._network, self._pods = folder, f"rbass-{uuid4().hex[:8]}", set()
        self._shared = []

    def apply(self, overlay):
        """Starts the services. Returns the environment in which this machine reaches the store."""
        for name, data in _SECRETS.items():
            encoded = {key: b64encode(value.encode()).decode() for key, value in data.items()}
            (file := self._folder / "secret").write_text(json.dumps(encoded))
            run("podman", "secret", "create", name, file)
        items = documents(run(tool("kustomize"), "build", overlay).stdout)
        self._shared += [each for each in items if each["kind"] == "ConfigMap"]
        owners = {
            i["metadata"]["name"]: i["spec"] for i in items if "template" in i.get("spec", {})
        }
        for name in ("rbass-store", "rbass-postgres", "rbass-mlflow"):
            owner = owners.pop(name)
            spec = owner["template"]["spec"]
            (container,) = spec["containers"]
            if container["name"] in _STAND_INS:
                container["image"] = self._stand_in(container["name"])
            claims = [each["metadata"]["name"] for each in owner.get("volumeClaimTemplates", ())]
            spec.setdefault("volumes", []).extend({"name": n, "emptyDir": {}} for n in claims)
            self._play(
                {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}
            )
            wait_for(lambda name=name, container=container: self._is_ready(name, container))
        assert not owners
        store = {"AWS_ENDPOINT_URL_S3": f"http://{self.address('rbass-store')}:9000"}
        return _SECRETS["rbass-s3"] | store | {"AWS_DEFAULT_REGION": "us-east-1"}

    def run(self, pod):
        """Returns its exit status, its log and its output parameter."""
        name = pod["metadata"]["name"]
        self._play(pod)
        status = int(run("podman", "wait", f"{name}-main").stdout)
        log = run("podman", "logs", f"{name}-main")
        uri = self._folder / name / "scratch/uri"
        found = uri.read_text() if uri.exists() else ""
        self._remove(name)
        return status, log.stdout + log.stderr, found

    def address(self, pod):
        infra = run(
            "podman", "pod", "inspect", "--format={{.InfraContainerID}}", pod
        ).stdout.strip()
        (found,) = json.loads(run("podman", "inspect", infra).stdout)
        return found["NetworkSettings"]["Networks"][self._network]["IPAddress"]

    def _play(self, pod):
        self._pods.add(name := pod["metadata"]["name"])
        # As a kubelet makes an emptyDir. Podman's own would be root's alone.
        pod["spec"]["volumes"] = [dict(each) for each in pod["spec"]["volumes"]]
        for volume in pod["spec"]["volumes"]:
            del volume["emptyDir"]
            (path := self._folder / name / volume["name"]).mkdir(parents=True)
            path.chmod(0o777)
            volume["hostPath"] = {"path": str(path)}
        (file := self._folder / "pod.yaml").write_text(
            "\n---\n".join(map(json.dumps, [*self._shared, pod]))
        )
        run("podman", "kube", "play", f"--network={self._network}", file)

    def _is_ready(self, pod, container):
        """Podman runs no readiness probe by itself."""
        probe = container["readinessProbe"]
        if "exec" in probe:
            command = "podman", "exec", f"{pod}-{container['name']}", *probe["exec"]["command"]
            return run(*command, check=False).returncode == 0
        url = "http://{}:{port}{path}".format(self.address(pod), **probe["httpGet"])
        try:
            return build_opener(ProxyHandler({})).open(url, timeout=5).status == 200
        except URLError, OSError:
            return False

    def _stand_in(self, name):
        (context := self._folder / name).mkdir()
        shutil.copy(tool("weed"), context)
        (context / "Containerfile").write_text(
            f"FROM localhost/rbass/summarize\nUSER 0\n{_STAND_INS[name]}"
        )
        image = f"localhost/rbass-test/{name}"
        run("podman", "build", "--pull-never", "--network=host", "--tag", image, context)
        return image

    def _remove(self, pod):
        run("podman", "pod", "rm", "--force", "--time=0", "--ignore", pod)
        shutil.rmtree(self._folder / pod, ignore_errors=True)
        self._pods.discard(pod)


@contextmanager
def podman(folder):
    made = Podman(folder)
    run(tool("podman"), "network", "create", "--internal", made._network)
    try:
        yield made, made.apply(ROOT / "manifests/overlays/argo")
    finally:
        for pod in list(made._pods):
            made._remove(pod)
        run("podman", "secret", "rm", *_SECRETS, check=False)
        run("podman", "network", "rm", made._network)
