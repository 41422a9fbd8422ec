"""Summarizes one split under every policy, encoding each block once."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path

from rbass.bass.blocks import Example, Output
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference
from rbass.bass.policies.controls import Kept, fractional_k
from rbass.bass.retrieval.copies import Query, checksum
from rbass.bass.sweep import Choice, Sweep
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.params import DecodeParams, Params
from rbass.experiments.summarizer.records import Outputs, Row, System
from rbass.experiments.summarizer.stored import Examples, read_labels, read_outputs, read_rows
from rbass.experiments.summarizer.systems import (
    choices,
    controls,
    load_models,
    policy_of,
)
from rbass.nn.device import Runtime
from rbass.params import Precision, SearchParams
from rbass.runtime.allocator import keep_few_kernels
from rbass.runtime.progress import progress
from rbass.storage.files import read_json, write_json, write_jsonl
from rbass.workflow.job import Job
from rbass.workflow.parts import own_parts, part_lines, remove_parts

Results = Iterator[tuple[Row, dict[str, Output]]]


def run(
    job: Job,
    blocks: Path,
    systems: Sequence[System],
    oracles: dict[str, str],
    decode: DecodeParams,
    search: SearchParams,
    part_size: int,
    seed: int,
    precision: Precision,
    project: Params,
    features: Path | None = None,
    calibrate: Path | None = None,
    **stages: Path,
) -> None:
    """`oracles` gives each one's stage of labels, and `stages` every named stage's output."""
    keep_few_kernels()
    runtime = Runtime.choose(decode.precision or precision)
    bundles = load_models(systems, stages, search, runtime)
    if not job.shard.number:
        # The search may have changed since the model was trained.
        backbone = bundles["bass"].backbone
        preflight.check(backbone, {decode.split: Examples(blocks, decode.split)}, project)
    models: dict[str, Inference] = {}
    for system in systems:
        if system.model not in models:
            shared = models[system.encoder].encode if system.encoder in models else None
            models[system.model] = Inference(
                bundles[system.model], runtime, decode.batch_size, shared
            )
    policies = {system: policy_of(system, stages, runtime) for system in systems}
    selected = Row(**read_json(calibrate / "selected.json")["row"]) if calibrate else None

    def results(examples: Sequence[Example], fixed: dict[str, Kept]) -> Results:
        encodings: dict[str, Encodings] = {}
        counts = {each.id: len(each.blocks) for each in examples}
        for name, model in models.items():
            own = {system: policy for system, policy in policies.items() if system.model == name}
            read = {each.id: model.bundle.backbone.as_read(each).blocks for each in examples}
            if (encoder := next(iter(own)).encoder) not in encodings:
                encodings[encoder] = Encodings(model.encode, runtime, job.scratch)
                encodings[encoder].prepare(chain.from_iterable(read.values()))
            sweep = Sweep(model, read, encodings[encoder])
            tried = [(Row(system=n), Choice(kept)) for n, kept in fixed.items() if name == "bass"]
            tried += choices(own, sweep, decode.thresholds, selected)
            plan = [(Row(system=name, model=name), Choice({n: _all(len(read[n])) for n in read}))]
            for row, choice in tried:
                if decode.wants("selected" if row.selected else row.system):
                    plan += [(row, choice), *controls(row, choice, counts, seed)]
            summaries = sweep.summarize([choice for _, choice in plan])
            for example, output in summaries[0].items():
                output.kept = _all(counts[example])
            yield from zip((row for row, _ in plan), summaries, strict=True)
            yield from _consensus(name, model, examples)

    labelled = zip(
        progress(Examples(blocks, decode.split, features), "recordings"),
        *(read_labels(stages[stage], decode.split) for stage in oracles.values()),
        strict=True,
    )
    for path, part in own_parts(job, {decode.split: labelled}, part_size):
        examples = [example for example, *_ in part]
        outputs = {each.id: Outputs(id=each.id, blocks=len(each.blocks)) for each in examples}
        fixed: dict[str, Kept] = {"first_block": dict.fromkeys(outputs, (0,))}
        for position, name in enumerate(oracles):
            fixed[name] = {example.id: labels[position].kept for example, *labels in part}
        rows = []
        for row, summaries in results(examples, fixed):
            rows.append(row.model_dump())
            for name, summary in summaries.items():
                outputs[name].summaries[row.name] = summary
        write_jsonl(path, (each.model_dump() for each in outputs.values()))
        write_json(job.out / "rows.json", rows)


def _all(count: int) -> tuple[int, ...]:
    return tuple(range(count))


def _consensus(name: str, model: Inference, examples: Sequence[Example]) -> Results:
    """The neighbours' choice without the model, which shows what the model adds."""
    if not (index := model.bundle.retrieval):
        return
    summaries = {}
    for some in batched(examples, model.search.batch_size):
        started = time.perf_counter()
        transcripts = ([block.text for block in each.blocks] for each in some)
        queries = [Query(texts, checksum(texts)) for texts in transcripts]
        texts = [each.minimum_risk() for each in index.neighbours(queries)]
        seconds = (time.perf_counter() - started) / len(some)
        for each, text in zip(some, texts, strict=True):
            summaries[each.id] = Output(text=text, kept=_all(len(each.blocks)), seconds=seconds)
    yield Row(system="consensus", model=name), summaries


def merge(job: Job, decode: DecodeParams, **_: object) -> None:
    write_jsonl(job.out / "summaries.jsonl", part_lines(job, decode.split))
    remove_parts(job)
    counts = []
    kept: Counter[str] = Counter()
    for outputs in read_outputs(job.out):
        counts.append(outputs.blocks)
        kept.update({name: len(summary.kept) for name, summary in outputs.summaries.items()})
    rows = read_rows(job.out)
    for row in rows:
        row.k = fractional_k(counts, kept[row.name]) if row.system == "first_k" else None
    write_json(job.out / "rows.json", [row.model_dump() for row in rows])
