"""Runs any backbone's decoder one token at a time, computing every key and value once.

A recording's beams are the queries of one attention, to its memory and to its past alike. The past
holds the tokens of all its beams, and a mask shows each beam its own, so no key is ever moved.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, pairwise
from operator import itemgetter

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.utils.weak import WeakIdKeyDictionary

from rbass.bass.updaters import past_and_block
from rbass.nn.attention import attend
from rbass.nn.device import Runtime
from rbass.nn.padding import Parts, round_up
from rbass.nn.projection import Projection

Function = Callable[[Tensor], Tensor]

# Kernels are compiled for each shape, so few distinct shapes are faster.
_MEMORY_MULTIPLE = 32
_STEP_MULTIPLE = 8


@dataclass(frozen=True)
class Attention:
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    output: nn.Linear
    norm: Function
    heads: int
    scale: float
    second: Callable[[Tensor, Tensor], Tensor] | None = None
    """In hierarchical attention: what merges the results for the past and for the block."""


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
class _Group:
    """Neighbouring recordings that attend in one call, as their memories pad to one length.

    Queries about the same blocks share one row of memory instead, and masks hide each other's.
    """

    memory: Tensor
    """(layers, keys and values, recordings, heads, positions, head width)."""
    mask: Tensor

    def only(self, kept: Tensor) -> _Group:
        unchanged = self.memory.shape[2] == 1 or kept.all()
        return _Group(self.memory if unchanged else self.memory[:, :, kept], self.mask[kept])


@dataclass
class Cache:
    past: Tensor
    """Laid out as a group's memory, with a position for each step and beam."""
    ancestry: Tensor
    """(recordings, beams, positions): 0 at the positions of a beam's own past, else -inf."""
    groups: list[_Group]
    steps: int = 0

    def follow(self, parents: Tensor) -> None:
        """Gives each beam the past of the beam that it continues."""
        self.ancestry = self.ancestry.gather(1, parents[..., None].expand_as(self.ancestry))

    def keep(self, recordings: Tensor) -> None:
        """Takes a mask over the recordings."""
        self.past, self.ancestry = self.past[:, :, recordings], self.ancestry[recordings]
        masks = recordings.split([len(group.mask) for group in self.groups])
        self.groups = [
            group.only(kept) for group, kept in zip(self.groups, masks, strict=True) if kept.any()
        ]


class _CachedLayer:
    def __init__(self, layer: Layer, norm_first: bool, runtime: Runtime) -> None:
        own, cross, dense = layer.own, layer.cross, layer.feed_forward
        join = partial(_function, runtime)
        self._layer, self._norm_first = layer, norm_first
        self._own_input, self._own_output = join(own.query, own.key, own.value), join(own.output)
        self._cross_query, self._cross_output = join(cross.query), join(cross.output)
        self._expand, self._contract = join(dense.expand), join(dense.contract)
        self._multiplier = None if dense.multiplier is None else join(dense.multiplier)

    def step(
        self,
        states: Tensor,
        past: Tensor,
        new: slice,
        mask: Tensor,
        groups: list[tuple[Tensor, Tensor]],
    ) -> Tensor:
        states = self._add(states, self._layer.own.norm, partial(self._attend_own, past, new, mask))
        states = self._add(states, self._layer.cross.norm, partial(self._attend_cross, groups))
        return self._add(states, self._layer.feed_forward.norm, self._feed_forward)

    def _add(self, states: Tensor, norm: Function, sublayer: Function) -> Tensor:
        if self._norm_first:
            return states + sublayer(norm(states))
        return norm(states + sublayer(states))

    def _attend_own(self, past: Tensor, new: slice, mask: Tensor, states: Tensor) -> Tensor:
        own, (recordings, beams, _) = self._layer.own, states.shape
        projected = self._own_input(states).view(recordings, beams, 3, own.heads, -1)
        projected = projected.permute(2, 0, 3, 1, 4)
        past[..., new, :] = projected[1:]
        return self._own_output(_attend(own, projected[0], past, mask))

    def _attend_cross(self, groups: list[tuple[Tensor, Tensor]], states: Tensor) -> Tensor:
        cross = self._layer.cross
        queries = self._cross_query(states).unflatten(-1, (cross.heads, -1)).transpose(1, 2)
        if cross.second:
            queries = queries.repeat(1, 1, 2, 1)
        shares = queries.split([len(mask) for _, mask in groups])
        attended = [
            _attend(cross, share, *group) for share, group in zip(shares, groups, strict=True)
        ]
        found = self._cross_output(torch.cat(attended))
        return cross.second(states, found) if cross.second else found

    def _feed_forward(self, states: Tensor) -> Tensor:
        hidden = self._layer.feed_forward.activation(self._expand(states))
        if self._multiplier:
            hidden = hidden * self._multiplier(states)
        return self._contract(hidden)


def _function(runtime: Runtime, *layers: nn.Linear) -> Function:
    return Projection.of(runtime, *layers).forward


def _attend(attention: Attention, queries: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
    keys, values = memory.unbind()
    if len(keys) == len(queries):
        return attend(queries, keys, values, mask, attention.scale)
    recordings, _, beams, _ = queries.shape
    queries, mask = (
        each.transpose(0, 1).flatten(1, 2)[None]
        for each in (queries, mask.expand(-1, 1, beams, -1))
    )
    return attend(queries, keys, values, mask, attention.scale).view(recordings, beams, -1)


class CachedDecoder:
    """A snapshot of a decoder's weights: make a new one after training."""

    def __init__(self, parts: DecoderParts, runtime: Runtime) -> None:
        self._parts, self._runtime = parts, runtime
        self._layers = [_CachedLayer(layer, parts.norm_first, runtime) for layer in parts.layers]
        crossing = [layer.cross for layer in parts.layers]
        self._project = _function(runtime, *(p for c in crossing for p in (c.key, c.value)))
        self._heads = crossing[0].heads
        # A stretch's keys and values last as long as it does, so every later update finds them.
        self._projected = WeakIdKeyDictionary()
        self.logits = Projection(parts.output_weight, parts.output_bias, runtime)

    def start(self, memories: Sequence[Parts], beams: int) -> Cache:
        """Fastest when the memories are sorted by `group_keys`."""
        groups = []
        keyed = zip(self.group_keys(memories), memories, strict=True)
        for (shared, length), some in groupby(keyed, itemgetter(0)):
            members = [parts for _, parts in some]
            groups.append(self._shared(members) if shared else self._group(members, length, beams))
        layers, _, _, heads, _, width = groups[0].memory.shape
        past = groups[0].memory.new_empty(layers, 2, len(memories), heads, 0, width)
        return Cache(past, past.new_empty(len(memories), beams, 0), groups)

    def step(self, tokens: Tensor, cache: Cache) -> Tensor:
        """The states, (recordings, beams, width), from which `logits` scores the next token."""
        beams, step = tokens.shape[1], cache.steps
        if step % _STEP_MULTIPLE == 0:
            cache.past = pad(cache.past, (0, 0, 0, _STEP_MULTIPLE * beams))
            cache.ancestry = pad(cache.ancestry, (0, _STEP_MULTIPLE * beams), value=-torch.inf)
        cache.steps += 1
        new = slice(step * beams, cache.steps * beams)
        cache.ancestry[..., new].diagonal(dim1=1, dim2=2).zero_()
        mask = cache.ancestry[:, None]
        if self._parts.position_bias:
            bias = self._parts.position_bias(step).repeat_interleave(beams, -1).to(mask)
            mask = mask + pad(bias, (0, mask.shape[-1] - new.stop))
        states = self._parts.embed(tokens, step)
        for number, layer in enumerate(self._layers):
            groups = [(group.memory[number], group.mask) for group in cache.groups]
            states = layer.step(states, cache.past[number], new, mask, groups)
        return self._parts.finish(states)

    def group_keys(self, memories: Sequence[Parts]) -> list[tuple[bool, int]]:
        """For memories that differ only in their first part, True and the first one's position.
        For the others, False and their padded length."""
        rests = [tuple(map(id, parts[1:])) for parts in memories]
        counts, shares = Counter(rests), not self._parts.layers[0].cross.second
        return [
            (True, rests.index(rest))
            if shares and rest and counts[rest] > 1
            else (False, padded_length(parts))
            for rest, parts in zip(rests, memories, strict=True)
        ]

    def _shared(self, memories: Sequence[Parts]) -> _Group:
        firsts = [parts[0] for parts in memories]
        union = [*firsts, *memories[0][1:]]
        group = self._group([union], padded_length(union), 1)
        mask, edges = group.mask.repeat(len(firsts), 1, 1, 1), [0, *accumulate(map(len, firsts))]
        mask[..., : edges[-1]] = -torch.inf
        for row, (start, end) in enumerate(pairwise(edges)):
            mask[row, ..., start:end] = 0
        return _Group(group.memory, mask)

    def _group(self, memories: Sequence[Parts], length: int, beams: int) -> _Group:
        projected = [[self._keys_and_values(part) for part in parts] for parts in memories]
        layers, _, heads, _, width = projected[0][0].shape
        joined = projected[0][0].new_empty(layers, 2, len(memories), heads, length, width)
        mask = joined.new_zeros(len(memories), 1, 1, length)
        for row, parts in enumerate(projected):
            end = 0
            for part in parts:
                start, end = end, end + part.shape[-2]
                joined[:, :, row, :, start:end] = part
            joined[:, :, row, :, end:] = 0
            mask[row, ..., end:] = -torch.inf
        if self._parts.layers[0].cross.second:
            mask = past_and_block(memories, length, beams)[:, None].to(mask).log()
        return _Group(joined, mask)

    def _keys_and_values(self, part: Tensor) -> Tensor:
        if part not in self._projected:
            projected = self._project(part.to(self._runtime.device))
            shaped = projected.view(len(part), len(self._layers), 2, self._heads, -1)
            self._projected[part] = shaped.permute(1, 2, 3, 0, 4)
        return self._projected[part]


def padded_length(parts: Parts) -> int:
    """It depends on this memory alone, so a summary does not depend on its batch."""
    return round_up(sum(map(len, parts)), _MEMORY_MULTIPLE)
