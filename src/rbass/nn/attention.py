"""Attention by whichever kernel is fastest where it runs."""

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor, scale: float) -> Tensor:
    """From (batch, heads, positions, head width) to (batch, queries, width)."""
    if queries.is_cpu and queries.dtype == torch.bfloat16:
        # There, torch's fused kernel runs at the speed of fp32, and two plain products do not.
        scores = torch.add(bias, queries @ keys.mT, alpha=scale)
        attended = scores.softmax(-1) @ values
    else:
        attended = scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
    return attended.transpose(1, 2).flatten(2)
