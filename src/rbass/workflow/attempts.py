"""A step's attempts on a cluster: when another is worth making, and what the last one said."""

import os
import sys
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from typing import Any, TextIO

from rbass.errors import InputError, Outage, explain, printable
from rbass.storage import s3
from rbass.workflow.hardware import Usage
from rbass.workflow.runner import is_helper

FINAL_STATUSES = (1, 2)
"""Of bad input and of a bad command line. A step that exits with another is tried again."""
TRY_AGAIN = 75
MOST_WITHOUT_PROGRESS = 10
_LAST_LINES = 20


class StepRecord:
    """What the store knows of one step of one run."""

    def __init__(self, store: str, run: str, step: str) -> None:
        self._step, self._prefix = step, f"{store.rstrip('/')}/runs/{run}/{step}/"
        self._stalled, self._usage = f"{self._prefix}stalled", f"{self._prefix}usage.json"

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Counted as it starts, since a pod that is killed can record nothing."""
        tail = _Tail(sys.stderr)
        try:
            with redirect_stderr(tail):
                if not is_helper():
                    self._count()
                yield
        except Exception as error:
            if isinstance(error, InputError | OSError):
                tail.keep(f"rbass: {printable(explain(error))}\n")
            else:
                tail.keep(traceback.format_exc())
            with suppress(InputError):
                s3.write(f"{self._prefix}log-{os.environ.get('RANK', 0)}", tail.text.encode())
            raise
        if not is_helper():
            self.progressed()

    def progressed(self) -> None:
        s3.delete(self._stalled)

    def last_lines(self) -> str:
        """Of each process, if the last attempt failed by itself."""
        return "\n".join(s3.read(uri).decode() for uri in s3.under(f"{self._prefix}log-"))

    def save_usage(self, usage: Usage) -> None:
        s3.write(self._usage, usage.model_dump_json().encode())

    def usage(self) -> Usage:
        return Usage.model_validate_json(s3.read(self._usage))

    def _count(self) -> None:
        stalled = int(s3.read(self._stalled)) if s3.exists(self._stalled) else 0
        if stalled >= MOST_WITHOUT_PROGRESS:
            # A retry by hand starts the count anew.
            self.progressed()
            last = (self.last_lines().splitlines() or ["it was killed, as for lack of memory"])[-1]
            raise InputError(f"{self._step}: {stalled} attempts made no progress; the last: {last}")
        s3.write(self._stalled, str(stalled + 1).encode())
        s3.in_parallel(s3.delete, s3.under(f"{self._prefix}log-"))


def is_final(error: Exception) -> bool:
    """Whether another attempt would fail in the same way."""
    if isinstance(error, OSError):
        return bool(error.filename)
    return isinstance(error, InputError) and not isinstance(error, Outage)


class _Tail:
    """A stream that remembers its last lines."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._written = stream, deque[str](maxlen=4 * _LAST_LINES)
        self.keep = self._written.append

    def write(self, text: str) -> int:
        self.keep(text)
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()

    @property
    def text(self) -> str:
        return "\n".join("".join(self._written).splitlines()[-_LAST_LINES:])

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
