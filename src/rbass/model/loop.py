"""The block loop that training and decoding share."""

from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from rbass.model.copies import Query, checksum
from rbass.model.memory import Memory
from rbass.params import DEFAULT_GATE_THRESHOLD
from rbass.records import Block

MemoryKey = tuple[str, tuple[int, ...]]


@dataclass
class Reading:
    """One recording on its way through the loop, under one policy."""

    blocks: Sequence[Block]
    memory: Memory
    wanted: Container[int] | None = None
    """The policy before the encoder: the blocks to encode, or None for all."""
    threshold: float = DEFAULT_GATE_THRESHOLD
    """The policy after the encoder: the relevance that a judged block must exceed."""
    kept: tuple[int, ...] = ()
    heard: list[str] = field(default_factory=list)
    """The kept blocks' words."""

    @property
    def key(self) -> MemoryKey:
        """Readings with the same key hold the same memory."""
        return self.blocks[0].recording, self.kept

    @property
    def query(self) -> Query:
        return Query(self.heard, checksum(block.text for block in self.blocks))

    def keep(self, block: Block, states: Tensor) -> None:
        self.memory = self.memory.add(states)
        self.kept += (block.index,)
        self.heard.append(block.text)

    def wants(self, block: Block) -> bool:
        return self.wanted is None or block.index in self.wanted


Encode = Callable[[Sequence[Block]], list[Tensor]]
type Judge[R: Reading] = Callable[[Sequence[R], int, Sequence[Tensor]], Sequence[float]]
"""The relevance of the block at an index to each reading, given the block's encoding."""


def walk[R: Reading](
    readings: Sequence[R], encode: Encode, judge: Judge[R] | None = None
) -> Iterator[list[R]]:
    """Steps through the blocks in order, yielding the readings that have just kept one."""
    for place in range(max(len(reading.blocks) for reading in readings)):
        offered = [
            reading
            for reading in readings
            if place < len(reading.blocks) and reading.wants(reading.blocks[place])
        ]
        if not offered:
            continue
        blocks = [reading.blocks[place] for reading in offered]
        encoded = encode(blocks)
        # As in the paper, the first block is not judged: there is no summary to compare it with.
        index = blocks[0].index
        relevance = judge(offered, index, encoded) if judge and index else None
        updated = []
        for position, reading in enumerate(offered):
            if relevance is None or relevance[position] > reading.threshold:
                reading.keep(blocks[position], encoded[position])
                updated.append(reading)
        if updated:
            yield updated


@torch.no_grad()
def read_through[R: Reading](
    readings: Sequence[R], encode: Encode, judge: Judge[R] | None = None
) -> None:
    deque(walk(readings, encode, judge), maxlen=0)
