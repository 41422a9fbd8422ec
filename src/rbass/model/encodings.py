"""A frozen encoder's outputs, computed once for each block."""

import time
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.func import functional_call

from rbass.model.backbone import Backbone
from rbass.model.runtime import Runtime
from rbass.model.spool import Spool, Ticket
from rbass.records import Block

_BLOCKS_AT_ONCE = 512


class Encodings:
    def __init__(self, backbone: Backbone, runtime: Runtime, scratch: Path) -> None:
        self._backbone, self._runtime = backbone, runtime
        # Autocast would convert frozen weights again at every call.
        encoder = set(backbone.encoder_module().modules())
        self._cast = {
            name: parameter.detach().to(runtime.dtype)
            for prefix, module in backbone.named_modules()
            if module in encoder and isinstance(module, nn.Linear)
            for name, parameter in module.named_parameters(prefix)
        }
        self._spool = Spool(scratch, runtime.dtype)
        self._entries: dict[tuple[str, int], tuple[Ticket, float]] = {}

    def __call__(self, blocks: Sequence[Block]) -> list[Tensor]:
        self.prepare(blocks)
        states = {
            key: self._spool.get(self._entries[key][0]).to(self._runtime.device)
            for key in set(map(_key, blocks))
        }
        return [states[_key(block)] for block in blocks]

    @torch.no_grad()
    def prepare(self, blocks: Iterable[Block]) -> None:
        """Encodes the blocks that are new, together."""
        new = {_key(block): block for block in blocks if _key(block) not in self._entries}
        for some in batched(new.values(), _BLOCKS_AT_ONCE):
            started = time.perf_counter()
            with self._runtime.autocast():
                encoded = functional_call(self._backbone, self._cast, (some,), tie_weights=False)
            self._runtime.synchronize()
            seconds = (time.perf_counter() - started) / len(some)
            for block, states in zip(some, encoded, strict=True):
                self._entries[_key(block)] = self._spool.put(states), seconds

    def seconds(self, blocks: Iterable[Block]) -> float:
        """What encoding these blocks took, as their shares of the batches that they were in."""
        return sum(self._entries[_key(block)][1] for block in blocks)


def _key(block: Block) -> tuple[str, int]:
    return block.recording, block.index
