"""Summarizes one split under every policy, encoding each block once."""

import filecmp
from collections import defaultdict
from collections.abc import Iterator
from itertools import batched, chain
from pathlib import Path

from rbass.data.stored import Examples, read_labels, write_rows
from rbass.job import Job, progress
from rbass.model.bundle import WEIGHTS, Bundle, load_gate
from rbass.model.controls import Kept, opening_blocks, random_blocks
from rbass.model.encodings import Encodings
from rbass.model.runtime import Runtime
from rbass.model.summarizer import Choice, Summarizer
from rbass.params import DecodeParams, Precision, SearchParams
from rbass.records import Row

_BLOCKS_AT_ONCE = 1024
Plan = list[tuple[Row, Choice]]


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
    seed: int,
    precision: Precision,
    features: Path | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    recordings = {each.id: each.blocks for each in Examples(blocks, decode.split, features)}
    counts = {name: len(cut) for name, cut in recordings.items()}
    base = Bundle.load(bass / "bundle", runtime)
    encodings = Encodings(base.backbone, runtime, job.scratch)
    all_blocks = list(batched(chain.from_iterable(recordings.values()), _BLOCKS_AT_ONCE))
    for batch in progress(all_blocks, "encoding"):
        encodings.prepare(batch)

    # A gate runs on BASS itself, unless `adapt` gave it a decoder of its own.
    gates_of: dict[Path, dict[str, Path]] = defaultdict(dict, {bass: {}})
    for system, folder in (("gate_lexical", gate_lexical), ("gate_semantic", gate_semantic)):
        same = filecmp.cmp(folder / "bundle" / WEIGHTS, bass / "bundle" / WEIGHTS, shallow=False)
        gates_of[bass if same else folder][system] = folder / "bundle"

    rows = []
    for model, gate_folders in gates_of.items():
        bundle = base if model == bass else Bundle.load(model / "bundle", runtime)
        summarizer = Summarizer(bundle, recordings, encodings, runtime, decode.batch_size)
        plan: Plan = []
        if model == bass:
            plan.append((Row(system="bass"), Choice({n: tuple(range(counts[n])) for n in counts})))
            plan.append((Row(system="first_block"), Choice(dict.fromkeys(counts, (0,)))))
            for kind, folder in (("lexical", labels_lexical), ("semantic", labels_semantic)):
                kept: Kept = {n: each.kept for n, each in read_labels(folder, decode.split).items()}
                plan += _with_controls(Row(system=f"oracle_{kind}"), Choice(kept), counts, seed)
        if gate_folders:
            systems = {load_gate(folder, runtime): name for name, folder in gate_folders.items()}
            swept = summarizer.sweep(list(systems), decode.thresholds)
            for (gate, threshold), choice in swept.items():
                row = Row(system=systems[gate], threshold=threshold)
                plan += _with_controls(row, choice, counts, seed)
        outputs = summarizer.summarize([choice for _, choice in plan], search)
        for (row, _), summaries in zip(plan, outputs, strict=True):
            rows.append(row.model_copy(update={"summaries": summaries}))
    write_rows(job.out, rows)


def _with_controls(
    row: Row, choice: Choice, counts: dict[str, int], seed: int
) -> Iterator[tuple[Row, Choice]]:
    total = sum(map(len, choice.kept.values()))
    opening, k = opening_blocks(counts, total, seed)
    yield row, choice
    yield Row(system="random", matched_to=row.name), Choice(random_blocks(counts, total, seed))
    yield Row(system="first_k", matched_to=row.name, k=k), Choice(opening)
