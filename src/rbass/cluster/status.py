"""A submitted run's state: once, or until it ends."""

import re
import time
from textwrap import indent

from pydantic import BaseModel

from rbass.cluster.clients import Server, Status, StepState, connect
from rbass.errors import InputError, printable
from rbass.runtime.progress import say
from rbass.storage import s3
from rbass.storage.files import write_json
from rbass.workflow.attempts import StepRecord
from rbass.workflow.project import STATE

_SUBMITTED = STATE / "submitted"
_POLL_SECONDS = 5
# Ten minutes, in which a broken port-forward can be restarted.
_FAILED_POLLS = 120


class _Submission(BaseModel):
    system: str
    host: str


def remember(run: str, system: str, host: str) -> None:
    _SUBMITTED.mkdir(parents=True, exist_ok=True)
    write_json(_SUBMITTED / f"{run}.json", _Submission(system=system, host=host).model_dump())


def show(run: str, system: str | None, host: str | None, namespace: str) -> bool:
    """Returns whether the run has failed."""
    if not re.fullmatch(r"\w[\w.-]*", run):
        raise InputError(f"{run}: not the name of a run, as `rbass submit` prints it")
    if (saved := _SUBMITTED / f"{run}.json").exists():
        known = _Submission.model_validate_json(saved.read_bytes())
        system, host = system or known.system, host or known.host
    if not system:
        raise InputError(f"{run}: was not submitted from this folder; give --to and --host")
    status = connect(system, host, namespace).status(run)
    print(printable(f"{run}: {status.state}"))
    for name, step in status.steps.items():
        print(_line(name, step))
    _show_failures(status)
    return status.succeeded is False


def follow(server: Server, run: str) -> Status:
    """Prints each step's state as it changes, and fails if the run does."""
    shown: dict[str, StepState] = {}
    failures = 0
    while True:
        try:
            status = server.status(run)
        except InputError as error:
            if (failures := failures + 1) > _FAILED_POLLS:
                raise InputError(f"{error}; the run itself goes on") from None
            say(str(error))
        else:
            failures = 0
            for name, step in status.steps.items():
                if step != shown.get(name, StepState("Waiting")):
                    shown[name] = step
                    print(time.strftime("%H:%M:%S"), _line(name, step), flush=True)
            if status.succeeded:
                return status
            if status.succeeded is not None:
                _show_failures(status)
                raise InputError(f"{run}: {status.state}")
        time.sleep(_POLL_SECONDS)


def _line(name: str, step: StepState) -> str:
    attempt = f" (attempt {step.attempts})" * (step.attempts > 1)
    message = "".join(step.message.splitlines()[:1])
    return printable(f"{name:<32}{step.state}{attempt}  {message}".rstrip())


def _show_failures(status: Status) -> None:
    """From the store, which outlives the pods. The server may know what never got there."""
    failed = [name for name, step in status.steps.items() if step.failed]
    store = status.store if failed and status.store and s3.in_reach(status.store) else None
    # On Kubeflow, a shard that has failed shows only in its merge.
    shards = [n for n in status.steps if n.rpartition("-shard-")[0] in failed and n not in failed]
    for name in (*shards, *failed):
        lines = StepRecord(store, status.id, name).last_lines() if store else ""
        if lines := lines or status.steps[name].message * (name in failed):
            print(f"\nThe last lines of {name}:")
            print(indent("\n".join(map(printable, lines.splitlines())), "  "))
    if failed and not store:
        say("the store is out of reach, and may hold more of the failed steps' lines")
