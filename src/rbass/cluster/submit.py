"""`rbass submit`."""

import time
from pathlib import Path
from urllib.parse import urlsplit

from rbass.cluster.clients import Argo, Kubeflow, Server
from rbass.cluster.pinning import pin_corpus, read_images, sweep
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.runtime.progress import say
from rbass.workflow.pipeline import Pipeline

_SERVERS: dict[str, type[Server]] = {"kubeflow": Kubeflow, "argo": Argo}
_POLL_SECONDS = 5
# Ten minutes, in which a broken port-forward can be restarted.
_FAILED_POLLS = 120


def submit(
    params: Pipeline,
    to: str,
    host: str | None,
    images: Path,
    swept: str | None,
    dry_run: bool,
    wait: bool,
) -> None:
    points = [pin_corpus(point) for point in sweep(params, swept)]
    needed = {stage.extra for point in points for stage in point.stages()}
    if not images.exists():
        raise InputError(f"{images}: no such file; `make push` writes it, and --images names it")
    plan = make_plan(points, read_images(images, needed))
    server = _SERVERS[to](plan, (host or "").rstrip("/"))
    if dry_run:
        print(server.payload())
        return
    address = urlsplit(host or "")
    if address.scheme not in ("http", "https") or address.username:
        raise InputError("--host: give the server's http(s) URL, without credentials")
    print(f"Run:    {server.submit(params.tracking.experiment)}")
    print(f"MLflow: {params.cluster.mlflow_url}/#/experiments", flush=True)
    if wait and not _follow(server, {step.name for step in plan.steps}):
        raise InputError("the run did not succeed; its page has each step's log")


def _follow(server: Server, names: set[str]) -> bool:
    shown: dict[str, str] = {}
    failures = 0
    while True:
        try:
            status = server.status()
        except InputError as error:
            if (failures := failures + 1) > _FAILED_POLLS:
                raise InputError(f"{error}; the run itself goes on") from None
            say(str(error))
        else:
            failures = 0
            for name, state in status.steps.items():
                if name in names and shown.get(name) != state:
                    shown[name] = state
                    print(f"{time.strftime('%H:%M:%S')} {name:<32}{state}", flush=True)
            if status.succeeded is not None:
                return status.succeeded
        time.sleep(_POLL_SECONDS)
