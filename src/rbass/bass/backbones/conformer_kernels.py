"""ESPnet's modules with the same weights and results, and less work."""

import torch
from espnet2.legacy.nets.pytorch_backend.conformer.convolution import ConvolutionModule
from espnet2.legacy.nets.pytorch_backend.conformer.swish import Swish
from espnet2.legacy.nets.pytorch_backend.transformer.attention import (
    RelPositionMultiHeadedAttention,
)
from torch import Tensor, nn
from torch.nn.functional import conv2d, glu, linear, silu

from rbass.nn.attention import attend


def speed_up(model: nn.Module) -> None:
    faster: dict[type[nn.Module], type[nn.Module]] = {
        ConvolutionModule: _Convolution,
        RelPositionMultiHeadedAttention: _Attention,
        Swish: _Swish,
        nn.Dropout: _Dropout,
    }
    for module in model.modules():
        module.__class__ = faster.get(type(module), type(module))


class _Swish(Swish):
    def forward(self, states: Tensor) -> Tensor:
        return silu(states)


class _Dropout(nn.Dropout):
    """On a CPU, torch draws a number for each value in turn. Here one draw serves four."""

    def forward(self, states: Tensor) -> Tensor:
        if not (self.training and states.is_cpu and 0 < self.p < 1):
            return super().forward(states)
        draws = torch.empty(-(-states.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        levels = draws.view(torch.int16)[: states.numel()].view(states.shape)
        kept = levels.ge_(min(round(self.p * 2**16), 2**16 - 1) - 2**15).to(states.dtype)
        return states * kept.div_(1 - self.p)


class _Convolution(ConvolutionModule):
    """Channels stay last, where the depthwise kernel is vectorised and nothing is transposed."""

    def forward(self, states: Tensor, mask_pad: Tensor) -> Tensor:
        states = glu(_pointwise(self.pointwise_conv1, states)) * mask_pad.mT
        depthwise = self.depthwise_conv
        states = conv2d(
            states[:, None].permute(0, 3, 1, 2),
            depthwise.weight[:, :, None],
            depthwise.bias,
            padding=(0, *depthwise.padding),
            groups=depthwise.groups,
        )[:, :, 0].mT
        states = self.norm(states.flatten(0, 1)).view(states.shape)
        return _pointwise(self.pointwise_conv2, self.activation(states))


def _pointwise(convolution: nn.Conv1d, states: Tensor) -> Tensor:
    return linear(states, convolution.weight.squeeze(-1), convolution.bias)


class _Attention(RelPositionMultiHeadedAttention):
    """The scores by relative position are shifted into place by a view."""

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, pos_emb: Tensor, mask: Tensor
    ) -> Tensor:
        queries, keys, values = self.forward_qkv(query, key, value)
        length, scale = keys.shape[2], self.d_k**-0.5
        offsets = self.linear_pos(pos_emb[0]).view(-1, self.h, self.d_k).permute(1, 2, 0)
        by_content, by_position = (
            queries + bias[:, None].to(queries.dtype) for bias in (self.pos_bias_u, self.pos_bias_v)
        )
        # Row i needs the columns from length - 1 - i on: rows one shorter slide them into line.
        scores = (by_position @ offsets).flatten(-2)
        if length > 1:
            scores = scores[..., length - 1 : -1].unflatten(-1, (length, -1))[..., :length]
        padding = mask[:, None].to(scores.dtype).log()
        bias = torch.add(padding, scores.view(*keys.shape[:3], length), alpha=scale)
        return self.linear_out(attend(by_content, keys, values, bias, scale))
