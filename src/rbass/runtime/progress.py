"""Progress and messages, on stderr. tqdm is imported late, so that `--help` answers at once."""

import sys
import time
from collections.abc import Iterable, Iterator

from rbass.errors import printable

_LOG_INTERVAL_SECONDS = 20


def progress[T](items: Iterable[T], title: str, total: int | None = None) -> Iterator[T]:
    """A bar on a terminal; elsewhere a line now and then, so that logs stay readable."""
    from tqdm import tqdm

    bar = tqdm(items, desc=title, total=total, disable=None, leave=False)
    shown = started = time.monotonic()
    for count, item in enumerate(bar):
        if bar.disable and time.monotonic() - shown > _LOG_INTERVAL_SECONDS:
            shown = time.monotonic()
            say(tqdm.format_meter(count, bar.total, shown - started, ncols=0, prefix=title))
        yield item


def say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(message), file=sys.stderr)
