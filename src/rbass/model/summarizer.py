"""One trained model under many policies, doing no piece of work twice."""

import time
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from typing import NamedTuple

from torch import Tensor

from rbass.job import progress
from rbass.model.controls import Kept
from rbass.model.encodings import Encodings
from rbass.model.gate import Drafts, Gate
from rbass.model.loop import MemoryKey, Reading, read_through, walk
from rbass.model.memory import Memory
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
        search: Search,
        memory_size: int,
        recordings: Mapping[str, Sequence[Block]],
        encodings: Encodings,
    ) -> None:
        self._search, self._recordings, self._encodings = search, recordings, encodings
        self._empty = Memory(memory_size)

    def sweep(
        self, gates: Collection[Gate], thresholds: Sequence[float]
    ) -> dict[tuple[Gate, float], Choice]:
        """Every gate at every threshold in one pass, so that they share their draft summaries."""
        if not gates:
            return {}
        readings = {
            (gate, threshold): {
                name: _GatedReading(blocks, self._empty, threshold=threshold, gate=gate)
                for name, blocks in self._recordings.items()
            }
            for gate in gates
            for threshold in thresholds
        }
        drafts = Drafts(self._search, max(gate.draft_tokens for gate in gates))
        together = [reading for some in readings.values() for reading in some.values()]
        deque(
            progress(walk(together, self._encodings, partial(_judge, drafts)), "gating"), maxlen=0
        )
        return {
            policy: Choice(
                {name: reading.kept for name, reading in some.items()},
                {
                    name: reading.gate_seconds + sum(drafts.seconds[key] for key in reading.drafted)
                    for name, reading in some.items()
                },
            )
            for policy, some in readings.items()
        }

    def summarize(
        self, choices: Sequence[Choice], params: SearchParams
    ) -> list[dict[str, Summary]]:
        """Each choice's final summaries. Shared work is charged in full to all that need it."""
        distinct = {key for choice in choices for key in choice.kept.items()}
        decoded = self._decode(sorted(distinct, key=lambda key: (len(key[1]), key)), params)
        outputs = []
        for choice in choices:
            summaries = {}
            for recording, kept in choice.kept.items():
                blocks = self._recordings[recording]
                text, seconds = decoded[recording, kept]
                if choice.gate_seconds is None:
                    seconds += self._encodings.seconds(blocks[index] for index in kept)
                else:
                    seconds += self._encodings.seconds(blocks) + choice.gate_seconds[recording]
                summaries[recording] = Summary(text=text, kept=kept, seconds=seconds)
            outputs.append(summaries)
        return outputs

    def _decode(
        self, keys: Iterable[MemoryKey], params: SearchParams
    ) -> dict[MemoryKey, tuple[str, float]]:
        decoded: dict[MemoryKey, tuple[str, float]] = {}
        for pool in progress(list(batched(keys, _POOL * self._search.batch_size)), "decoding"):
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
