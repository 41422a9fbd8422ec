"""The command's standard streams and signals."""

import os
import signal
import sys

from rbass.storage.destinations import Stream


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
    return Stream(1, "stdout")


def unwind_on_signals() -> None:
    """Stops as on Ctrl-C, which removes temporary and half-written files."""
    for stop in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup, SIGHUP is ignored.
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
