"""Stretches of a feature file, read only when a model needs them."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rbass.storage import s3
from rbass.storage.remote import read_range, will_read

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

    @property
    def byte_range(self) -> tuple[int, int]:
        """The offset and the length."""
        size = self.width * FEATURE_TYPE.itemsize
        return self.start * size, self.count * size

    def load(self) -> Frames:
        contents = read_range(self.location, *self.byte_range)
        return np.frombuffer(contents, FEATURE_TYPE).reshape(self.count, self.width)


# Two large batches of ten-second blocks, about 90 MB. What a step never read is dropped first.
_MOST_FETCHING = 1024
_fetching: dict[StoredFrames, Future[Frames]] = {}
_fetchers = ThreadPoolExecutor(8)


def prefetch(stretches: Iterable[StoredFrames | Frames | None]) -> None:
    """Starts to read these, so that `load_all` need not wait for a disk or for S3."""
    for stretch in stretches:
        if not isinstance(stretch, StoredFrames):
            continue
        if not s3.is_uri(stretch.location):
            will_read(stretch.location, *stretch.byte_range)
        elif stretch not in _fetching:
            _fetching[stretch] = _fetchers.submit(stretch.load)
            if len(_fetching) > _MOST_FETCHING:
                _fetching.pop(next(iter(_fetching))).cancel()


def load_all(stretches: Sequence[StoredFrames | Frames]) -> list[Frames]:
    if any(isinstance(each, StoredFrames) and s3.is_uri(each.location) for each in stretches):
        return s3.in_parallel(_load, stretches)
    return [_load(stretch) for stretch in stretches]


def _load(stretch: StoredFrames | Frames) -> Frames:
    if not isinstance(stretch, StoredFrames):
        return stretch
    fetching = _fetching.pop(stretch, None)
    return fetching.result() if fetching else stretch.load()
