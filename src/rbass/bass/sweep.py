"""One trained model under many policies, doing no piece of work twice."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import NamedTuple

from torch import Tensor

from rbass.bass.blocks import Block, Output
from rbass.bass.drafts import Drafts
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference
from rbass.bass.loop import MemoryKey, RecordingState, read_through
from rbass.bass.policies.base import AfterEncoder, BeforeEncoder
from rbass.bass.policies.controls import Kept, best_blocks
from rbass.bass.policies.thresholds import accepted
from rbass.runtime.progress import progress


class Choice(NamedTuple):
    """What a policy keeps, and what deciding cost for each recording."""

    kept: Kept
    seconds: Mapping[str, float] | None = None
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


class Sweep:
    def __init__(
        self,
        inference: Inference,
        recordings: Mapping[str, Sequence[Block]],
        encodings: Encodings,
    ) -> None:
        self._inference, self._recordings, self._encodings = inference, recordings, encodings
        self._search, self._empty = inference.search, inference.bundle.empty_memory()

    def before_encoder(self, policy: BeforeEncoder) -> Judged:
        judged = Judged({}, {})
        for names in batched(self._recordings, self._search.batch_size):
            recordings = [self._recordings[name] for name in names]
            started = time.perf_counter()
            relevance = policy.judge(self._inference.bundle, recordings)
            per_block = (time.perf_counter() - started) / sum(map(len, recordings))
            for name, values in zip(names, relevance, strict=True):
                judged.relevance[name], judged.seconds[name] = values, per_block * len(values)
        return judged

    def after_encoder(
        self, gates: Collection[AfterEncoder], thresholds: Sequence[float]
    ) -> dict[tuple[AfterEncoder, float], Choice]:
        """Every policy at every threshold in one pass, so that they share their draft summaries."""
        if not gates:
            return {}
        policies = [(gate, threshold) for gate in gates for threshold in thresholds]
        kept: dict[tuple[AfterEncoder, float], Kept] = {policy: {} for policy in policies}
        seconds: dict[tuple[AfterEncoder, float], dict[str, float]] = {
            policy: {} for policy in policies
        }
        judge = partial(_judge, Drafts(self._search, max(gate.draft_tokens for gate in gates)))
        for names in progress(list(batched(self._recordings, self._search.batch_size)), "gating"):
            states = [
                _GatedState(self._recordings[name], self._empty, threshold=threshold, gate=gate)
                for gate, threshold in policies
                for name in names
            ]
            read_through(states, self._encodings, judge)
            for state in states:
                policy, name = (state.gate, state.threshold), state.key[0]
                kept[policy][name], seconds[policy][name] = state.kept, state.seconds
        return {each: Choice(kept[each], seconds[each], encodes_all=True) for each in policies}

    def summarize(self, choices: Sequence[Choice]) -> list[dict[str, Output]]:
        """Each choice's final summaries. Shared work is charged in full to all that need it."""
        distinct = {key for choice in choices for key in choice.kept.items()}
        decoded = self._decode(sorted(distinct, key=lambda key: (len(key[1]), key)))
        outputs = []
        for choice in choices:
            summaries = {}
            for recording, kept in choice.kept.items():
                blocks = self._recordings[recording]
                text, seconds = decoded[recording, kept]
                encoded = blocks if choice.encodes_all else [blocks[index] for index in kept]
                seconds += self._encodings.seconds(encoded)
                seconds += choice.seconds[recording] if choice.seconds else 0
                summaries[recording] = Output(text=text, kept=kept, seconds=seconds)
            outputs.append(summaries)
        return outputs

    def _decode(self, keys: Iterable[MemoryKey]) -> dict[MemoryKey, tuple[str, float]]:
        decoded: dict[MemoryKey, tuple[str, float]] = {}
        for batch in progress(list(batched(keys, self._search.batch_size)), "decoding"):
            states = [
                RecordingState(self._recordings[name], self._empty, kept) for name, kept in batch
            ]
            read_through(states, self._encodings)
            started = time.perf_counter()
            texts = self._inference.summaries(states)
            seconds = (time.perf_counter() - started) / len(batch)
            decoded |= {key: (text, seconds) for key, text in zip(batch, texts, strict=True)}
        return decoded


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
