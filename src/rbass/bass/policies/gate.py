"""The paper's policy: it judges an encoded block by the summary so far."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rbass.bass.policies.base import AfterEncoder, Network
from rbass.nn.padding import map_by_size, pad

_BATCH_SIZE = 256


class Gate(Network, AfterEncoder):
    """The summary so far attends to a block; the mean over its tokens gives the block's logit."""

    kind = "gate"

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
