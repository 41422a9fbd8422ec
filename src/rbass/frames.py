"""Stretches of a feature file, read only when a model needs them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rbass import s3
from rbass.bulk import read_range

FRAMES_PER_SECOND = 100
FEATURE_TYPE = np.dtype("<f2")
Frames = NDArray[np.floating]


@dataclass(frozen=True)
class StoredFrames:
    location: str
    width: int
    start: int
    count: int

    def __len__(self) -> int:
        return self.count

    def cut(self, start: int, end: int) -> Self:
        return replace(self, start=self.start + start, count=end - start)

    def load(self) -> Frames:
        size = self.width * FEATURE_TYPE.itemsize
        contents = read_range(self.location, self.start * size, self.count * size)
        return np.frombuffer(contents, FEATURE_TYPE).reshape(self.count, self.width)


def load_all(stretches: Sequence[StoredFrames]) -> list[Frames]:
    if any(s3.is_uri(stretch.location) for stretch in stretches):
        return s3.in_parallel(StoredFrames.load, stretches)
    return [stretch.load() for stretch in stretches]
