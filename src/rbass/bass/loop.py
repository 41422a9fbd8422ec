"""The block loop that training and decoding share."""

from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import torch
from torch import Tensor

from rbass.bass.blocks import Block, Example, prompt_of
from rbass.bass.memory import Memory
from rbass.bass.retrieval.copies import Lookup, checksum
from rbass.params import DEFAULT_THRESHOLD

MemoryKey = tuple[str, tuple[int, ...]]


@dataclass
class RecordingState:
    """One recording on its way through the loop, under one policy."""

    blocks: Sequence[Block]
    memory: Memory
    wanted: Container[int] | None = None
    """The blocks to encode, as a policy before the encoder chose them. None is all."""
    threshold: float = DEFAULT_THRESHOLD
    """The relevance that a block must exceed, if it is judged after the encoder."""
    kept: tuple[int, ...] = ()
    kept_texts: list[str] = field(default_factory=list)
    context: Any = None
    """What the policy remembers of earlier blocks."""
    query: Block | None = None

    @classmethod
    def of(cls, example: Example, memory: Memory, **fields: Any) -> Self:
        return cls(example.blocks, memory, query=example.query, **fields)

    @property
    def name(self) -> str:
        """Of the recording, or of its query."""
        return (self.query or self.blocks[0]).recording

    @property
    def prompt(self) -> str:
        return prompt_of(self.query)

    @property
    def key(self) -> MemoryKey:
        """States with the same key hold the same memory."""
        return self.name, self.kept

    @cached_property
    def checksum(self) -> int:
        return checksum(block.text for block in self.blocks)

    @property
    def lookup(self) -> Lookup:
        return Lookup(self.kept_texts, self.checksum)

    def keep(self, block: Block, states: Tensor) -> None:
        self.memory = self.memory.add(states)
        self.kept += (block.index,)
        self.kept_texts.append(block.text)

    def wants(self, block: Block) -> bool:
        return self.wanted is None or block.index in self.wanted


Encode = Callable[[Sequence[Block]], list[Tensor]]
type Judge[R: RecordingState] = Callable[[Sequence[R], int, Sequence[Tensor]], Sequence[float]]
"""The relevance of each recording's block at an index, given that block's encoding."""


def walk[R: RecordingState](
    recordings: Sequence[R], encode: Encode, judge: Judge[R] | None = None
) -> Iterator[list[R]]:
    """Steps through the blocks in order, yielding the recordings that have just kept one."""
    if asked := [(each, each.query) for each in recordings if each.query and not each.memory.query]:
        for (each, _), states in zip(asked, encode([query for _, query in asked]), strict=True):
            each.memory = replace(each.memory, query=(states.detach(),))
    for place in range(max(len(each.blocks) for each in recordings)):
        offered = [
            each
            for each in recordings
            if place < len(each.blocks) and each.wants(each.blocks[place])
        ]
        if not offered:
            continue
        blocks = [each.blocks[place] for each in offered]
        encoded = encode(blocks)
        # As in the paper, the first block is not judged: there is no summary to compare it with.
        index = blocks[0].index
        relevance = judge(offered, index, encoded) if judge and index else None
        updated = []
        for position, recording in enumerate(offered):
            if relevance is None or relevance[position] > recording.threshold:
                recording.keep(blocks[position], encoded[position])
                updated.append(recording)
        if updated:
            yield updated


@torch.no_grad()
def read_through[R: RecordingState](
    recordings: Sequence[R], encode: Encode, judge: Judge[R] | None = None
) -> None:
    deque(walk(recordings, encode, judge), maxlen=0)
