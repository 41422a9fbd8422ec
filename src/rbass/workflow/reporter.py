"""Delivers journals to MLflow, or shelves them until it can be reached."""

import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from rbass.job import say
from rbass.workflow import tracking
from rbass.workflow.journal import FILE, Journal, now
from rbass.workflow.shelf import Shelf

_RETRY_SECONDS = 60


class Reporter:
    """Delivers a journal as it grows. MLflow's faults never stop the stage."""

    def __init__(self, journal: Journal, undelivered: Shelf) -> None:
        self.journal, self._undelivered = journal, undelivered
        self._next_try = 0.0
        self.log({}, 0)

    def log(self, metrics: Mapping[str, float], step: int) -> None:
        self.journal.metrics += [(name, value, now(), step) for name, value in metrics.items()]
        if time.monotonic() >= self._next_try and not _try(self.journal, None):
            self._next_try = time.monotonic() + _RETRY_SECONDS

    def end(self, status: str, artifacts: Path | None = None) -> None:
        self.journal.status, self.journal.ended = status, now()
        if _try(self.journal, artifacts):
            # An earlier, failed attempt of this run may be waiting.
            self._undelivered.remove(self.journal.key)
            return
        folder = self._undelivered.open(self.journal.key)
        if artifacts:
            shutil.copytree(artifacts, folder / "artifacts", dirs_exist_ok=True)
        self.journal.save(folder)
        self._undelivered.save(self.journal.key)


def deliver_waiting(undelivered: Shelf) -> int:
    """Returns how many runs are still waiting."""
    names = undelivered.holding(FILE)
    for done, name in enumerate(names):
        folder = undelivered.open(name)
        artifacts = folder / "artifacts"
        journal = Journal.model_validate_json((folder / FILE).read_bytes())
        if not _try(journal, artifacts if artifacts.exists() else None):
            return len(names) - done
        undelivered.remove(name)
    return 0


def _try(journal: Journal, artifacts: Path | None) -> bool:
    try:
        tracking.deliver(journal, artifacts)
    except Exception as error:  # MLflow passes on those of HTTP, SQL and every artifact store.
        cause = re.sub(r"://[^/\s]*@", "://", " ".join(str(error).split()))[:200]
        say(f"MLflow did not take the run, which is kept for `rbass sync`: {cause}")
        return False
    return True
