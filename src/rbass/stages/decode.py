"""Summarizes one split under every policy, encoding each block once."""

import filecmp
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rbass.data.parts import own_parts, part_lines, remove_parts
from rbass.data.stored import Examples, read_labels, read_outputs, read_rows
from rbass.files import read_json, write_json, write_jsonl
from rbass.job import Job, progress
from rbass.model.bundle import WEIGHTS, Bundle, load_policies
from rbass.model.controls import Kept, fractional_k, opening_blocks, random_blocks
from rbass.model.encodings import Encodings, frozen_encoder
from rbass.model.gate import Gate
from rbass.model.runtime import Runtime
from rbass.model.scout import Scout
from rbass.model.search import Search
from rbass.model.summarizer import Choice, Summarizer
from rbass.params import LABEL_KINDS, DecodeParams, Precision, SearchParams
from rbass.records import Example, Labels, Outputs, Row

Plan = Iterator[tuple[Row, Choice]]


@dataclass
class _Model:
    """A decoder, and the policies that run on it, by the kind of their labels."""

    bundle: Bundle
    search: Search
    gates: dict[str, Gate] = field(default_factory=dict)
    scouts: dict[str, Scout] = field(default_factory=dict)


def run(
    job: Job,
    blocks: Path,
    bass: Path,
    labels_lexical: Path,
    labels_semantic: Path,
    decode: DecodeParams,
    search: SearchParams,
    part_size: int,
    seed: int,
    precision: Precision,
    features: Path | None = None,
    calibrate: Path | None = None,
    **policies: Path,
) -> None:
    """`policies` are the outputs of the gates' and the scouts' stages."""
    runtime = Runtime.choose(decode.precision or precision)
    models = _load_models(bass, policies, runtime, decode.batch_size)
    selected = Row(**read_json(calibrate / "selected.json")["row"]) if calibrate else None
    encode = frozen_encoder(models[0].bundle.backbone, runtime)
    labelled = zip(
        progress(Examples(blocks, decode.split, features), "recordings"),
        read_labels(labels_lexical, decode.split),
        read_labels(labels_semantic, decode.split),
        strict=True,
    )
    for path, part in own_parts(job, {decode.split: labelled}, part_size):
        recordings = {example.id: example.blocks for example, _, _ in part}
        counts = {name: len(cut) for name, cut in recordings.items()}
        encodings = Encodings(encode, runtime, job.scratch)
        encodings.prepare(chain.from_iterable(recordings.values()))
        outputs = {name: Outputs(id=name, blocks=count) for name, count in counts.items()}
        rows = []
        for model in models:
            summarizer = Summarizer(model.bundle, model.search, recordings, encodings)
            plan = list(_unlearned(part, counts)) if model is models[0] else []
            plan += _learned(model, summarizer, decode.thresholds, selected)
            plan = list(_with_controls(plan, counts, seed))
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
    bass: Path, policies: Mapping[str, Path], runtime: Runtime, batch_size: int
) -> list[_Model]:
    """BASS first. A policy runs on it, unless `adapt` gave its labels a decoder of their own."""

    def load(stage: Path) -> _Model:
        bundle = Bundle.load(stage / "bundle", runtime)
        return _Model(bundle, Search(bundle.backbone, runtime, batch_size))

    models = [load(bass)]
    for kind in LABEL_KINDS:
        gate, scout = policies[f"gate_{kind}"], policies.get(f"scout_{kind}")
        own, base = (stage / "bundle" / WEIGHTS for stage in (gate, bass))
        if adapted := not filecmp.cmp(own, base, shallow=False):
            models.append(load(gate))
        model = models[-1 if adapted else 0]
        model.gates[kind] = load_policies(gate / "bundle", runtime)["gate"]
        if scout:
            model.scouts[kind] = load_policies(scout / "bundle", runtime)["scout"]
    return models


def _unlearned(part: Sequence[tuple[Example, Labels, Labels]], counts: Mapping[str, int]) -> Plan:
    yield Row(system="bass"), Choice({name: tuple(range(count)) for name, count in counts.items()})
    yield Row(system="first_block"), Choice(dict.fromkeys(counts, (0,)))
    for position, kind in enumerate(LABEL_KINDS):
        kept: Kept = {example.id: labels[position].kept for example, *labels in part}
        yield Row(system=f"oracle_{kind}"), Choice(kept)


def _learned(
    model: _Model, summarizer: Summarizer, thresholds: Sequence[float], selected: Row | None
) -> Plan:
    gated = summarizer.sweep(model.gates.values(), thresholds)
    for kind, gate in model.gates.items():
        scout = f"scout_{kind}"
        scouted = summarizer.scout(model.scouts[kind]) if model.scouts else None
        for threshold in thresholds:
            row, choice = Row(system=f"gate_{kind}", threshold=threshold), gated[gate, threshold]
            yield row, choice
            if scouted:
                yield Row(system=scout, matched_to=row.name), scouted.best(choice.total)
        if scouted:
            yield from ((Row(system=scout, threshold=at), scouted.above(at)) for at in thresholds)
            if selected and selected.system == scout:
                assert selected.threshold is not None
                yield selected, scouted.above(selected.threshold)


def _with_controls(
    plan: Sequence[tuple[Row, Choice]], counts: Mapping[str, int], seed: int
) -> Plan:
    for row, choice in plan:
        yield row, choice
        if not row.matched_to and row.system not in ("bass", "first_block"):
            for system, keep in (("random", random_blocks), ("first_k", opening_blocks)):
                yield (
                    Row(system=system, matched_to=row.name),
                    Choice(keep(counts, choice.total, seed)),
                )
