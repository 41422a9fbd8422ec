"""The model's summary so far, which a policy may compare a block with."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from rbass.bass.decoding.search import Search
from rbass.bass.loop import MemoryKey, RecordingState
from rbass.params import SearchParams


class Draft(NamedTuple):
    states: Tensor
    seconds: float
    """Its share of the batch that it was decoded in."""


class Drafts:
    """The decoder's states for the model's own greedy summary of each memory, decoded once.

    Teacher-forced states would show the gate the reference, which it never has in use.
    """

    def __init__(self, search: Search, max_tokens: int) -> None:
        self._search = search
        self._params = SearchParams(beam=1, length_bonus=0.0, max_tokens=max_tokens)
        self._drafts: dict[MemoryKey, Draft] = {}

    def __call__(self, recordings: Sequence[RecordingState]) -> list[Draft]:
        new = {
            recording.key: recording
            for recording in recordings
            if recording.key not in self._drafts
        }
        if new:
            started = time.perf_counter()
            memories = [each.memory.parts for each in new.values()]
            found = self._search(memories, self._params, [each.prompt for each in new.values()])
            seconds = (time.perf_counter() - started) / len(new)
            self._drafts.update(
                zip(new, (Draft(each.states, seconds) for each in found), strict=True)
            )
        # A memory that no recording holds any longer cannot come back.
        self._drafts = {recording.key: self._drafts[recording.key] for recording in recordings}
        return [self._drafts[recording.key] for recording in recordings]
