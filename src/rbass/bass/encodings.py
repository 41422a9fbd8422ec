"""A frozen encoder, and its outputs computed once for each block."""

import time
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path

import torch
from torch import Tensor

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block
from rbass.bass.loop import Encode
from rbass.nn.device import Runtime
from rbass.nn.disk_cache import DiskCache, Slot
from rbass.nn.projection import with_projections

_BLOCKS_AT_ONCE = 512


def frozen_encoder(backbone: Backbone, runtime: Runtime) -> Encode:
    """A snapshot of the encoder's weights: make a new one after training."""
    twin = with_projections(backbone, backbone.encoder_module(), runtime)

    @torch.no_grad()
    def encode(blocks: Sequence[Block]) -> list[Tensor]:
        with runtime.autocast():
            # Copies, so that a block that is kept does not hold on to its whole batch.
            return [states.to(runtime.dtype, copy=True) for states in twin.encode(blocks)]

    return encode


class Encodings:
    def __init__(self, encode: Encode, runtime: Runtime, scratch: Path) -> None:
        self._encode, self._runtime = encode, runtime
        self._cache = DiskCache(scratch, runtime)
        self._entries: dict[tuple[str, int], tuple[Slot, float]] = {}

    def __call__(self, blocks: Sequence[Block]) -> list[Tensor]:
        self.prepare(blocks)
        slots = {block.key: self._entries[block.key][0] for block in blocks}
        states = dict(zip(slots, self._cache.get([*slots.values()]), strict=True))
        return [states[block.key] for block in blocks]

    def __contains__(self, block: Block) -> bool:
        return block.key in self._entries

    def prepare(self, blocks: Iterable[Block]) -> None:
        """Encodes the blocks that are new, together."""
        new = {block.key: block for block in blocks if block.key not in self._entries}
        for some in batched(new.values(), _BLOCKS_AT_ONCE):
            started = time.perf_counter()
            encoded = self._encode(some)
            self._runtime.synchronize()
            seconds = (time.perf_counter() - started) / len(some)
            for block, slot in zip(some, self._cache.put(encoded), strict=True):
                self._entries[block.key] = slot, seconds

    def positions(self, blocks: Sequence[Block]) -> int:
        self.prepare(blocks)
        return sum(self._entries[block.key][0].rows for block in blocks)

    def seconds(self, blocks: Iterable[Block]) -> float:
        """What encoding these blocks took, as their shares of the batches that they were in."""
        return sum(self._entries[block.key][1] for block in blocks)
