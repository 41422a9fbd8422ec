"""`rbass stage`."""

import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rbass.errors import InputError, explain, printable
from rbass.runtime.extras import require_extra
from rbass.runtime.signals import TERMINATED, on_sigterm

app = typer.Typer()


@app.command()
def stage(
    name: Annotated[str, Argument(help="As in dvc.yaml.")],
    processes: Annotated[
        int, Option(min=1, help="Train in this many, one for each GPU; or run this many shards.")
    ] = 1,
    gpus: Annotated[int, Option(min=0, help="Fail unless this many GPUs work.")] = 0,
    store: Annotated[str | None, Option(help="Run from and to this S3 prefix, as pods do.")] = None,
    params: Annotated[str, Option(help="With --store: all parameters, as JSON.")] = "{}",
    run: Annotated[str, Option(help="With --store: names the MLflow parent run.")] = "manual",
    step: Annotated[str, Option(help="With --store: its name in `rbass status`.")] = "",
    given: Annotated[
        list[str] | None, Option("--input", help="With --store: NAME=URI of an earlier output.")
    ] = None,
    shard: Annotated[str, Option(help="With --store: K/N, or merge/N after those.")] = "1/1",
    models: Annotated[str, Option(help="With --store: each model's source, as JSON.")] = "{}",
    uri_file: Annotated[Path | None, Option(help="With --store: gets the output's URI.")] = None,
    defer_failure: Annotated[
        bool,
        Option("--defer-failure", help="Write a final failure to --uri-file, and exit with 0."),
    ] = False,
) -> None:
    """Run one stage, of the project in this folder or in a pod."""
    started = time.monotonic()
    require_extra("pipeline", "stage")
    from rbass.experiments.projects import load_pipeline, pipeline_of_pod
    from rbass.workflow import local, pod
    from rbass.workflow.hardware import keep_to_cpu_limit
    from rbass.workflow.runner import Launch

    if store is None and (given or uri_file or shard != "1/1" or params != "{}" or models != "{}"):
        raise InputError("--params, --input, --shard, --models and --uri-file need --store")
    # Under torchrun, the process that started it defers.
    deferred = uri_file if defer_failure and "RANK" not in os.environ else None
    with _statuses_of_a_pod(deferred) if store else nullcontext():
        pipeline = load_pipeline() if store is None else pipeline_of_pod(params)
        chosen = pipeline.stage(name)
        require_extra(chosen.extra, f"the stage {name}")
        shards = processes if store is None and chosen.fans_out else 1
        if max(processes, int(os.environ.get("WORLD_SIZE", 1))) > shards and not chosen.trains:
            raise InputError(f"{name}: cannot run in several processes")
        keep_to_cpu_limit(processes // shards)
        if processes > shards and "RANK" not in os.environ:
            return _run_trainers(name, processes)
        launch = Launch(started, gpus, shards)
        with on_sigterm(lambda: sys.exit(TERMINATED)):
            if store is None:
                return local.run_stage(pipeline, name, launch)
            order = pod.Order(store, run, step, given or [], shard, models)
            uri = pod.run_step(pipeline, name, order, launch)
        if uri:
            print(uri)
            _write(uri_file, uri)


@contextmanager
def _statuses_of_a_pod(deferred: Path | None) -> Iterator[None]:
    """The exit status tells the cluster whether to try again."""
    from rbass.workflow.attempts import TRY_AGAIN, is_final

    try:
        yield
    except Exception as error:
        if is_final(error) and not deferred:
            raise
        if not isinstance(error, InputError | OSError):
            traceback.print_exc()
            sys.exit(TRY_AGAIN)
        print(line := f"rbass: {printable(explain(error))}", file=sys.stderr)
        if not is_final(error):
            sys.exit(TRY_AGAIN)
        _write(deferred, line)


def _run_trainers(name: str, processes: int) -> None:
    """Starts this command again under torchrun, which itself would exit with 1 for any cause."""
    from torch.distributed import run
    from torch.distributed.elastic.multiprocessing import SignalException
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

    from rbass.workflow.attempts import FINAL_STATUSES, TRY_AGAIN
    from rbass.workflow.job import SECONDS_TO_STOP

    os.environ.setdefault("TORCH_ELASTIC_SHUTDOWN_TIMEOUT", str(SECONDS_TO_STOP))
    options = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
    try:
        run.run(run.parse_args([*options, "-m", "rbass", "--", *sys.argv[1:]]))
    except SignalException as stop:
        sys.exit(128 + stop.sigval)
    except ChildFailedError as error:
        if {each.exitcode for each in error.failures.values()} & {*FINAL_STATUSES}:
            raise InputError(f"{name}: one of its processes failed, as said above") from None
        sys.exit(TRY_AGAIN)


def _write(path: Path | None, text: str) -> None:
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
