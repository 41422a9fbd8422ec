"""`rbass submit --plan`."""

from collections.abc import Mapping
from itertools import groupby

from rbass.cluster.plan import Plan, Step
from rbass.cluster.tables import table
from rbass.workflow.object_store import ObjectStore
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.pod import output_key


def cached_outputs(plan: Plan, params: Mapping[str, Pipeline]) -> dict[str, str]:
    """By step, those that this source of rbass has stored. `params` are by the run's parameter."""
    store, outputs = ObjectStore(plan.cluster.store), dict[str, str]()
    for step in plan.steps:
        if not (step.is_shard or step.stage.is_report) and {*step.inputs.values()} <= {*outputs}:
            uris = {name: outputs[source] for name, source in step.inputs.items()}
            key = output_key(step.stage, params[step.parameter], uris, step.models)
            if output := store.recall_any(key):
                outputs[step.name] = output
    return outputs


def preview(plan: Plan, cached: Mapping[str, str] | None) -> str:
    """A line for each stage, however many shards and sweep points it has."""
    order = list(dict.fromkeys(step.stage.name for step in plan.steps))
    steps = sorted(plan.steps, key=lambda step: order.index(step.stage.name))
    rows = [_row([*own], cached) for _, own in groupby(steps, lambda step: step.stage.name)]
    titles = "stage", "runs", "shards", "GPUs", "CPUs", "memory", "disk", "image", "cached"
    return f"{table(titles, rows)}\n{len(steps)} pods, storing in {plan.cluster.store}"


def _row(steps: list[Step], cached: Mapping[str, str] | None) -> list[object]:
    first, runs = steps[0], [step.name for step in steps if not step.is_shard]
    needs, found = first.resources, sum(name in (cached or ()) for name in runs)
    return [
        first.stage.name,
        len(runs),
        first.shard.rpartition("/")[2],
        *(needs.gpus, needs.cpus, needs.memory, needs.disk),
        first.stage.extra,
        "" if cached is None else {0: "no", len(runs): "yes"}.get(found, f"{found} of {len(runs)}"),
    ]
