"""Chooses a scout and its threshold on validation, for a drop rate or a quality budget."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbass.allocator import keep_few_kernels
from rbass.data.stored import Examples
from rbass.errors import InputError
from rbass.files import write_json
from rbass.job import Job, progress, say
from rbass.metrics.rouge import rouge
from rbass.model.bundle import Bundle, load_policies
from rbass.model.calibration import DropRates, smoothed_losses
from rbass.model.encodings import Encodings
from rbass.model.runtime import Runtime
from rbass.model.summarizer import Summarizer
from rbass.model.writer import Writer
from rbass.params import Precision, SearchParams, SelectParams
from rbass.records import Example, Row

_CANDIDATES = 30
_BATCH_SIZE = 64


class Candidate(NamedTuple):
    system: str
    threshold: float
    dropped_pct: float
    rouge_l: float
    loss: float
    """In ROUGE-L against the same model with every block."""


def run(
    job: Job,
    blocks: Path,
    select: SelectParams,
    search: SearchParams,
    part_size: int,
    precision: Precision,
    features: Path | None = None,
    bass_retrieval: Path | None = None,
    **scouts: Path,
) -> None:
    keep_few_kernels()
    runtime, examples = Runtime.choose(precision), Examples(blocks, "val", features)

    def load(system: str) -> Bundle:
        folder = scouts[system] / "bundle"
        bundle = Bundle.load(bass_retrieval / "bundle" if bass_retrieval else folder, runtime)
        return replace(bundle, **load_policies(folder, runtime), search=search)

    candidates = [
        candidate
        for system in sorted(scouts)
        for candidate in _candidates(
            system, load(system), examples, select, part_size, runtime, job
        )
    ]
    chosen = choose(candidates, select)
    replace(load(chosen.system), threshold=chosen.threshold).save(job.out / "bundle")
    model = "bass_retrieval" if bass_retrieval else "bass"
    row = Row(system=chosen.system, model=model, threshold=chosen.threshold, selected=True)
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


def _candidates(
    system: str,
    bundle: Bundle,
    examples: Sequence[Example],
    select: SelectParams,
    part_size: int,
    runtime: Runtime,
    job: Job,
) -> Iterator[Candidate]:
    assert bundle.scout
    rates = DropRates(
        relevance
        for some in batched(examples, _BATCH_SIZE)
        for relevance in bundle.scout.relevance(bundle.backbone, [e.blocks for e in some])[0]
    )
    if select.drop_pct is not None and select.drop_pct > rates.at(1.0):
        raise InputError(
            f"select.drop_pct: at most {rates.at(1.0):.1f}% of the validation blocks can be "
            "dropped, as each recording keeps one"
        )
    aims = (
        np.linspace(0, rates.at(1.0), _CANDIDATES) if select.drop_pct is None else [select.drop_pct]
    )
    thresholds = sorted({0.0, *map(rates.threshold, aims)})
    writer = Writer(bundle, runtime, _BATCH_SIZE)
    sums = np.zeros(len(thresholds))
    for part in batched(progress(examples, f"calibrating {system}"), part_size):
        recordings = {example.id: example.blocks for example in part}
        encodings = Encodings(writer.encode, runtime, job.scratch)
        encodings.prepare(chain.from_iterable(recordings.values()))
        summarizer = Summarizer(writer, recordings, encodings)
        scouted = summarizer.scout(bundle.scout)
        rows = summarizer.summarize(list(map(scouted.above, thresholds)))
        for example in part:
            sums += _rouge_l([row[example.id].text for row in rows], example.summaries)
    scores = (sums / len(examples)).tolist()
    losses = [0.0, *smoothed_losses(scores[1:], scores[0]).tolist()]
    for threshold, score, loss in zip(thresholds, scores, losses, strict=True):
        yield Candidate(system, threshold, rates.at(threshold), score, loss)


def _rouge_l(texts: list[str], references: list[str]) -> list[float]:
    distinct = list(set(texts))
    scores = rouge(distinct, [references] * len(distinct), stem=False)["rouge_l"]
    return [scores[distinct.index(text)] for text in texts]
