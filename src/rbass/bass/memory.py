"""What a model remembers of the blocks that it kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Memory:
    """The kept blocks' states joined along time, and pooled rather than forgotten past `size`."""

    size: int
    fold: Callable[[Tensor, Tensor], Tensor] | None = None
    """Given the previous states and a block, what replaces both."""
    stretches: tuple[Tensor, ...] = ()
    weights: tuple[Tensor, ...] = ()
    """How many of the encoder's positions each row stands for."""
    rows: int = 0
    query: tuple[Tensor, ...] = ()
    """The states of any query, which are never pooled."""

    @property
    def parts(self) -> tuple[Tensor, ...]:
        return *self.query, *self.stretches

    def add(self, block: Tensor) -> Self:
        """The next memory. Gradients reach `block`, and none of the blocks before it."""
        # A part that stays the same object keeps the keys and values that the search made of it.
        parts, weights, rows = list(self.stretches), list(self.weights), self.rows
        if parts and parts[-1].requires_grad:
            parts[-1] = parts[-1].detach()
        if self.fold and parts:
            block, parts, weights, rows = self.fold(torch.cat(parts), block), [], [], 0
        block_weights = torch.ones(len(block), device=block.device)
        if rows + len(block) > self.size:
            if len(block) > self.size // 2:
                block, block_weights = _pool(block, block_weights, self.size // 2)
            if rows + len(block) > self.size:
                # To three quarters, so that pooling, which blurs, is not repeated at every block.
                room = (self.size - len(block)) * 3 // 4
                past, past_weights = _pool(torch.cat(parts), torch.cat(weights), room)
                parts, weights, rows = [past], [past_weights], len(past)
        stretches, rows = (*parts, block), rows + len(block)
        return replace(self, stretches=stretches, weights=(*weights, block_weights), rows=rows)


def _pool(states: Tensor, weights: Tensor, rows: int) -> tuple[Tensor, Tensor]:
    """Means over equal stretches of the original time, so the opening keeps its share of rows."""
    middles = weights.cumsum(0) - weights / 2
    stretches = (middles * (rows / weights.sum())).long().clamp(max=rows - 1)
    _, targets = stretches.unique_consecutive(return_inverse=True)
    totals = weights.new_zeros(int(targets[-1]) + 1).index_add(0, targets, weights)
    sums = weights.new_zeros(len(totals), states.shape[1])
    sums = sums.index_add(0, targets, states * weights[:, None])
    return (sums / totals[:, None]).to(states.dtype), totals
