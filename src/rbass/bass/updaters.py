"""The two learned ways to join a block to the memory. Concatenation needs no weights."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rbass.nn.padding import Parts


class GatedAttention(nn.Module):
    """The block, plus what it finds in the previous memory. The memory stays one block long."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads)
        self.weight = nn.Parameter(torch.ones(()))
        with torch.no_grad():
            # Values start unchanged: no gradient crosses blocks to teach a memory to last.
            nn.init.eye_(self.attention.in_proj_weight[2 * width :])
            nn.init.eye_(self.attention.out_proj.weight)

    def forward(self, previous: Tensor, block: Tensor) -> Tensor:
        earlier = previous.float()
        found, _ = self.attention(block.float(), earlier, earlier, need_weights=False)
        return (block + self.weight * found).to(block.dtype)


class SecondAttention(nn.Module):
    """Hierarchical attention's upper level: over what was found in the past and in the block."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)

    def forward(self, states: Tensor, found: Tensor) -> Tensor:
        """`found` holds the past's result for each of the states, then the block's."""
        both = found.unflatten(1, (2, -1)).float()
        scores = (self.query(states.float())[:, None] * both).mean(-1, keepdim=True)
        return ((scores * states.shape[-1] ** 0.5).softmax(1) * both).sum(1).to(found.dtype)


def past_and_block(memories: Sequence[Parts], length: int, queries: int) -> Tensor:
    """(memories, 2 × queries, length), true where a query may look. A first block is its past."""
    device = memories[0][0].device
    ends = torch.tensor([sum(map(len, parts)) for parts in memories], device=device)[:, None]
    starts = ends - torch.tensor([len(parts[-1]) for parts in memories], device=device)[:, None]
    positions = torch.arange(length, device=device)
    past, block = (
        positions < starts.where(starts > 0, ends),
        (starts <= positions) & (positions < ends),
    )
    return torch.stack([past, block], dim=1).repeat_interleave(queries, dim=1)
