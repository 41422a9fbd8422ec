"""Runs any backbone's decoder one token at a time, computing every key and value once.

A recording's beams are the queries of one cross-attention, so they share its memory's keys and
values, which are never copied or reordered between steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, scaled_dot_product_attention

Function = Callable[[Tensor], Tensor]


@dataclass(frozen=True)
class Attention:
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    output: nn.Linear
    norm: Function
    heads: int
    scale: float


@dataclass(frozen=True)
class FeedForward:
    expand: nn.Linear
    activation: Function
    contract: nn.Linear
    norm: Function
    multiplier: nn.Linear | None = None


@dataclass(frozen=True)
class Layer:
    own: Attention
    cross: Attention
    feed_forward: FeedForward


@dataclass(frozen=True)
class DecoderParts:
    """A backbone's description of its decoder, in terms of its own modules."""

    embed: Callable[[Tensor, int], Tensor]
    layers: list[Layer]
    norm_first: bool
    finish: Function
    output_weight: Tensor
    output_bias: Tensor | None
    position_bias: Callable[[int], Tensor] | None = None


@dataclass
class Cache:
    """Per layer: (recordings, beams, heads, 2, tokens, head width), and the same without beams."""

    own: list[Tensor]
    cross: list[Tensor]
    memory_mask: Tensor
    length: int = 0

    def follow(self, parents: Tensor) -> None:
        """Gives each beam the history of the beam that it continues."""
        moved = parents != torch.arange(parents.shape[1], device=parents.device)
        recordings, beams = moved.nonzero(as_tuple=True)
        if len(beams):
            sources = parents[recordings, beams]
            for layer in self.own:
                past = layer[..., : self.length, :]
                past[recordings, beams] = past[recordings, sources]

    def keep(self, recordings: Tensor) -> None:
        self.own = [layer[recordings] for layer in self.own]
        self.cross = [layer[recordings] for layer in self.cross]
        self.memory_mask = self.memory_mask[recordings]

    def make_room(self) -> None:
        if self.length == self.own[0].shape[-2]:
            self.own = [torch.cat([layer, torch.empty_like(layer)], dim=-2) for layer in self.own]


def _projection(weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> Function:
    weight, bias = weight.detach().to(dtype), None if bias is None else bias.detach().to(dtype)
    return lambda states: linear(states.to(dtype), weight, bias)


def _joined(dtype: torch.dtype, *modules: nn.Linear) -> Function:
    """Several projections of the same input as one product."""
    bias = None if modules[0].bias is None else torch.cat([module.bias for module in modules])
    return _projection(torch.cat([module.weight for module in modules]), bias, dtype)


class _CachedLayer:
    def __init__(self, layer: Layer, norm_first: bool, dtype: torch.dtype) -> None:
        own, cross, dense = layer.own, layer.cross, layer.feed_forward
        join = partial(_joined, dtype)
        self.layer, self._norm_first = layer, norm_first
        self._own_input, self._own_output = join(own.query, own.key, own.value), join(own.output)
        self._cross_query, self._cross_output = join(cross.query), join(cross.output)
        self._cross_memory = join(cross.key, cross.value)
        self._expand, self._contract = join(dense.expand), join(dense.contract)
        self._multiplier = None if dense.multiplier is None else join(dense.multiplier)

    def keys_and_values(self, memory: Tensor) -> Tensor:
        projected = self._cross_memory(memory).unflatten(-1, (2, self.layer.cross.heads, -1))
        return projected.permute(0, 3, 2, 1, 4).contiguous()

    def step(
        self, states: Tensor, past: Tensor, bias: Tensor | None, memory: Tensor, mask: Tensor
    ) -> Tensor:
        states = self._add(states, self.layer.own.norm, partial(self._attend_own, past, bias))
        states = self._add(states, self.layer.cross.norm, partial(self._attend_cross, memory, mask))
        return self._add(states, self.layer.feed_forward.norm, self._feed_forward)

    def _add(self, states: Tensor, norm: Function, sublayer: Function) -> Tensor:
        if self._norm_first:
            return states + sublayer(norm(states))
        return norm(states + sublayer(states))

    def _attend_own(self, past: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
        projected = self._own_input(states).unflatten(-1, (3, self.layer.own.heads, -1))
        past[..., -1, :] = projected[:, :, 1:].transpose(2, 3)
        query = projected[:, :, 0].flatten(0, 1).unsqueeze(2)
        keys, values = past.flatten(0, 1).unbind(2)
        attended = scaled_dot_product_attention(
            query, keys, values, bias, scale=self.layer.own.scale
        )
        return self._own_output(attended.reshape(*states.shape[:2], -1))

    def _attend_cross(self, memory: Tensor, mask: Tensor, states: Tensor) -> Tensor:
        query = self._cross_query(states).unflatten(-1, (self.layer.cross.heads, -1))
        keys, values = memory.unbind(2)
        attended = scaled_dot_product_attention(
            query.transpose(1, 2), keys, values, mask, scale=self.layer.cross.scale
        )
        return self._cross_output(attended.transpose(1, 2).flatten(2))

    def _feed_forward(self, states: Tensor) -> Tensor:
        hidden = self.layer.feed_forward.activation(self._expand(states))
        if self._multiplier:
            hidden = hidden * self._multiplier(states)
        return self._contract(hidden)


class CachedDecoder:
    """A snapshot of a decoder's weights: make a new one after training."""

    _FIRST_CAPACITY = 32

    def __init__(self, parts: DecoderParts, dtype: torch.dtype) -> None:
        self._parts, self._dtype = parts, dtype
        self._layers: Sequence[_CachedLayer] = [
            _CachedLayer(layer, parts.norm_first, dtype) for layer in parts.layers
        ]
        self.logits = _projection(parts.output_weight, parts.output_bias, dtype)

    def start(self, memory: Tensor, mask: Tensor, beams: int) -> Cache:
        memory = memory.to(self._dtype)
        own = self._parts.layers[0].own
        shape = (own.heads, 2, self._FIRST_CAPACITY, own.key.out_features // own.heads)
        return Cache(
            own=[memory.new_empty(len(memory), beams, *shape) for _ in self._layers],
            cross=[layer.keys_and_values(memory) for layer in self._layers],
            memory_mask=mask[:, None, None, :].to(self._dtype).log(),
        )

    def step(self, tokens: Tensor, cache: Cache) -> Tensor:
        """The states, (recordings, beams, width), from which `logits` scores the next token."""
        position, position_bias = cache.length, self._parts.position_bias
        bias = position_bias(position).to(self._dtype) if position_bias else None
        cache.make_room()
        cache.length += 1
        states = self._parts.embed(tokens, position)
        for layer, own, cross in zip(self._layers, cache.own, cache.cross, strict=True):
            states = layer.step(states, own[..., : cache.length, :], bias, cross, cache.memory_mask)
        return self._parts.finish(states)
