"""Summarizes one split under every policy, encoding each block once."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rbass.bass.policies.controls import Kept, fractional_k
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.params import DecodeParams, Params
from rbass.experiments.summarizer.records import Outputs, Row, System
from rbass.experiments.summarizer.stored import Examples, read_labels, read_outputs, read_rows
from rbass.experiments.summarizer.systems import Comparison
from rbass.nn.device import Runtime
from rbass.params import Precision, SearchParams
from rbass.runtime.allocator import keep_few_kernels
from rbass.runtime.progress import progress
from rbass.storage.files import read_json, write_json, write_jsonl
from rbass.workflow.job import Job
from rbass.workflow.parts import own_parts, part_lines, remove_parts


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
    selected = Row(**read_json(calibrate / "selected.json")["row"]) if calibrate else None
    comparison = Comparison(systems, stages, decode, search, selected, seed, runtime)
    if not job.shard.number:
        # The search may have changed since the model was trained.
        backbone = comparison.models["bass"].bundle.backbone
        preflight.check(backbone, {decode.split: Examples(blocks, decode.split)}, project)
    labelled = zip(
        progress(Examples(blocks, decode.split, features), "recordings"),
        *(read_labels(stages[stage], decode.split) for stage in oracles.values()),
        strict=True,
    )
    for path, part in own_parts(job, {decode.split: labelled}, part_size, lambda e: e[0].recording):
        examples = [example for example, *_ in part]
        outputs = {each.id: Outputs(id=each.id, blocks=len(each.blocks)) for each in examples}
        fixed: dict[str, Kept] = {"first_block": dict.fromkeys(outputs, (0,))}
        for position, name in enumerate(oracles):
            fixed[name] = {example.id: labels[position].kept for example, *labels in part}
        rows = []
        for row, summaries in comparison.results(examples, fixed, job.scratch):
            rows.append(row.model_dump())
            for name, summary in summaries.items():
                outputs[name].summaries[row.name] = summary
        write_jsonl(path, (each.model_dump() for each in outputs.values()))
        write_json(job.out / "rows.json", rows)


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
