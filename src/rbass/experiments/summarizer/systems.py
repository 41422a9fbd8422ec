"""The rows of the table: each model under each of its policies, with their controls."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path
from pkgutil import resolve_name

from rbass.bass.blocks import Example, Output
from rbass.bass.bundle import Bundle, load_policy
from rbass.bass.description import read_description
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference
from rbass.bass.policies import POLICIES
from rbass.bass.policies.base import AfterEncoder, BeforeEncoder, Policy
from rbass.bass.policies.controls import Kept, opening_blocks, random_blocks
from rbass.bass.policies.query_scout import Bm25
from rbass.bass.retrieval.copies import Lookup, checksum
from rbass.bass.sweep import Choice, Judged, Sweep
from rbass.experiments.summarizer.params import DecodeParams
from rbass.experiments.summarizer.records import Row, System
from rbass.nn.device import Runtime
from rbass.params import SearchParams

Choices = Iterator[tuple[Row, Choice]]
Results = Iterator[tuple[Row, dict[str, Output]]]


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
        stage, _, bundle = system.trained_in.partition("/")
        folder = stages[stage] / bundle
        return load_policy(folder, read_description(folder) if bundle else {}, runtime)
    return resolve_name(POLICIES[system.policy])() if system.policy else None


class Comparison:
    def __init__(
        self,
        systems: Sequence[System],
        stages: Mapping[str, Path],
        decode: DecodeParams,
        search: SearchParams,
        selected: Row | None,
        seed: int,
        runtime: Runtime,
    ) -> None:
        self._decode, self._selected, self._seed, self._runtime = decode, selected, seed, runtime
        self._policies = {system: policy_of(system, stages, runtime) for system in systems}
        self._encoders = {system.model: system.encoder for system in systems}
        self.models: dict[str, Inference] = {}
        for name, bundle in load_models(systems, stages, search, runtime).items():
            encoder = self._encoders[name]
            shared = None if encoder == name else self.models[encoder].encode
            self.models[name] = Inference(bundle, runtime, decode.batch_size, shared)

    def results(
        self, examples: Sequence[Example], fixed: dict[str, Kept], scratch: Path
    ) -> Results:
        """Each row with its summaries. `fixed` has the blocks that further rows of `bass` keep."""
        encodings: dict[str, Encodings] = {}
        counts = {each.id: len(each.blocks) for each in examples}
        for name, model in self.models.items():
            read = list(map(model.bundle.backbone.as_read, examples))
            if self._encoders[name] == name:
                encodings[name] = Encodings(model.encode, self._runtime, scratch)
                encodings[name].prepare(block for each in read for block in each.blocks)
            sweep = Sweep(model, read, encodings[self._encoders[name]])
            tried = [(Row(system=n), Choice(kept)) for n, kept in fixed.items() if name == "bass"]
            whole = Choice({each.id: _all(len(each.blocks)) for each in read})
            plan = [(Row(system=name, model=name), whole)]
            bm25 = sweep.before_encoder(Bm25()) if examples[0].query else None
            for row, choice in (*tried, *self._choices(name, sweep)):
                if self._decode.wants("selected" if row.selected else row.system):
                    plan += [(row, choice), *_controls(row, choice, counts, self._seed, bm25)]
            summaries = sweep.summarize([choice for _, choice in plan])
            # The first row keeps everything, however its backbone cuts a recording.
            for example, output in summaries[0].items():
                output.kept = _all(counts[example])
            yield from zip((row for row, _ in plan), summaries, strict=True)
            yield from _consensus(name, model, examples)

    def _choices(self, model: str, sweep: Sweep) -> Choices:
        """What each of a model's policies keeps at each threshold."""
        own = {s: policy for s, policy in self._policies.items() if policy and s.model == model}
        late = [policy for policy in own.values() if isinstance(policy, AfterEncoder)]
        gated, selected = sweep.after_encoder(late, self._decode.thresholds), self._selected
        early = {s: sweep.before_encoder(p) for s, p in own.items() if isinstance(p, BeforeEncoder)}
        for system, policy in own.items():
            for at in self._decode.thresholds:
                row = Row(system=system.name, threshold=at, model=model)
                choice = (
                    gated[policy, at]
                    if isinstance(policy, AfterEncoder)
                    else early[system].above(at)
                )
                yield row, choice
                for other in (each for each in early if each.matched_to == system.name):
                    matched = Row(system=other.name, matched_to=row.name, model=model)
                    yield matched, early[other].best(choice.total)
            if selected and (selected.system, selected.model) == (system.name, model):
                assert selected.threshold is not None
                yield selected, early[system].above(selected.threshold)


def _controls(
    row: Row, choice: Choice, counts: Mapping[str, int], seed: int, bm25: Judged | None
) -> Choices:
    """As many blocks as the row keeps: chosen by chance, by position, and by a query's words."""
    if not row.matched_to and row.system != "first_block":
        for system, keep in (("random", random_blocks), ("first_k", opening_blocks)):
            control = Row(system=system, matched_to=row.name, model=row.model)
            yield control, Choice(keep(counts, choice.total, seed))
        if bm25:
            yield Row(system="bm25", matched_to=row.name, model=row.model), bm25.like(choice)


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
        lookups = [Lookup(texts, checksum(texts)) for texts in transcripts]
        texts = [each.minimum_risk() for each in index.neighbours(lookups)]
        seconds = (time.perf_counter() - started) / len(some)
        for each, text in zip(some, texts, strict=True):
            summaries[each.id] = Output(text=text, kept=_all(len(each.blocks)), seconds=seconds)
    yield Row(system="consensus", model=name), summaries
