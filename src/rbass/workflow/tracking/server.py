"""Where MLflow keeps a project's runs, and the UI on them."""

import os
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from rbass.errors import InputError
from rbass.workflow.project import STATE
from rbass.workflow.tracking.relocation import relocate_artifacts

_HOST = "127.0.0.1"
DATABASE = STATE / "mlflow.db"
ARTIFACTS = STATE / "artifacts"
MLFLOW_DEFAULTS = {
    # An outage must not hold training up: what MLflow misses is delivered later.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    # MLflow reports usage to its makers unless told not to.
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}


def configured_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def tracking_uri() -> str:
    return configured_uri() or f"sqlite:///{quote(DATABASE.absolute().as_posix())}"


def follow_project() -> None:
    """Tells a SQLite store where its project's files now lie."""
    uri = urlsplit(tracking_uri())
    database = Path(unquote(uri.path).removeprefix("/")).resolve()
    if uri.scheme == "sqlite" and database.is_file():
        project = database.parent.parent if database.match(str(DATABASE)) else Path.cwd()
        if (project / STATE).is_dir():
            relocate_artifacts(database, project / ARTIFACTS)


def open_ui(port: int, browser: bool) -> int:
    """Opens the configured server, or else serves the store on this machine until interrupted."""
    uri = tracking_uri()
    if uri.startswith(("http://", "https://")):
        parts = urlsplit(uri)
        _show(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), browser)
        return 0
    if not (configured_uri() or DATABASE.exists()):
        raise InputError(f"{DATABASE}: no runs yet; run `dvc repro` in this folder first")
    if _listening(port):
        raise InputError(f"port {port} is in use; choose another with --port")
    follow_project()
    # The URI may hold a password, so it goes by the environment, where `ps` does not show it.
    store = {"MLFLOW_BACKEND_STORE_URI": uri, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    command = [sys.executable, "-m", "mlflow", "server", "--host", _HOST, "--port", str(port)]
    command += ["--workers", "1", "--artifacts-destination", str(ARTIFACTS)]
    command += ["--uvicorn-opts", "--log-level warning"]
    with subprocess.Popen(
        command, env=MLFLOW_DEFAULTS | os.environ | store, stdout=sys.stderr, start_new_session=True
    ) as server:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda *_: os.killpg(server.pid, signal.SIGTERM))
        while server.poll() is None and not _listening(port):
            time.sleep(0.2)
        if server.poll() is None:
            _show(f"http://{_HOST}:{port}/#/experiments", browser)
    return max(server.returncode, 0)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


def _show(url: str, browser: bool) -> None:
    print(f"MLflow: {url}", flush=True)
    if browser:
        webbrowser.open(url)
