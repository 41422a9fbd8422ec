"""The paper's gate, and the draft summaries that it compares blocks with."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rbass.model.loop import MemoryKey, Reading
from rbass.model.padding import map_by_size, pad
from rbass.model.search import Search
from rbass.params import SearchParams

_BATCH_SIZE = 256


class Gate(nn.Module):
    """The summary so far attends to a block; the mean over its tokens gives the block's logit."""

    def __init__(
        self, input_width: int, width: int, heads: int, dropout: float, draft_tokens: int
    ) -> None:
        super().__init__()
        self.setup = {
            "input_width": input_width,
            "width": width,
            "heads": heads,
            "dropout": dropout,
            "draft_tokens": draft_tokens,
        }
        self.draft_tokens = draft_tokens
        self.summary_input, self.block_input = (
            nn.Sequential(
                nn.LayerNorm(input_width), nn.Dropout(dropout), nn.Linear(input_width, width)
            )
            for _ in range(2)
        )
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.output = nn.Linear(width, 1)

    def forward(self, drafts: Sequence[Tensor], blocks: Sequence[Tensor]) -> Tensor:
        # Detached, so that the relevance loss moves nothing but the gate.
        draft, draft_mask = pad([states.detach().float() for states in drafts])
        block, block_mask = pad([states.detach().float() for states in blocks])
        block = self.block_input(block)
        attended, _ = self.attention(
            self.summary_input(draft), block, block, ~block_mask, need_weights=False
        )
        mean = (attended * draft_mask[..., None]).sum(dim=1) / draft_mask.sum(dim=1, keepdim=True)
        return self.output(mean)[:, 0]

    @torch.no_grad()
    def relevance(self, drafts: Sequence[Tensor], blocks: Sequence[Tensor]) -> list[float]:
        return map_by_size(
            lambda pairs: self(*zip(*pairs, strict=True)).sigmoid().tolist(),
            list(zip(drafts, blocks, strict=True)),
            size=lambda _: 0,
            batch_size=lambda _: _BATCH_SIZE,
        )


class Draft(NamedTuple):
    states: Tensor
    seconds: float
    """Its share of the batch that it was decoded in."""


class Drafts:
    """The decoder's states for the model's own greedy summary of each memory, decoded once.

    Teacher-forced states would show the gate the reference, which it never has in use.
    """

    def __init__(self, search: Search, max_tokens: int) -> None:
        self._search = search
        self._params = SearchParams(beam=1, length_bonus=0.0, max_tokens=max_tokens)
        self._drafts: dict[MemoryKey, Draft] = {}

    def __call__(self, readings: Sequence[Reading]) -> list[Draft]:
        new = {reading.key: reading for reading in readings if reading.key not in self._drafts}
        if new:
            started = time.perf_counter()
            found = self._search([each.memory.parts for each in new.values()], self._params)
            seconds = (time.perf_counter() - started) / len(new)
            self._drafts.update(
                zip(new, (Draft(each.states, seconds) for each in found), strict=True)
            )
        # A memory that no reading holds any longer cannot come back.
        self._drafts = {reading.key: self._drafts[reading.key] for reading in readings}
        return [self._drafts[reading.key] for reading in readings]
