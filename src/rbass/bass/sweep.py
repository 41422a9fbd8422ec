"""One trained model under many policies, doing no piece of work twice."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import batched
from typing import NamedTuple

from torch import Tensor

from rbass.bass.blocks import Example, Output
from rbass.bass.bundle import Bundle
from rbass.bass.drafts import Drafts
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference
from rbass.bass.loop import MemoryKey, RecordingState, read_through
from rbass.bass.memory import Memory
from rbass.bass.policies.base import AfterEncoder, BeforeEncoder
from rbass.bass.policies.controls import Kept, best_blocks
from rbass.bass.policies.thresholds import accepted
from rbass.runtime.progress import progress


class Choice(NamedTuple):
    """What a policy keeps, and what deciding cost for each recording."""

    kept: Kept
    seconds: dict[str, float] = {}  # noqa: RUF012
    encodes_all: bool = False

    @property
    def total(self) -> int:
        return sum(map(len, self.kept.values()))


class Judged(NamedTuple):
    """A policy's relevance for each block, from which follows its choice at any setting."""

    relevance: dict[str, list[float]]
    seconds: dict[str, float]

    def above(self, threshold: float) -> Choice:
        kept = {name: accepted(values, threshold) for name, values in self.relevance.items()}
        return Choice(kept, self.seconds)

    def best(self, total: int) -> Choice:
        return Choice(best_blocks(self.relevance, total), self.seconds)

    def like(self, other: Choice) -> Choice:
        """For each example, as many blocks as the other keeps."""
        kept = {}
        for name, values in self.relevance.items():
            order = sorted(range(len(values)), key=values.__getitem__, reverse=True)
            kept[name] = tuple(sorted(order[: len(other.kept[name])]))
        return Choice(kept, self.seconds)


def judge_all(
    policy: BeforeEncoder, bundle: Bundle, examples: Iterable[Example], batch_size: int
) -> Judged:
    judged = Judged({}, {})
    for some in batched(examples, batch_size):
        started = time.perf_counter()
        relevance = policy.judge(bundle, some)
        per_block = (time.perf_counter() - started) / sum(map(len, relevance))
        for each, values in zip(some, relevance, strict=True):
            judged.relevance[each.id], judged.seconds[each.id] = values, per_block * len(values)
    return judged


class Sweep:
    def __init__(
        self, inference: Inference, examples: Iterable[Example], encodings: Encodings
    ) -> None:
        self._inference, self._encodings = inference, encodings
        self._examples = {each.id: each for each in examples}
        self._search, self._empty = inference.search, inference.bundle.empty_memory()

    def before_encoder(self, policy: BeforeEncoder) -> Judged:
        bundle, examples = self._inference.bundle, self._examples.values()
        return judge_all(policy, bundle, examples, self._search.batch_size)

    def after_encoder(
        self, gates: Collection[AfterEncoder], thresholds: Sequence[float]
    ) -> dict[tuple[AfterEncoder, float], Choice]:
        """Every policy at every threshold in one pass, so that they share their draft summaries."""
        if not gates:
            return {}
        choices = {(gate, at): Choice({}, {}, True) for gate in gates for at in thresholds}
        judge = partial(_judge, Drafts(self._search, max(gate.draft_tokens for gate in gates)))
        batches = list(batched(self._examples.values(), self._search.batch_size))
        for some in progress(batches, "gating"):
            states = [
                _GatedState.of(each, self._empty, threshold=threshold, gate=gate)
                for gate, threshold in choices
                for each in some
            ]
            read_through(states, self._encodings, judge)
            for state in states:
                kept, seconds, _ = choices[state.gate, state.threshold]
                kept[state.name], seconds[state.name] = state.kept, state.seconds
        return choices

    def summarize(self, choices: Sequence[Choice]) -> list[dict[str, Output]]:
        """Each choice's final summaries. Shared work is charged in full to all that need it."""
        distinct = {key for choice in choices for key in choice.kept.items()}
        decoded = self._decode(sorted(distinct, key=lambda key: (len(key[1]), key)))
        outputs = []
        for choice in choices:
            summaries = {}
            for recording, kept in choice.kept.items():
                blocks, query = self._examples[recording].blocks, self._examples[recording].query
                text, seconds = decoded[recording, kept]
                encoded = blocks if choice.encodes_all else [blocks[index] for index in kept]
                seconds += self._encodings.seconds([*encoded, query] if query else encoded)
                seconds += choice.seconds.get(recording, 0)
                summaries[recording] = Output(text=text, kept=kept, seconds=seconds)
            outputs.append(summaries)
        return outputs

    def _decode(self, keys: Iterable[MemoryKey]) -> dict[MemoryKey, tuple[str, float]]:
        decoded: dict[MemoryKey, tuple[str, float]] = {}
        for batch in progress(self._batches(keys), "decoding"):
            states = [
                RecordingState.of(self._examples[n], self._empty, wanted=kept) for n, kept in batch
            ]
            read_through(states, self._encodings)
            # As the same tensors, a recording's blocks are attended to once for all its queries.
            first: dict[MemoryKey, Memory] = {}
            for each in states:
                shared = first.setdefault(self._blocks_key(each.key), each.memory)
                each.memory = replace(shared, query=each.memory.query)
            started = time.perf_counter()
            texts = self._inference.summaries(states)
            seconds = (time.perf_counter() - started) / len(batch)
            decoded |= {key: (text, seconds) for key, text in zip(batch, texts, strict=True)}
        return decoded

    def _batches(self, keys: Iterable[MemoryKey]) -> list[list[MemoryKey]]:
        """Long memories go in smaller batches."""
        batches: list[list[MemoryKey]] = []
        room = 0
        for name, kept in keys:
            blocks = [self._examples[name].blocks[index] for index in kept]
            size = min(self._encodings.positions(blocks), self._empty.size)
            held = set(map(self._blocks_key, batches[-1])) if batches else set()
            new = self._blocks_key((name, kept)) not in held
            if not batches or new * size > room or len(batches[-1]) == self._search.batch_size:
                batches.append([])
                room, new = self._search.capacity, True
            batches[-1].append((name, kept))
            room -= new * size
        return batches

    def _blocks_key(self, key: MemoryKey) -> MemoryKey:
        """The same for all of a recording's queries that keep the same blocks."""
        return self._examples[key[0]].blocks[0].recording, key[1]


@dataclass(kw_only=True)
class _GatedState(RecordingState):
    gate: AfterEncoder
    seconds: float = 0.0
    drafted: tuple[int, ...] = ()
    """The kept blocks at the last draft that it was charged for."""


def _judge(
    drafts: Drafts, states: Sequence[_GatedState], _index: int, encoded: Sequence[Tensor]
) -> list[float]:
    drafted = drafts(states)
    relevance: dict[int, float] = {}
    for gate in {state.gate for state in states}:
        positions = [each for each, state in enumerate(states) if state.gate is gate]
        started = time.perf_counter()
        judged = gate.relevance(
            [drafted[each].states for each in positions], [encoded[each] for each in positions]
        )
        seconds = (time.perf_counter() - started) / len(positions)
        for position, value in zip(positions, judged, strict=True):
            state, relevance[position] = states[position], value
            state.seconds += seconds + (state.drafted != state.kept) * drafted[position].seconds
            state.drafted = state.kept
    return [relevance[position] for position in range(len(states))]
