"""From what a reading has kept to its summary."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rbass.model.bundle import Bundle
from rbass.model.encodings import frozen_encoder
from rbass.model.loop import Encode, Reading
from rbass.model.padding import Parts
from rbass.model.search import Search
from rbass.nn.runtime import Runtime

if TYPE_CHECKING:
    from rbass.model.retrieval import Library, Neighbours


class Writer:
    def __init__(
        self, bundle: Bundle, runtime: Runtime, batch_size: int, encode: Encode | None = None
    ) -> None:
        """`encode` may be that of another bundle with the same encoder."""
        self.bundle, self.search = bundle, Search(bundle.backbone, runtime, batch_size)
        self.encode = encode or frozen_encoder(bundle.backbone, runtime)

    def __call__(self, readings: Sequence[Reading]) -> list[str]:
        library, params = self.bundle.library, self.bundle.search
        if not (library and readings):
            return self.search.texts([reading.memory.parts for reading in readings], params)
        if not params.own_vote:
            neighbours = _neighbours(readings, library)
            if all(voters.summaries for voters in neighbours):
                return [voters.elect() for voters in neighbours]
        memories, neighbours = with_neighbours(readings, library, self.encode)
        pairs = zip(neighbours, self.search.texts(memories, params), strict=True)
        return [voters.elect(own, params.own_vote) for voters, own in pairs]


def with_neighbours(
    readings: Sequence[Reading], library: "Library", encode: Encode
) -> tuple[list[Parts], list["Neighbours"]]:
    """Each memory, followed by the summaries that its kept blocks call up."""
    neighbours = _neighbours(readings, library)
    shown = [each.blocks(library.shown) for each in neighbours]
    encoded = iter(encode([block for blocks in shown for block in blocks]))
    memories: list[Parts] = [
        (*reading.memory.parts, *islice(encoded, len(blocks)))
        for reading, blocks in zip(readings, shown, strict=True)
    ]
    return memories, neighbours


def _neighbours(readings: Sequence[Reading], library: "Library") -> list["Neighbours"]:
    return library.neighbours([each.query for each in readings])
