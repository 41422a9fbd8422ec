"""The rows of the table: each model under each of its policies, with their controls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from rbass.bass.bundle import Bundle, load_policy
from rbass.bass.policies import POLICIES
from rbass.bass.policies.base import AfterEncoder, BeforeEncoder, Policy
from rbass.bass.policies.controls import opening_blocks, random_blocks
from rbass.bass.sweep import Choice, Sweep
from rbass.experiments.summarizer.records import Row, System
from rbass.nn.device import Runtime
from rbass.params import SearchParams

Choices = Iterator[tuple[Row, Choice]]


def load_models(
    systems: Sequence[System], stages: Mapping[str, Path], search: SearchParams, runtime: Runtime
) -> dict[str, Bundle]:
    names = dict.fromkeys(system.model for system in systems)
    return {
        name: replace(Bundle.load(stages[name] / "bundle", runtime), search=search)
        for name in names
    }


def policy_of(system: System, stages: Mapping[str, Path], runtime: Runtime) -> Policy | None:
    if system.trained_in:
        stage, _, folder = system.trained_in.partition("/")
        return load_policy(stages[stage] / folder, runtime)
    return resolve_name(POLICIES[system.policy])() if system.policy else None


def choices(
    policies: Mapping[System, Policy | None],
    sweep: Sweep,
    thresholds: Sequence[float],
    selected: Row | None,
) -> Choices:
    """What each of one model's policies keeps at each threshold."""
    late = [each for each in policies.values() if isinstance(each, AfterEncoder)]
    gated = sweep.after_encoder(late, thresholds)
    judged = {
        s: sweep.before_encoder(p) for s, p in policies.items() if isinstance(p, BeforeEncoder)
    }
    for system, policy in policies.items():
        for at in thresholds if policy else ():
            row = Row(system=system.name, threshold=at, model=system.model)
            choice = (
                gated[policy, at] if isinstance(policy, AfterEncoder) else judged[system].above(at)
            )
            yield row, choice
            for other in (each for each in judged if each.matched_to == system.name):
                matched = Row(system=other.name, matched_to=row.name, model=system.model)
                yield matched, judged[other].best(choice.total)
        if selected and (selected.system, selected.model) == (system.name, system.model):
            assert selected.threshold is not None
            yield selected, judged[system].above(selected.threshold)


def controls(row: Row, choice: Choice, counts: Mapping[str, int], seed: int) -> Choices:
    """As many blocks as the row keeps, chosen by chance and by position."""
    if not row.matched_to and row.system != "first_block":
        for system, keep in (("random", random_blocks), ("first_k", opening_blocks)):
            control = Row(system=system, matched_to=row.name, model=row.model)
            yield control, Choice(keep(counts, choice.total, seed))
