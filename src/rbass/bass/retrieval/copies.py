"""How retrieval knows that a training recording is a copy of the one being read."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rbass.text.tokens import words


class Lookup(NamedTuple):
    kept: Sequence[str]
    """The texts of the blocks to look up."""
    checksum: int
    """Of all the recording's blocks, so that dropping one does not reveal its copies."""


def checksum(texts: Iterable[str]) -> int:
    """The same for the same words, wherever the blocks are cut."""
    return zlib.crc32(" ".join(chain.from_iterable(map(words, texts))).encode())
