"""Tensors set aside on disk, so that caches do not grow in memory with the corpus.

They come and go in batches, since the host waits for a GPU at each copy.
"""

import os
import tempfile
import weakref
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from rbass.nn.device import Runtime


class Slot(NamedTuple):
    offset: int
    rows: int


class DiskCache:
    """Of matrices of one width."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._runtime, self._width = runtime, 0
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, matrices: Sequence[Tensor]) -> list[Slot]:
        joined = torch.cat(list(matrices)).detach().to("cpu", self._runtime.dtype)
        self._width, rows = joined.shape[1], list(map(len, matrices))
        sizes = (count * self._width * joined.itemsize for count in rows)
        offsets = accumulate(sizes, initial=self._file.seek(0, os.SEEK_END))
        self._file.write(joined.view(torch.uint8).numpy().data)
        return list(map(Slot, offsets, rows, strict=False))

    def get(self, slots: Sequence[Slot]) -> Sequence[Tensor]:
        rows = [slot.rows for slot in slots]
        joined = torch.empty(sum(rows), self._width, dtype=self._runtime.dtype)
        raw = joined.view(torch.uint8).numpy()
        for slot, end in zip(slots, accumulate(rows), strict=True):
            self._file.seek(slot.offset)
            self._file.readinto(raw[end - slot.rows : end].data)
        return joined.to(self._runtime.device).split(rows)
