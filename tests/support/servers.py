"""Real servers on the loopback interface."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from support.helpers import run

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


@contextmanager
def minio(folder):
    """Yields the environment in which boto3 reaches it. It has the bucket `rbass`."""
    port = free_port()
    (folder / "rbass").mkdir(parents=True)
    settings = {"MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": S3_SECRET}
    settings |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}
    command = [tool("minio"), "server", "--quiet", folder, "--address", f"127.0.0.1:{port}"]
    with daemon(command, lambda: listening(port), env=os.environ | settings):
        yield {
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": S3_SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
        }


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
    """An API server with no nodes. Yields the kubectl command that reaches it."""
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
    kubectl = [tool("kubectl"), f"--server=https://127.0.0.1:{api}", "--token=test-token"]
    kubectl += [
        "--insecure-skip-tls-verify",
        f"--kubeconfig={os.devnull}",
        f"--cache-dir={folder}/cache",
    ]
    quiet = {"stderr": subprocess.DEVNULL}

    def ready():
        return run(*kubectl, "get", "--raw=/readyz", check=False).returncode == 0

    with daemon(store, lambda: listening(etcd), **quiet), daemon(server, ready, **quiet):
        yield kubectl
