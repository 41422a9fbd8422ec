"""Real servers on the loopback interface."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import boto3
import pytest
from support.helpers import run

from rbass.storage import s3

S3_SECRET = "secret-that-no-log-may-show"


def tool(name):
    if not (path := shutil.which(name)):
        pytest.skip(f"no {name}: `make .tools` installs it")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, process=None, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None
        time.sleep(0.02)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(command, ready, **options):
    command = list(map(str, command))
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            wait_for(ready, process)
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def forget_store():
    """Clients keep their first address, and the thread of fsspec its first network."""
    from fsspec.asyn import reset_lock
    from s3fs import S3FileSystem

    s3._client.cache_clear()
    S3FileSystem.clear_instance_cache()
    reset_lock()


@contextmanager
def seaweedfs(folder, port=None, user="tester", secret=S3_SECRET):
    """Yields the environment in which boto3 reaches it. It has the bucket `rbass`."""
    port = port or free_port()
    folder.mkdir(exist_ok=True)
    keys = {"AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": secret}
    command = [tool("weed"), "server", f"-dir={folder}", "-ip=127.0.0.1", "-master.peers=none"]
    command += ["-master.volumeSizeLimitMB=1024", "-volume.max=20", "-s3", "-s3.port.iceberg=0"]
    for part in ("master", "volume", "filer", "s3"):
        command += [f"-{part}.port={port if part == 's3' else free_port()}"]
        command += [f"-{part}.port.grpc={free_port()}"]
    with daemon(command, lambda: listening(port), env=os.environ | keys, stderr=subprocess.DEVNULL):
        url = f"http://127.0.0.1:{port}"
        boto3.client("s3", "us-east-1", None, True, None, url, user, secret).create_bucket(
            Bucket="rbass"
        )
        yield keys | {"AWS_ENDPOINT_URL_S3": url, "AWS_DEFAULT_REGION": "us-east-1"}


@contextmanager
def postgres(folder, password):
    """Yields its port."""
    port = free_port()
    # PostgreSQL refuses to run as root. Under another number, it can still read root's files.
    user = ["unshare", "--map-user=nobody", "--map-group=1000"] if os.geteuid() == 0 else []
    (folder / "password").write_text(password)
    create = [tool("initdb"), folder / "data", "--username=mlflow", "--auth=scram-sha-256"]
    create += [f"--pwfile={folder}/password", "--no-sync"]
    run(*user, *create)
    serve = [tool("postgres"), "-D", folder / "data", "-h", "127.0.0.1", "-p", port, "-k", folder]
    place = ["-h", "127.0.0.1", "-p", port, "-U", "mlflow"]

    def ready():
        return run(tool("pg_isready"), *place, check=False).returncode == 0

    with daemon([*user, *serve], ready):
        run(tool("createdb"), *place, "mlflow", env=os.environ | {"PGPASSWORD": password})
        yield port


@contextmanager
def kubernetes(folder):
    """An API server with no nodes. Yields the environment in which kubectl reaches it."""
    etcd, peer, api = free_port(), free_port(), free_port()
    key, local = folder / "key.pem", "http://127.0.0.1"
    run(tool("openssl"), "genrsa", "-out", key, 2048)
    (folder / "tokens.csv").write_text("test-token,admin,admin,system:masters\n")
    store = [tool("etcd"), f"--data-dir={folder}/etcd", f"--listen-peer-urls={local}:{peer}"]
    store += [f"--{role}-client-urls={local}:{etcd}" for role in ("listen", "advertise")]
    server = [tool("kube-apiserver"), f"--etcd-servers={local}:{etcd}", f"--cert-dir={folder}"]
    server += ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={api}"]
    server += ["--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"]
    server += [f"--service-account-{use}-file={key}" for use in ("key", "signing-key")]
    server += ["--service-account-issuer=rbass", f"--token-auth-file={folder}/tokens.csv"]
    server += ["--authorization-mode=RBAC"]
    place = {"server": f"https://127.0.0.1:{api}", "insecure-skip-tls-verify": True}
    config = {
        "clusters": [{"name": "test", "cluster": place}],
        "users": [{"name": "test", "user": {"token": "test-token"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "config").write_text(json.dumps(config))
    settings = {"KUBECONFIG": str(folder / "config"), "KUBECACHEDIR": str(folder / "cache")}
    quiet = {"stderr": subprocess.DEVNULL}

    def ready():
        probe = tool("kubectl"), "get", "--raw=/readyz"
        return run(*probe, env=os.environ | settings, check=False).returncode == 0

    with daemon(store, lambda: listening(etcd), **quiet), daemon(server, ready, **quiet):
        yield settings


@contextmanager
def argo_server(settings):
    """On port 2746 of every interface, so for `own_network`. Its resources have no schema here."""
    env, schema = (
        os.environ | settings,
        {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    )
    version = {
        "name": "v1alpha1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": schema},
    }
    kinds = "Workflow WorkflowTemplate ClusterWorkflowTemplate CronWorkflow WorkflowTaskResult"
    items = [
        {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        | {"metadata": {"name": f"{kind.lower()}s.argoproj.io"}}
        | {
            "spec": {
                "group": "argoproj.io",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "scope": "Cluster" if kind.startswith("Cluster") else "Namespaced",
                "versions": [version],
            }
        }
        for kind in kinds.split()
    ]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    subprocess.run(["kubectl", "create", "-f", "-"], input=listing.encode(), env=env, check=True)
    run("kubectl", "create", "namespace", "argo", env=env)
    run("kubectl", "-n", "argo", "create", "configmap", "workflow-controller-configmap", env=env)
    command = [tool("argo"), "server", "--namespace=argo", "--auth-mode=server"]
    with daemon(command, lambda: listening(2746), env=env):
        yield


@contextmanager
def own_network():
    """This thread, and all that it starts, has only a loopback interface."""
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("a network namespace needs root on Linux")
    with open("/proc/thread-self/ns/net") as usual:
        os.unshare(os.CLONE_NEWNET)
        try:
            run(tool("ip"), "link", "set", "lo", "up")
            yield
        finally:
            os.setns(usual, os.CLONE_NEWNET)
