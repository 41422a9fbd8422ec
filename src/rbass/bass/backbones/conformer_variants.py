"""What FNet and hierarchical attention change in ESPnet's layers."""

import torch
from espnet2.legacy.nets.pytorch_backend.transformer.attention import MultiHeadedAttention
from torch import Tensor, nn


class FourierMixing(nn.Module):
    """Stands in for self-attention: the real part of the FFT over time and width."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, pos_emb: Tensor, mask: Tensor
    ) -> Tensor:
        mixed = torch.zeros_like(query, dtype=torch.float32)
        # One by one: over a padded length, every frequency would change.
        for row, length in enumerate(mask.sum((1, 2)).tolist()):
            mixed[row, :length] = torch.fft.fft2(query[row, :length].float(), norm="ortho").real
        return self.norm(mixed)


class HierarchicalAttention(MultiHeadedAttention):
    """Takes the mask of `updaters.past_and_block`."""

    second: nn.Module

    def forward(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
        return self.second(query, super().forward(query.repeat(1, 2, 1), key, value, mask))
