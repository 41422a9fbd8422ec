"""`rbass submit`."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from rbass.cluster import status
from rbass.cluster.clients import SERVERS, connect
from rbass.cluster.pilot import Pilot
from rbass.cluster.pinning import pin_corpus, read_images
from rbass.cluster.plan import Plan, make_plan
from rbass.cluster.preview import cached_outputs, preview
from rbass.errors import InputError
from rbass.runtime.progress import say
from rbass.storage import s3
from rbass.workflow.attempts import StepRecord
from rbass.workflow.extents import Extent
from rbass.workflow.models import pin_models
from rbass.workflow.object_store import ObjectStore
from rbass.workflow.pipeline import CORPUS_KEY, Pipeline


@dataclass(frozen=True)
class Target:
    system: str
    host: str | None
    images: Path


def show_plan(points: list[Pipeline]) -> None:
    plan, cached = make_plan(points, extents=_extents(points[0])), None
    try:
        if not s3.in_reach(plan.cluster.store):
            raise InputError(f"{plan.cluster.store} is out of reach")
        pinned = list(map(pin_corpus, points))
        exact = make_plan(pinned, models=_models(points, upload=False))
        names = [name for name in exact.parameters if name != "store"]
        cached = cached_outputs(exact, dict(zip(names, pinned, strict=True)))
    except InputError as error:
        say(f"What is cached is not known: {error}")
    print(preview(plan, cached))


def show_payload(points: list[Pipeline], target: Target) -> None:
    print(SERVERS[target.system].payload(_pinned_plan(points, target, upload=False)))


def submit(points: list[Pipeline], target: Target, wait: bool) -> None:
    _start(points, _pinned_plan(points, target, upload=bool(target.host)), target, wait)


def submit_pilot(params: Pipeline, target: Target) -> None:
    pilot = Pilot(params)
    plan = _pinned_plan([pilot.params], target, upload=bool(target.host))
    # No other run looks here, and so none can take its outputs for real ones.
    plan.parameters["store"] = store = f"{params.cluster.store.rstrip('/')}/pilots/{uuid4().hex}"
    run = _start([pilot.params], plan, target, wait=True)
    usages = {step.stage.name: StepRecord(store, run, step.name).usage() for step in plan.steps}
    print(pilot.report(usages, make_plan([params])))


def _start(points: list[Pipeline], plan: Plan, target: Target, wait: bool) -> str:
    """Returns the steps' `--run`, if it waits."""
    server = connect(target.system, target.host, plan.cluster.namespace)
    run = server.submit(plan, points[0].tracking.experiment)
    print(f"Run:    {server.link(run)}")
    print(f"MLflow: {plan.cluster.mlflow_url}/#/experiments")
    print(f"Status: rbass status {run}", flush=True)
    status.remember(run, target.system, target.host or "")
    return status.follow(server, run).id if wait else ""


def _pinned_plan(points: list[Pipeline], target: Target, upload: bool) -> Plan:
    pinned = list(map(pin_corpus, points))
    if not target.images.exists():
        raise InputError(
            f"{target.images}: no such file; `make push` writes it, and --images names it"
        )
    images = read_images(target.images, {s.extra for point in points for s in point.stages()})
    return make_plan(pinned, images, _models(points, upload), _extents(points[0]))


def _models(points: list[Pipeline], upload: bool) -> dict[str, str]:
    names = {name for point in points for stage in point.stages() for name in stage.models}
    cluster = points[0].cluster
    return pin_models(sorted(names), ObjectStore(cluster.store), cluster.models_in_store, upload)


def _extents(params: Pipeline) -> list[Extent]:
    """A clone may be submitted without its corpus, which only the remote needs."""
    if (path := params.user_paths().get(CORPUS_KEY)) and not Path(path).exists():
        say(f"{path}: is not here, so the pods ask for their default disk")
        return []
    return params.extents()
