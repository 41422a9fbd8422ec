"""One trained model under many policies, doing no piece of work twice."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from typing import NamedTuple

from torch import Tensor

from rbass.job import progress
from rbass.model.bundle import Bundle
from rbass.model.controls import Kept
from rbass.model.encodings import Encodings
from rbass.model.gate import Drafts, Gate
from rbass.model.loop import MemoryKey, Reading, read_through
from rbass.model.memory import Memory
from rbass.model.runtime import Runtime
from rbass.model.search import Search
from rbass.params import SearchParams
from rbass.records import Block, Summary

# Batches are drawn from this many times their size, so that each holds memories of like length.
_POOL = 8


class Choice(NamedTuple):
    """What a policy keeps, and for a gate, what deciding cost for each recording."""

    kept: Kept
    gate_seconds: Mapping[str, float] | None = None


class Summarizer:
    def __init__(
        self,
        bundle: Bundle,
        recordings: Mapping[str, Sequence[Block]],
        encodings: Encodings,
        runtime: Runtime,
        batch_size: int,
    ) -> None:
        self._recordings, self._encodings = recordings, encodings
        self._search = Search(bundle.backbone, runtime, batch_size)
        self._empty = Memory(bundle.memory_size)
        self._pool_size = _POOL * batch_size

    def sweep(
        self, gates: Sequence[Gate], thresholds: Sequence[float]
    ) -> dict[tuple[Gate, float], Choice]:
        """Every gate at every threshold in one pass, so that they share their draft summaries."""
        policies = [(gate, threshold) for gate in gates for threshold in thresholds]
        kept: dict[tuple[Gate, float], Kept] = defaultdict(dict)
        seconds: dict[tuple[Gate, float], dict[str, float]] = defaultdict(dict)
        groups = list(batched(self._recordings.values(), self._pool_size // 2))
        for group in progress(groups, "gating"):
            readings = [
                _GatedReading(blocks, self._empty, threshold=threshold, gate=gate)
                for gate, threshold in policies
                for blocks in group
            ]
            drafts = Drafts(self._search, max(gate.draft_tokens for gate in gates))
            read_through(readings, self._encodings, partial(_judge, drafts))
            for reading in readings:
                recording, policy = reading.key[0], (reading.gate, reading.threshold)
                kept[policy][recording] = reading.kept
                drafting = sum(drafts.seconds[key] for key in reading.drafted)
                seconds[policy][recording] = drafting + reading.gate_seconds
        return {policy: Choice(kept[policy], seconds[policy]) for policy in policies}

    def summarize(self, choices: Sequence[Choice], params: SearchParams) -> list[list[Summary]]:
        """Each choice's final summaries. Shared work is charged in full to all that need it."""
        distinct = {key for choice in choices for key in choice.kept.items()}
        decoded = self._decode(sorted(distinct, key=lambda key: (len(key[1]), key)), params)
        outputs = []
        for choice in choices:
            summaries = []
            for recording, kept in choice.kept.items():
                blocks = self._recordings[recording]
                text, seconds = decoded[recording, kept]
                if choice.gate_seconds is None:
                    seconds += self._encodings.seconds(blocks[index] for index in kept)
                else:
                    seconds += self._encodings.seconds(blocks) + choice.gate_seconds[recording]
                summaries.append(
                    Summary(id=recording, text=text, blocks=len(blocks), kept=kept, seconds=seconds)
                )
            outputs.append(summaries)
        return outputs

    def _decode(
        self, keys: Iterable[MemoryKey], params: SearchParams
    ) -> dict[MemoryKey, tuple[str, float]]:
        decoded: dict[MemoryKey, tuple[str, float]] = {}
        for pool in progress(list(batched(keys, self._pool_size)), "decoding"):
            readings = [Reading(self._recordings[name], self._empty, kept) for name, kept in pool]
            read_through(readings, self._encodings)
            started = time.perf_counter()
            texts = self._search.texts([reading.memory.states for reading in readings], params)
            seconds = (time.perf_counter() - started) / len(pool)
            decoded |= {key: (text, seconds) for key, text in zip(pool, texts, strict=True)}
        return decoded


@dataclass(kw_only=True)
class _GatedReading(Reading):
    gate: Gate
    gate_seconds: float = 0.0
    drafted: set[MemoryKey] = field(default_factory=set)


def _judge(
    drafts: Drafts, readings: Sequence[_GatedReading], _index: int, encoded: Sequence[Tensor]
) -> list[float]:
    states = drafts(readings)
    relevance: dict[int, float] = {}
    for gate in {reading.gate for reading in readings}:
        positions = [each for each, reading in enumerate(readings) if reading.gate is gate]
        started = time.perf_counter()
        judged = gate.relevance(
            [states[each] for each in positions], [encoded[each] for each in positions]
        )
        seconds = (time.perf_counter() - started) / len(positions)
        for position, value in zip(positions, judged, strict=True):
            relevance[position] = value
            readings[position].gate_seconds += seconds
            readings[position].drafted.add(readings[position].key)
    return [relevance[position] for position in range(len(readings))]
