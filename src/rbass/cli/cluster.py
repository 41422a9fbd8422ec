"""The commands that run a project on a cluster."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rbass.cli.process import unwind_on_signals
from rbass.errors import InputError
from rbass.runtime.extras import require_extra

app = typer.Typer()
System = Annotated[Literal["kubeflow", "argo"] | None, Option(help="Which system runs the pods.")]
Host = Annotated[str | None, Option(help="The URL of its API server.")]


@app.command()
def submit(
    to: System = None,
    host: Host = None,
    images: Annotated[Path, Option(help="Written by `make push`.")] = Path("images.lock"),
    sweep: Annotated[str | None, Option(help="KEY=VALUE,VALUE: run each of these.")] = None,
    plan: Annotated[bool, Option("--plan", help="Print the stages and their resources.")] = False,
    pilot: Annotated[
        bool, Option("--pilot", help="Try every stage briefly; without --to, on this machine.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what would be sent.")] = False,
    wait: Annotated[bool, Option("--wait", help="Show each step's state until the end.")] = False,
) -> None:
    """Run the project in this folder on a Kubernetes cluster."""
    require_extra("cluster" if to else "pipeline", "submit")
    from rbass.cluster import submit
    from rbass.cluster.pilot import Pilot
    from rbass.cluster.pinning import sweep as swept
    from rbass.experiments.projects import load_pipeline
    from rbass.workflow.object_store import use_forwarded_store

    if pilot and sweep:
        raise InputError("--pilot tries one set of parameters, so it takes no --sweep")
    params = load_pipeline()
    use_forwarded_store(params.cluster.store)
    points = [Pilot(params).params] if pilot and (plan or dry_run) else swept(params, sweep)
    if plan:
        return submit.show_plan(points)
    if not to:
        if not pilot or host or dry_run:
            raise InputError("give --to argo or --to kubeflow; only --plan and --pilot need none")
        unwind_on_signals()
        here = Pilot(params)
        return print(here.report(here.run_here(), None))
    target = submit.Target(to, host, images)
    if dry_run:
        submit.show_payload(points, target)
    elif pilot:
        submit.submit_pilot(params, target)
    else:
        submit.submit(points, target, wait)


@app.command()
def status(
    run: Annotated[str, Argument(help="As `rbass submit` printed it.")],
    to: System = None,
    host: Host = None,
) -> None:
    """Show each step of a submitted run, and a failed step's last lines."""
    require_extra("cluster", "status")
    from rbass.cluster.status import show
    from rbass.experiments.projects import load_pipeline
    from rbass.workflow.object_store import use_forwarded_store

    cluster = load_pipeline().cluster
    use_forwarded_store(cluster.store)
    raise typer.Exit(int(show(run, to, host, cluster.namespace)))
