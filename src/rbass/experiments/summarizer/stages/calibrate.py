"""Chooses a policy and its threshold on validation, for a drop rate or a quality budget."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rbass.bass.blocks import Example
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference
from rbass.bass.policies.base import BeforeEncoder
from rbass.bass.policies.thresholds import DropRates, accepted, smoothed_losses
from rbass.bass.sweep import Choice, Sweep, judge_all
from rbass.corpus.records import Split
from rbass.errors import InputError
from rbass.experiments.summarizer.params import SelectParams
from rbass.experiments.summarizer.records import Row, System
from rbass.experiments.summarizer.stored import Examples
from rbass.experiments.summarizer.systems import load_models, policy_of
from rbass.metrics.rouge import rouge
from rbass.nn.device import Runtime
from rbass.params import Precision, SearchParams
from rbass.runtime.allocator import keep_few_kernels
from rbass.runtime.progress import progress, say
from rbass.runtime.timing import timed
from rbass.storage.files import write_json, write_jsonl
from rbass.workflow.job import Job
from rbass.workflow.parts import own_parts, part_lines, remove_parts

_CANDIDATES = 30


class Candidate(NamedTuple):
    system: str
    threshold: float
    dropped_pct: float
    rouge_l: float
    loss: float
    """In ROUGE-L against the same model with every block."""


class _Trial(NamedTuple):
    """A policy's relevance for each validation block, and the thresholds to try."""

    relevance: dict[str, list[float]]
    thresholds: list[float]


def run(
    job: Job,
    blocks: Path,
    systems: Sequence[System],
    select: SelectParams,
    search: SearchParams,
    part_size: int,
    precision: Precision,
    features: Path | None = None,
    **stages: Path,
) -> None:
    keep_few_kernels()
    runtime, examples = Runtime.choose(precision), Examples(blocks, "val", features)
    # Policies on one model share its searches, as they often keep the same blocks.
    models: list[tuple[Inference, dict[str, _Trial]]] = []
    for name, bundle in load_models(systems, stages, search, runtime).items():
        trials = {}
        for system in (each for each in systems if each.model == name):
            policy = policy_of(system, stages, runtime)
            assert isinstance(policy, BeforeEncoder)
            with timed("val"):
                judged = judge_all(policy, bundle, examples, runtime.searches_at_once)
            trials[system.name] = _trial(judged.relevance, select)
        models.append((Inference(bundle, runtime, runtime.searches_at_once), trials))

    summarized = Examples(blocks, "val", features, select.validation_size)
    splits: dict[Split, Iterator[Example]] = {"val": progress(summarized, "calibrating")}
    for path, part in own_parts(job, splits, part_size, lambda each: each.recording):
        lines: list[dict[str, Any]] = [{} for _ in part]
        for model, trials in models:
            encodings = Encodings(model.encode, runtime, job.scratch)
            for line, scored in zip(lines, _scored(part, trials, model, encodings), strict=True):
                line |= scored
        write_jsonl(path, lines)


def merge(
    job: Job, systems: Sequence[System], select: SelectParams, search: SearchParams, **inputs: Any
) -> None:
    lines = list(part_lines(job, "val"))
    remove_parts(job)
    candidates = [
        candidate
        for system in sorted(lines[0])
        for candidate in _candidates(system, [line[system] for line in lines])
    ]
    chosen, runtime = choose(candidates, select), Runtime.choose("fp32")
    (system,) = (each for each in systems if each.name == chosen.system)
    bundle = load_models([system], inputs, search, runtime)[system.model]
    bundle.policy, bundle.threshold = policy_of(system, inputs, runtime), chosen.threshold
    bundle.save(job.out / "bundle")
    row = Row(system=system.name, model=system.model, threshold=chosen.threshold, selected=True)
    tried = [each._asdict() for each in candidates]
    write_json(job.out / "selected.json", {"row": row.model_dump(), "validation": tried})
    figures = {"val_dropped_pct": chosen.dropped_pct, "val_rouge_l_loss": chosen.loss}
    job.log({"threshold": chosen.threshold, **figures}, 0)
    say(
        f"{chosen.system} at {chosen.threshold:.3g} drops {chosen.dropped_pct:.1f}% of the "
        f"validation blocks, for a loss of {chosen.loss:.2f} ROUGE-L"
    )


def choose(candidates: Sequence[Candidate], select: SelectParams) -> Candidate:
    if select.rouge_l_budget is None:
        aimed = (each for each in candidates if each.threshold or not select.drop_pct)
        return max(aimed, key=lambda each: each.rouge_l)
    allowed = (each for each in candidates if each.loss <= select.rouge_l_budget)
    return max(allowed, key=lambda each: (each.dropped_pct, each.rouge_l))


def _trial(relevance: dict[str, list[float]], select: SelectParams) -> _Trial:
    rates = DropRates(relevance.values())
    if select.drop_pct is not None and select.drop_pct > rates.at(1.0):
        raise InputError(
            f"select.drop_pct: at most {rates.at(1.0):.1f}% of the validation blocks can be "
            "dropped, as each recording keeps one"
        )
    aims = (
        np.linspace(0, rates.at(1.0), _CANDIDATES) if select.drop_pct is None else [select.drop_pct]
    )
    return _Trial(relevance, sorted({0.0, *map(rates.threshold, aims)}))


def _scored(
    part: Sequence[Example], trials: dict[str, _Trial], model: Inference, encodings: Encodings
) -> Iterator[dict[str, Any]]:
    """For each recording and policy: the threshold, dropped blocks and ROUGE-L of each try."""
    encodings.prepare(block for example in part for block in example.blocks)
    tries = [(system, at) for system, trial in trials.items() for at in trial.thresholds]
    choices = [
        Choice({each.id: accepted(trials[system].relevance[each.id], at) for each in part})
        for system, at in tries
    ]
    rows = Sweep(model, part, encodings).summarize(choices)
    for example in part:
        summaries, count = [row[example.id] for row in rows], len(example.blocks)
        scores = _rouge_l([each.text for each in summaries], example.summaries)
        line: dict[str, Any] = {system: {"blocks": count, "tries": []} for system in trials}
        for (system, at), summary, score in zip(tries, summaries, scores, strict=True):
            line[system]["tries"].append((at, count - len(summary.kept), score))
        yield line


def _candidates(system: str, lines: Sequence[Any]) -> Iterator[Candidate]:
    tries = np.array([line["tries"] for line in lines])
    rates = 100 * tries[..., 1].sum(axis=0) / sum(line["blocks"] for line in lines)
    scores = tries[..., 2].mean(axis=0).tolist()
    losses = [0.0, *smoothed_losses(scores[1:], scores[0]).tolist()]
    for figures in zip(tries[0, :, 0].tolist(), rates.tolist(), scores, losses, strict=True):
        yield Candidate(system, *figures)


def _rouge_l(texts: list[str], references: list[str]) -> list[float]:
    distinct = list(set(texts))
    scores = rouge(distinct, [references] * len(distinct), stem=False)["rouge_l"]
    return [scores[distinct.index(text)] for text in texts]
