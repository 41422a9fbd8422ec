"""The batch of each training step, which depends on the seed and the step's number alone."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import batched
from random import Random

import numpy as np
from numpy.typing import NDArray

# This many batches are drawn at once, and regrouped by length.
_POOL = 8


class Batches[Item]:
    def __init__(
        self, items: Sequence[Item], size: int, seed: int, length: Callable[[Item], int]
    ) -> None:
        self._items, self._size, self._seed, self._length = items, size, seed, length
        self._pool = lru_cache(maxsize=2)(self._draw_pool)
        self._epoch = lru_cache(maxsize=2)(self._shuffle_epoch)

    def __call__(self, step: int) -> Sequence[Item]:
        pool, position = divmod(step - 1, _POOL)
        return self._pool(pool)[position]

    def _draw_pool(self, number: int) -> list[tuple[Item, ...]]:
        count = _POOL * self._size
        places = (divmod(number * count + each, len(self._items)) for each in range(count))
        drawn = [self._items[int(self._epoch(epoch)[offset])] for epoch, offset in places]
        # In a corpus smaller than a pool, sorting would fill a batch with copies of one item.
        if len(self._items) >= count:
            drawn.sort(key=self._length)
        batches = list(batched(drawn, self._size))
        Random(f"{self._seed} pool {number}").shuffle(batches)
        return batches

    def _shuffle_epoch(self, epoch: int) -> NDArray[np.int64]:
        return np.random.default_rng([self._seed, epoch]).permutation(len(self._items))
