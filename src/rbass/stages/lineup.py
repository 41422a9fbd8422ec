"""The systems that are compared: each model, and the policies that run on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rbass.model.bundle import Bundle, Lookout, load_policies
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
Systems = Mapping[str, Sequence[str]]
"""For each model, the policies that run on it."""


@dataclass
class Model:
    """A decoder, and its policies by system."""

    name: str
    writer: Writer
    gates: dict[str, Gate] = field(default_factory=dict)
    lookouts: dict[str, Lookout] = field(default_factory=dict)


class Lineup:
    def __init__(
        self,
        stages: Mapping[str, Path],
        systems: Systems,
        decode: DecodeParams,
        search: SearchParams,
        runtime: Runtime,
    ) -> None:
        """`systems` names the policies of each model, `bass` first; `stages` has their outputs."""
        self._stages, self._decode, self._search, self._runtime = stages, decode, search, runtime
        self.models: list[Model] = []
        for name, policies in systems.items():
            if name != "fnet" or self._wanted(name):
                self.models.append(self._model(name, policies))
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
            gate, scout = f"gate_{kind}", f"scout_{kind}"
            for at in thresholds if gate in model.gates else ():
                row, choice = Row(system=gate, threshold=at), gated[model.gates[gate], at]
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

    def _model(self, name: str, policies: Sequence[str]) -> Model:
        bundle = Bundle.load(self._stages[name] / "bundle", self._runtime)
        bundle.search = self._search
        own_encoder = bundle.backbone.reads_whole or not self.models
        shared = None if own_encoder else self.models[0].writer.encode
        model = Model(name, Writer(bundle, self._runtime, self._decode.batch_size, shared))
        for policy in policies:
            system = with_policy(bundle, policy, self._stages, self._runtime)
            if system.lookout:
                model.lookouts[policy] = system.lookout
            elif system.gate and self._wanted(policy):
                model.gates[policy] = system.gate
        return model


def with_policy(model: Bundle, policy: str, stages: Mapping[str, Path], runtime: Runtime) -> Bundle:
    """`policy` is the stage of a gate or a scout, or `stopper`."""
    if policy == "stopper":
        return replace(model, stopper=Stopper.load(stages["bass_retrieval"]))
    return replace(model, **load_policies(stages[policy] / "bundle", runtime))


def _controls(row: Row, choice: Choice, counts: Mapping[str, int], seed: int) -> Plan:
    if not row.matched_to and row.system != "first_block":
        for system, keep in (("random", random_blocks), ("first_k", opening_blocks)):
            control = Row(system=system, matched_to=row.name, model=row.model)
            yield control, Choice(keep(counts, choice.total, seed))
