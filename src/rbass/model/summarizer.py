"""One trained model under many policies, doing no piece of work twice."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import NamedTuple

from torch import Tensor

from rbass.job import progress
from rbass.model.bundle import Lookout
from rbass.model.controls import Kept, best_blocks
from rbass.model.encodings import Encodings
from rbass.model.gate import Drafts, Gate
from rbass.model.loop import MemoryKey, Reading, read_through
from rbass.model.scout import accepted
from rbass.model.writer import Writer
from rbass.records import Block, Summary


class Choice(NamedTuple):
    """What a policy keeps, and what deciding cost for each recording."""

    kept: Kept
    seconds: Mapping[str, float] | None = None
    encodes_all: bool = False

    @property
    def total(self) -> int:
        return sum(map(len, self.kept.values()))


class Scouted(NamedTuple):
    """A scout's relevance for each block, from which follows its choice at any setting."""

    relevance: dict[str, list[float]]
    seconds: dict[str, float]

    def above(self, threshold: float) -> Choice:
        kept = {name: accepted(values, threshold) for name, values in self.relevance.items()}
        return Choice(kept, self.seconds)

    def best(self, total: int) -> Choice:
        return Choice(best_blocks(self.relevance, total), self.seconds)


class Summarizer:
    def __init__(
        self,
        writer: Writer,
        recordings: Mapping[str, Sequence[Block]],
        encodings: Encodings,
    ) -> None:
        self._writer, self._recordings, self._encodings = writer, recordings, encodings
        self._search, self._empty = writer.search, writer.bundle.empty_memory()

    def scout(self, lookout: Lookout) -> Scouted:
        scouted = Scouted({}, {})
        for names in batched(self._recordings, self._search.batch_size):
            recordings = [self._recordings[name] for name in names]
            started = time.perf_counter()
            relevance, _ = lookout(recordings)
            per_block = (time.perf_counter() - started) / sum(map(len, recordings))
            for name, values in zip(names, relevance, strict=True):
                scouted.relevance[name], scouted.seconds[name] = values, per_block * len(values)
        return scouted

    def sweep(
        self, gates: Collection[Gate], thresholds: Sequence[float]
    ) -> dict[tuple[Gate, float], Choice]:
        """Every gate at every threshold in one pass, so that they share their draft summaries."""
        if not gates:
            return {}
        policies = [(gate, threshold) for gate in gates for threshold in thresholds]
        kept: dict[tuple[Gate, float], Kept] = {policy: {} for policy in policies}
        seconds: dict[tuple[Gate, float], dict[str, float]] = {policy: {} for policy in policies}
        judge = partial(_judge, Drafts(self._search, max(gate.draft_tokens for gate in gates)))
        for names in progress(list(batched(self._recordings, self._search.batch_size)), "gating"):
            readings = [
                _GatedReading(self._recordings[name], self._empty, threshold=threshold, gate=gate)
                for gate, threshold in policies
                for name in names
            ]
            read_through(readings, self._encodings, judge)
            for reading in readings:
                policy, name = (reading.gate, reading.threshold), reading.key[0]
                kept[policy][name], seconds[policy][name] = reading.kept, reading.seconds
        return {each: Choice(kept[each], seconds[each], encodes_all=True) for each in policies}

    def summarize(self, choices: Sequence[Choice]) -> list[dict[str, Summary]]:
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
                summaries[recording] = Summary(text=text, kept=kept, seconds=seconds)
            outputs.append(summaries)
        return outputs

    def _decode(self, keys: Iterable[MemoryKey]) -> dict[MemoryKey, tuple[str, float]]:
        decoded: dict[MemoryKey, tuple[str, float]] = {}
        for batch in progress(list(batched(keys, self._search.batch_size)), "decoding"):
            readings = [Reading(self._recordings[name], self._empty, kept) for name, kept in batch]
            read_through(readings, self._encodings)
            started = time.perf_counter()
            texts = self._writer(readings)
            seconds = (time.perf_counter() - started) / len(batch)
            decoded |= {key: (text, seconds) for key, text in zip(batch, texts, strict=True)}
        return decoded


@dataclass(kw_only=True)
class _GatedReading(Reading):
    gate: Gate
    seconds: float = 0.0
    drafted: tuple[int, ...] = ()
    """The kept blocks at the last draft that it was charged for."""


def _judge(
    drafts: Drafts, readings: Sequence[_GatedReading], _index: int, encoded: Sequence[Tensor]
) -> list[float]:
    drafted = drafts(readings)
    relevance: dict[int, float] = {}
    for gate in {reading.gate for reading in readings}:
        positions = [each for each, reading in enumerate(readings) if reading.gate is gate]
        started = time.perf_counter()
        judged = gate.relevance(
            [drafted[each].states for each in positions], [encoded[each] for each in positions]
        )
        seconds = (time.perf_counter() - started) / len(positions)
        for position, value in zip(positions, judged, strict=True):
            reading, relevance[position] = readings[position], value
            reading.seconds += (
                seconds + (reading.drafted != reading.kept) * drafted[position].seconds
            )
            reading.drafted = reading.kept
    return [relevance[position] for position in range(len(readings))]
