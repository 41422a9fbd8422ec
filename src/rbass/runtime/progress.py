"""Progress and messages, on stderr. tqdm is imported late, so that `--help` answers at once."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from math import inf
from operator import length_hint
from typing import Any

from rbass.errors import printable

_LOG_INTERVAL_SECONDS = 20


def progress[T](items: Iterable[T], title: str, total: int | None = None) -> Iterator[T]:
    """A bar on a terminal; elsewhere a line now and then, so that logs stay readable."""
    done, total = count(), length_hint(items, -1) if total is None else total
    if not total:
        return iter(items)
    return _shown(items, lambda _: next(done), desc=title, total=total if total > 0 else None)


def progress_in_time[T](
    items: Iterable[T], title: str, reached: Callable[[T], float], seconds: float | None
) -> Iterator[T]:
    """Through a recording: each item has `reached` some of its `seconds`."""
    form = "{desc}: {n:.0f} of {total:.0f} s of audio, {remaining} left"
    return _shown(
        items,
        lambda item: min(reached(item), seconds or inf),
        desc=title,
        total=seconds,
        bar_format=form if seconds else "{desc}: {n:.0f} s of audio",
    )


def _shown[T](items: Iterable[T], reached: Callable[[T], float], **style: Any) -> Iterator[T]:
    from tqdm import tqdm

    shown = started = time.monotonic()
    with tqdm(disable=None, leave=False, **style) as bar:
        for item in items:
            bar.update((done := reached(item)) - bar.n)
            if bar.disable and time.monotonic() - shown > _LOG_INTERVAL_SECONDS:
                shown, form = time.monotonic(), style.get("bar_format")
                line = done, style["total"], shown - started
                width = None if form else 0  # At 0, the bar is left out.
                say(tqdm.format_meter(*line, ncols=width, prefix=style["desc"], bar_format=form))
            yield item


def say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(message), file=sys.stderr)
