"""A bundle's encoder and search, ready to run."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.encodings import frozen_encoder
from rbass.bass.loop import Encode, RecordingState
from rbass.nn.device import Runtime
from rbass.nn.padding import Parts

if TYPE_CHECKING:
    from rbass.bass.retrieval.consensus import Neighbours
    from rbass.bass.retrieval.index import Index


class Inference:
    def __init__(
        self, bundle: Bundle, runtime: Runtime, batch_size: int, encode: Encode | None = None
    ) -> None:
        """`encode` may be that of another bundle with the same encoder."""
        self.bundle, self.search = bundle, Search(bundle.backbone, runtime, batch_size)
        self.encode = encode or frozen_encoder(bundle.backbone, runtime)

    def summaries(self, recordings: Sequence[RecordingState]) -> list[str]:
        index, params = self.bundle.retrieval, self.bundle.search
        prompts = [each.prompt for each in recordings]
        if not (index and recordings):
            return self.search.texts([each.memory.parts for each in recordings], params, prompts)
        if not params.own_vote:
            neighbours = index.neighbours([each.lookup for each in recordings])
            if all(each.summaries for each in neighbours):
                return [each.minimum_risk() for each in neighbours]
        memories, neighbours = with_neighbours(recordings, index, self.encode)
        pairs = zip(neighbours, self.search.texts(memories, params, prompts), strict=True)
        return [each.minimum_risk(own, params.own_vote) for each, own in pairs]


def with_neighbours(
    recordings: Sequence[RecordingState], index: Index, encode: Encode
) -> tuple[list[Parts], list[Neighbours]]:
    """Each memory, followed by the summaries that its kept blocks retrieve."""
    neighbours = index.neighbours([each.lookup for each in recordings])
    shown = [each.blocks(index.shown) for each in neighbours]
    encoded = iter(encode([block for blocks in shown for block in blocks]))
    memories: list[Parts] = [
        (*recording.memory.parts, *islice(encoded, len(blocks)))
        for recording, blocks in zip(recordings, shown, strict=True)
    ]
    return memories, neighbours
