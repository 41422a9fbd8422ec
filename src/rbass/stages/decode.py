"""Summarizes one split under every policy, encoding each block once."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path

from rbass.data.parts import own_parts, part_lines, remove_parts
from rbass.data.stored import Examples, read_labels, read_outputs, read_rows
from rbass.job import Job, progress
from rbass.model.controls import Kept, fractional_k
from rbass.model.copies import Query, checksum
from rbass.model.encodings import Encodings
from rbass.model.summarizer import Choice, Summarizer
from rbass.nn.runtime import Runtime
from rbass.params import DecodeParams, Params, Precision, SearchParams
from rbass.records import Example, Outputs, Row, Summary
from rbass.runtime.allocator import keep_few_kernels
from rbass.stages import preflight
from rbass.stages.lineup import Lineup, Model, Systems
from rbass.storage.files import write_json, write_jsonl

Results = Iterator[tuple[Row, dict[str, Summary]]]


def run(
    job: Job,
    blocks: Path,
    systems: Systems,
    decode: DecodeParams,
    search: SearchParams,
    part_size: int,
    seed: int,
    precision: Precision,
    features: Path | None = None,
    project: Params | None = None,
    **stages: Path,
) -> None:
    """`stages` are the outputs of those that label, train and calibrate."""
    keep_few_kernels()
    runtime = Runtime.choose(decode.precision or precision)
    lineup = Lineup(stages, systems, decode, search, runtime)
    if project and not job.shard.number:
        # The search may have changed since the model was trained.
        backbone = lineup.models[0].writer.bundle.backbone
        preflight.check(backbone, {decode.split: Examples(blocks, decode.split)}, project)
    labelled = zip(
        progress(Examples(blocks, decode.split, features), "recordings"),
        *(read_labels(stages[f"labels_{kind}"], decode.split) for kind in lineup.kinds),
        strict=True,
    )
    for path, part in own_parts(job, {decode.split: labelled}, part_size):
        examples = [example for example, *_ in part]
        oracles = {
            kind: {example.id: labels[position].kept for example, *labels in part}
            for position, kind in enumerate(lineup.kinds)
        }
        outputs = {each.id: Outputs(id=each.id, blocks=len(each.blocks)) for each in examples}
        rows = []
        for row, summaries in _results(lineup, examples, oracles, seed, runtime, job.scratch):
            rows.append(row.model_dump())
            for name, summary in summaries.items():
                outputs[name].summaries[row.name] = summary
        write_jsonl(path, (each.model_dump() for each in outputs.values()))
        write_json(job.out / "rows.json", rows)


def _results(
    lineup: Lineup,
    examples: Sequence[Example],
    oracles: dict[str, Kept],
    seed: int,
    runtime: Runtime,
    scratch: Path,
) -> Results:
    recordings = {example.id: example.blocks for example in examples}
    counts = {name: len(blocks) for name, blocks in recordings.items()}
    encodings = Encodings(lineup.models[0].writer.encode, runtime, scratch)
    encodings.prepare(chain.from_iterable(recordings.values()))
    for model in lineup.models:
        if model.writer.bundle.backbone.reads_whole:
            yield from _whole(model, examples, Encodings(model.writer.encode, runtime, scratch))
            continue
        summarizer = Summarizer(model.writer, recordings, encodings)
        plan = list(lineup.plan(model, summarizer, counts, oracles, seed))
        results = summarizer.summarize([choice for _, choice in plan])
        yield from zip((row for row, _ in plan), results, strict=True)
        yield from _consensus(model, examples)


def _whole(model: Model, examples: Sequence[Example], encodings: Encodings) -> Results:
    recordings = {example.id: example.joined().blocks for example in examples}
    summarizer = Summarizer(model.writer, recordings, encodings)
    (summaries,) = summarizer.summarize([Choice(dict.fromkeys(recordings, (0,)))])
    for example in examples:
        summaries[example.id].kept = tuple(range(len(example.blocks)))
    yield Row(system=model.name, model=model.name), summaries


def _consensus(model: Model, examples: Sequence[Example]) -> Results:
    """The neighbours' vote without the model, which shows what the model adds."""
    if not (library := model.writer.bundle.library):
        return
    summaries = {}
    for some in batched(examples, model.writer.search.batch_size):
        started = time.perf_counter()
        transcripts = ([block.text for block in each.blocks] for each in some)
        queries = [Query(texts, checksum(texts)) for texts in transcripts]
        texts = [each.elect() for each in library.neighbours(queries)]
        seconds = (time.perf_counter() - started) / len(some)
        for example, text in zip(some, texts, strict=True):
            kept = tuple(range(len(example.blocks)))
            summaries[example.id] = Summary(text=text, kept=kept, seconds=seconds)
    yield Row(system="consensus", model=model.name), summaries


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
