"""Linear layers fixed for inference, their weights converted and laid out once.

Every call to a private operator of torch is in this file.
"""

from collections.abc import Callable
from copy import copy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from rbass.nn.device import Runtime

# oneDNN lays weights out for a number of rows. The layout for this many suits 1 to 4,096.
_TYPICAL_ROWS = 64
_INT8_LIMIT = 127
_UINT8_ZERO = 128


class Projection(nn.Module):
    """A row's result does not depend on the other rows, in int8 either."""

    weight = None  # T5 looks at it, to learn the type that its input should have

    def __init__(self, weight: Tensor, bias: Tensor | None, runtime: Runtime) -> None:
        super().__init__()
        build = _int8_product if runtime.quantized else _float_product
        self._product = build(weight.detach(), None if bias is None else bias.detach(), runtime)

    @classmethod
    def of(cls, runtime: Runtime, *layers: nn.Linear) -> Projection:
        """Several layers on the same input, as one product."""
        biases: list[Tensor] = [
            layer.weight.new_zeros(layer.out_features) if layer.bias is None else layer.bias
            for layer in layers
        ]
        bias = None if all(layer.bias is None for layer in layers) else torch.cat(biases)
        return cls(torch.cat([layer.weight for layer in layers]), bias, runtime)

    def forward(self, states: Tensor) -> Tensor:
        return self._product(states)


def with_projections[M: nn.Module](model: M, part: nn.Module, runtime: Runtime) -> M:
    """A twin of the model for inference, with `part`'s linear layers fixed and the rest shared."""
    layers = [each for each in part.modules() if isinstance(each, nn.Linear)]
    fixed: dict[Any, Any] = {each: Projection.of(runtime, each) for each in layers}

    def twin(module: Any) -> Any:
        if module is None or module in fixed:
            return fixed.get(module)
        copied = copy(module)
        copied._modules = {name: twin(child) for name, child in module._modules.items()}
        return copied

    return twin(model).eval()


def _float_product(
    weight: Tensor, bias: Tensor | None, runtime: Runtime
) -> Callable[[Tensor], Tensor]:
    dtype = runtime.dtype
    weight, bias = weight.to(dtype), None if bias is None else bias.to(dtype)
    onednn = runtime.device.type == "cpu" and torch.backends.mkldnn.is_available()
    if not (onednn and (dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())):
        return lambda states: linear(states.to(dtype), weight, bias)
    # The operators that torch.compile emits for frozen weights, without its minutes of compiling.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
    multiply = torch.ops.mkldnn._linear_pointwise.default
    return lambda states: multiply(states.to(dtype), packed, bias, "none", [], "")


def _int8_product(
    weight: Tensor, bias: Tensor | None, runtime: Runtime
) -> Callable[[Tensor], Tensor]:
    """Symmetric, with a scale for each output channel and for each row of the input."""
    scales = _scales(weight)
    levels = (weight / scales).round().to(torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(levels, [_TYPICAL_ROWS, weight.shape[1]])
    scales, zeros = scales[:, 0], torch.zeros(len(weight), dtype=torch.long)
    shift = (torch.zeros(len(weight)) if bias is None else bias).to(runtime.dtype)
    multiply = torch.ops.onednn.qlinear_pointwise.default
    unscaled_output = (None, 1.0, 0, runtime.dtype, "none", (), "")

    def product(states: Tensor) -> Tensor:
        states = states.float()
        row_scales = _scales(states).to(runtime.dtype)
        # Conversion truncates, so the half rounds.
        rows = (states / row_scales.float()).add_(_UINT8_ZERO + 0.5).to(torch.uint8)
        sums = multiply(rows, 1.0, _UINT8_ZERO, packed, scales, zeros, *unscaled_output)
        return torch.addcmul(shift, sums, row_scales, out=sums)

    return product


def _scales(matrix: Tensor) -> Tensor:
    return matrix.abs().amax(-1, keepdim=True).clamp_min_(1e-8) / _INT8_LIMIT
