"""Summarizes one split under every policy, encoding each block once."""

import filecmp
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rbass.data.parts import own_parts, part_lines, remove_parts
from rbass.data.stored import Examples, read_labels, read_outputs, read_rows
from rbass.files import write_json, write_jsonl
from rbass.job import Job, progress
from rbass.model.bundle import WEIGHTS, Bundle, load_gate
from rbass.model.controls import Kept, fractional_k, opening_blocks, random_blocks
from rbass.model.encodings import Encodings
from rbass.model.gate import Gate
from rbass.model.runtime import Runtime
from rbass.model.search import Search
from rbass.model.summarizer import Choice, Summarizer
from rbass.params import LABEL_KINDS, DecodeParams, Precision, SearchParams
from rbass.records import Example, Labels, Outputs, Row

Plan = Iterator[tuple[Row, Choice]]


@dataclass
class _Model:
    bundle: Bundle
    search: Search
    gates: dict[Gate, str] = field(default_factory=dict)


def run(
    job: Job,
    blocks: Path,
    bass: Path,
    labels_lexical: Path,
    labels_semantic: Path,
    gate_lexical: Path,
    gate_semantic: Path,
    decode: DecodeParams,
    search: SearchParams,
    part_size: int,
    seed: int,
    precision: Precision,
    features: Path | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    gates = {"gate_lexical": gate_lexical / "bundle", "gate_semantic": gate_semantic / "bundle"}
    models = _load_models(bass / "bundle", gates, runtime, decode.batch_size)
    labelled = zip(
        progress(Examples(blocks, decode.split, features), "recordings"),
        read_labels(labels_lexical, decode.split),
        read_labels(labels_semantic, decode.split),
        strict=True,
    )
    for path, part in own_parts(job, {decode.split: labelled}, part_size):
        recordings = {example.id: example.blocks for example, _, _ in part}
        counts = {name: len(cut) for name, cut in recordings.items()}
        encodings = Encodings(models[0].bundle.backbone, runtime, job.scratch)
        encodings.prepare(chain.from_iterable(recordings.values()))
        outputs = {name: Outputs(id=name, blocks=count) for name, count in counts.items()}
        rows = []
        for model in models:
            summarizer = Summarizer(model.search, model.bundle.memory_size, recordings, encodings)
            plan = list(_without_gates(part, counts, seed)) if model is models[0] else []
            for (gate, threshold), choice in summarizer.sweep(
                model.gates, decode.thresholds
            ).items():
                row = Row(system=model.gates[gate], threshold=threshold)
                plan += _with_controls(row, choice, counts, seed)
            results = summarizer.summarize([choice for _, choice in plan], search)
            for (row, _), summaries in zip(plan, results, strict=True):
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


def _load_models(
    bass: Path, gates: Mapping[str, Path], runtime: Runtime, batch_size: int
) -> list[_Model]:
    """BASS first. A gate runs on it, unless `adapt` gave the gate a decoder of its own."""

    def load(folder: Path) -> _Model:
        bundle = Bundle.load(folder, runtime)
        return _Model(bundle, Search(bundle.backbone, runtime, batch_size))

    models = [load(bass)]
    for system, folder in gates.items():
        if adapted := not filecmp.cmp(folder / WEIGHTS, bass / WEIGHTS, shallow=False):
            models.append(load(folder))
        models[-1 if adapted else 0].gates[load_gate(folder, runtime)] = system
    return models


def _without_gates(
    part: Sequence[tuple[Example, Labels, Labels]], counts: Mapping[str, int], seed: int
) -> Plan:
    yield Row(system="bass"), Choice({name: tuple(range(count)) for name, count in counts.items()})
    yield Row(system="first_block"), Choice(dict.fromkeys(counts, (0,)))
    for position, kind in enumerate(LABEL_KINDS):
        kept: Kept = {example.id: labels[position].kept for example, *labels in part}
        yield from _with_controls(Row(system=f"oracle_{kind}"), Choice(kept), counts, seed)


def _with_controls(row: Row, choice: Choice, counts: Mapping[str, int], seed: int) -> Plan:
    total = sum(map(len, choice.kept.values()))
    yield row, choice
    yield Row(system="random", matched_to=row.name), Choice(random_blocks(counts, total, seed))
    yield Row(system="first_k", matched_to=row.name), Choice(opening_blocks(counts, total, seed))
