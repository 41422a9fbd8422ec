"""The command's standard streams and signals."""

import atexit
import os
import signal
import sys
import time
from threading import Thread

from rbass.storage.destinations import Stream

# Windows has no SIGHUP.
_STOPS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_SECONDS_TO_UNWIND = 3


def occupy_closed_streams() -> None:
    """Else the next file that is opened would become stdin, stdout or stderr.

    Reading a closed stdin, or writing a result to a closed stdout, still fails.
    """
    for stream, mode in ((sys.stdin, os.O_WRONLY), (sys.stdout, os.O_RDONLY)):
        if stream is None:
            os.set_inheritable(os.open(os.devnull, mode), True)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115
        os.set_inheritable(sys.stderr.fileno(), True)


def standard_output() -> Stream:
    return Stream(sys.stdout.buffer if sys.stdout else None, "stdout")


def unwind_on_signals() -> None:
    """Stops as on Ctrl-C, which removes temporary and half-written files."""
    for stop in _STOPS:
        # Under nohup, SIGHUP is ignored.
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    Thread(target=_exit_soon_after_signal, args=[reader], daemon=True).start()


def _exit_soon_after_signal(wakeups: int) -> None:
    """A handler waits for a model's call to return, which may outlast a supervisor's patience."""
    while (number := os.read(wakeups, 1)[0]) not in _STOPS:
        pass
    time.sleep(_SECONDS_TO_UNWIND)
    # These remove every `TemporaryDirectory`.
    atexit._run_exitfuncs()
    os._exit(128 + number)
