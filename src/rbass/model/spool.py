"""Tensors set aside on disk, so that caches do not grow in memory with the corpus."""

import math
import os
import tempfile
import weakref
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor


class Ticket(NamedTuple):
    offset: int
    shape: tuple[int, ...]


class Spool:
    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, tensor: Tensor) -> Ticket:
        offset = self._file.seek(0, os.SEEK_END)
        stored = tensor.detach().to("cpu", self._dtype).contiguous()
        self._file.write(stored.view(torch.uint8).numpy().data)
        return Ticket(offset, tuple(tensor.shape))

    def get(self, ticket: Ticket) -> Tensor:
        stored = torch.empty(math.prod(ticket.shape), dtype=self._dtype)
        self._file.seek(ticket.offset)
        self._file.readinto(stored.view(torch.uint8).numpy().data)
        return stored.view(ticket.shape)
