"""All that MLflow is told about one run of a stage, kept until it has been told."""

import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, Field

from rbass.storage.atomic import write_whole

# Its name sorts after `artifacts`, so a waiting run that has this file is whole.
FILE = "journal.json"


def now() -> int:
    return int(time.time() * 1000)


class RunRecord(BaseModel):
    key: str = Field(default_factory=lambda: uuid4().hex)
    experiment: str
    pipeline: dict[str, str]
    """The tags that identify the parent run."""
    params: dict[str, Any]
    stage: str
    name: str
    settings: dict[str, Any]
    registers_model: bool
    started: int = Field(default_factory=now)
    ended: int | None = None
    status: str = "RUNNING"
    tags: dict[str, str] = {}
    data_hash: str | None = None
    metrics: list[tuple[str, float, int, int]] = []
    """Name, value, milliseconds and step."""
    delivered: int = 0

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE, self.model_dump_json().encode())
