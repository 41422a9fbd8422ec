"""The systems that are compared: each model, and the policies that run on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from rbass.model.bundle import Bundle, Lookout, load_policies, same_weights
from rbass.model.controls import Kept, opening_blocks, random_blocks
from rbass.model.gate import Gate
from rbass.model.stopper import Stopper
from rbass.model.summarizer import Choice, Scouted, Summarizer
from rbass.model.writer import Writer
from rbass.nn.runtime import Runtime
from rbass.params import DecodeParams, SearchParams
from rbass.records import Row
from rbass.storage.files import read_json

Plan = Iterator[tuple[Row, Choice]]


@dataclass
class Model:
    """A decoder and its policies: the gates by their kind of label, the others by system."""

    name: str
    writer: Writer
    gates: dict[str, Gate] = field(default_factory=dict)
    lookouts: dict[str, Lookout] = field(default_factory=dict)


class Lineup:
    def __init__(
        self,
        stages: Mapping[str, Path],
        decode: DecodeParams,
        search: SearchParams,
        runtime: Runtime,
    ) -> None:
        """Takes the outputs of the stages that train, by name."""
        self._stages, self._decode, self._search, self._runtime = stages, decode, search, runtime
        self.models: list[Model] = []
        bass = self._add("bass", "bass")
        scouts: dict[str, Lookout] = {}
        for kind in self.kinds:
            policies: dict[str, Any] = {}
            model = None
            for stage in (name for name in (f"gate_{kind}", f"scout_{kind}") if name in stages):
                policies |= load_policies(stages[stage] / "bundle", runtime)
                # `adapt` gives each kind of label a decoder of its own.
                model = model or (bass if self._holds_bass(stage) else self._add("bass", stage))
            if model and "gate" in policies and self._wanted(f"gate_{kind}"):
                model.gates[kind] = policies["gate"]
            if model and "scout" in policies:
                lookout = partial(policies["scout"].relevance, model.writer.bundle.backbone)
                model.lookouts[f"scout_{kind}"] = scouts[f"scout_{kind}"] = lookout
        if "bass_retrieval" in stages:
            aided = self._add("bass_retrieval", "bass_retrieval")
            aided.lookouts = scouts
            stopping = replace(aided.writer.bundle, stopper=Stopper.load(stages["bass_retrieval"]))
            if stopping.lookout:
                scouts["stopper"] = stopping.lookout
        if "fnet" in stages and self._wanted("fnet"):
            self._add("fnet", "fnet")
        self._selected = None
        if "calibrate" in stages:
            self._selected = Row(**read_json(stages["calibrate"] / "selected.json")["row"])

    @property
    def kinds(self) -> list[str]:
        return [name.removeprefix("labels_") for name in self._stages if name.startswith("labels_")]

    def plan(
        self,
        model: Model,
        summarizer: Summarizer,
        counts: Mapping[str, int],
        oracles: Mapping[str, Kept],
        seed: int,
    ) -> Plan:
        """The model's rows, and what each keeps of recordings with these numbers of blocks."""
        if model is self.models[0] or model.name != "bass":
            every = {name: tuple(range(count)) for name, count in counts.items()}
            yield Row(system=model.name, model=model.name), Choice(every)
        rows = [*self._unlearned(counts, oracles)] if model is self.models[0] else []
        rows += self._learned(model, summarizer)
        for row, choice in rows:
            if self._wanted("selected" if row.selected else row.system):
                row.model = model.name
                yield row, choice
                yield from _controls(row, choice, counts, seed)

    def _unlearned(self, counts: Iterable[str], oracles: Mapping[str, Kept]) -> Plan:
        yield Row(system="first_block"), Choice(dict.fromkeys(counts, (0,)))
        yield from ((Row(system=f"oracle_{kind}"), Choice(kept)) for kind, kept in oracles.items())

    def _learned(self, model: Model, summarizer: Summarizer) -> Plan:
        thresholds: Sequence[float] = self._decode.thresholds
        gated = summarizer.sweep(model.gates.values(), thresholds)
        scouted = {system: summarizer.scout(each) for system, each in model.lookouts.items()}
        for kind in self.kinds:
            scout = f"scout_{kind}"
            for at in thresholds if kind in model.gates else ():
                row, choice = Row(system=f"gate_{kind}", threshold=at), gated[model.gates[kind], at]
                yield row, choice
                if scout in scouted:
                    yield Row(system=scout, matched_to=row.name), scouted[scout].best(choice.total)
            yield from self._thresholded(model, scout, scouted)
        yield from self._thresholded(model, "stopper", scouted)

    def _thresholded(self, model: Model, system: str, scouted: Mapping[str, Scouted]) -> Plan:
        if system not in scouted:
            return
        for at in self._decode.thresholds:
            yield Row(system=system, threshold=at), scouted[system].above(at)
        if (selected := self._selected) and (selected.system, selected.model) == (
            system,
            model.name,
        ):
            assert selected.threshold is not None
            yield selected, scouted[system].above(selected.threshold)

    def _wanted(self, system: str) -> bool:
        return self._decode.systems is None or system in self._decode.systems

    def _holds_bass(self, stage: str) -> bool:
        return same_weights(self._stages[stage] / "bundle", self._stages["bass"] / "bundle")

    def _add(self, name: str, stage: str) -> Model:
        bundle = Bundle.load(self._stages[stage] / "bundle", self._runtime)
        shared = self.models[0].writer.encode if self.models and name != "fnet" else None
        writer = Writer(
            replace(bundle, search=self._search), self._runtime, self._decode.batch_size, shared
        )
        self.models.append(Model(name, writer))
        return self.models[-1]


def _controls(row: Row, choice: Choice, counts: Mapping[str, int], seed: int) -> Plan:
    if not row.matched_to and row.system != "first_block":
        for system, keep in (("random", random_blocks), ("first_k", opening_blocks)):
            control = Row(system=system, matched_to=row.name, model=row.model)
            yield control, Choice(keep(counts, choice.total, seed))
