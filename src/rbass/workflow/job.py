"""What a running stage is handed, and how it shows progress."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

MetricLogger = Callable[[Mapping[str, float], int], None]
CHECKPOINT_SECONDS = 300
SECONDS_TO_STOP = 120
"""From SIGTERM to SIGKILL: for the step under way, and to store a checkpoint."""


class Finished(Exception):
    """Ends the stage in a process that only helps to train: the first process writes the output."""


class Shard(NamedTuple):
    number: int = 0
    total: int = 1


UNSHARDED = Shard()


@dataclass(frozen=True)
class Job:
    out: Path
    """An empty folder, which becomes the stage's output if the stage succeeds."""
    scratch: Path
    """For temporary files, which may be large."""
    checkpoints: Path
    """Outlives a kill, and is given only to a rerun with the same settings and inputs."""
    log: MetricLogger = lambda metrics, step: None
    """Takes metrics and their step."""
    checkpointed: Callable[[], None] = lambda: None
    """To call when `checkpoints` holds a whole state."""
    offload: Callable[[Path], None] = lambda path: None
    """To call on a large, finished file in `out`, which the stage may not read again."""
    shard: Shard = UNSHARDED
    cache: Path | None = None
    """Outlives the stage, whatever its settings: for files named by all that they depend on."""
