"""Delivers run records to MLflow, or keeps them until it can be reached."""

import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from rbass.runtime.progress import say
from rbass.workflow.synced_folders import SyncedFolders
from rbass.workflow.tracking import client
from rbass.workflow.tracking.run_record import FILE, RunRecord, now

_PAUSE_SECONDS, _RETRY_SECONDS = 2, 60


class Delivery:
    """Delivers a record as it grows. MLflow's faults never stop the stage."""

    def __init__(self, record: RunRecord, undelivered: SyncedFolders) -> None:
        self.record, self._undelivered = record, undelivered
        self._next_try = 0.0
        self.log({}, 0)

    def log(self, metrics: Mapping[str, float], step: int) -> None:
        self.record.metrics += [(name, value, now(), step) for name, value in metrics.items()]
        if time.monotonic() >= self._next_try:
            pause = _PAUSE_SECONDS if _try(self.record, None) else _RETRY_SECONDS
            self._next_try = time.monotonic() + pause

    def end(self, status: str, artifacts: Path | None = None) -> None:
        self.record.status, self.record.ended = status, now()
        if _try(self.record, artifacts):
            # An earlier, failed attempt of this run may be waiting.
            self._undelivered.remove(self.record.key)
            return
        folder = self._undelivered.open(self.record.key)
        if artifacts:
            shutil.copytree(artifacts, folder / "artifacts", dirs_exist_ok=True)
        self.record.save(folder)
        self._undelivered.save(self.record.key)


def deliver_waiting(undelivered: SyncedFolders) -> int:
    """Returns how many runs are still waiting."""
    names = undelivered.holding(FILE)
    for done, name in enumerate(names):
        folder = undelivered.open(name)
        artifacts = folder / "artifacts"
        record = RunRecord.model_validate_json((folder / FILE).read_bytes())
        if not _try(record, artifacts if artifacts.exists() else None):
            return len(names) - done
        undelivered.remove(name)
    return 0


def _try(record: RunRecord, artifacts: Path | None) -> bool:
    try:
        client.deliver(record, artifacts)
    except Exception as error:  # MLflow passes on those of HTTP, SQL and every artifact store.
        cause = re.sub(r"://[^/\s]*@", "://", " ".join(str(error).split()))[:200]
        say(f"MLflow did not take the run, which is kept for `rbass sync`: {cause}")
        return False
    return True
