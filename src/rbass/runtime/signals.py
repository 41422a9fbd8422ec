"""SIGTERM, with which Kubernetes announces that a pod is about to be killed."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TERMINATED = 128 + signal.SIGTERM
"""The exit status that says so."""


@contextmanager
def on_sigterm(call: Callable[[], object]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        # Python lets no other thread handle signals.
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: call())
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
