"""Where a stage's time goes, by what each part grows with, so that a pilot can project it."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Work = Literal["corpus", "train", "val", "test", "warm_up", "steps", "validation", "checkpoints"]
"""The first four grow with the whole corpus or with one split. The others are parts of training."""

seconds_spent: dict[Work, float] = defaultdict(float)


@contextmanager
def timed(work: Work) -> Iterator[None]:
    """Time that an inner `timed` takes counts only there."""
    started, before = time.monotonic(), sum(seconds_spent.values())
    try:
        yield
    finally:
        inner = sum(seconds_spent.values()) - before
        seconds_spent[work] += time.monotonic() - started - inner
