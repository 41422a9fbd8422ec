"""Keeps MLflow's absolute paths true when a project's folder is moved or copied."""

import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

# MLflow has no call that changes these.
_LOCATIONS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def relocate_artifacts(database: Path, artifacts: Path) -> None:
    """Points a SQLite store at `artifacts`, where it names that folder of another project path."""
    ending, root = "/".join(artifacts.parts[-2:]), artifacts.as_uri()
    # A database outside the project may also serve projects that are still where they were.
    shared = database.parent != artifacts.parent
    with closing(sqlite3.connect(database)) as connection, connection:
        for table, column in _LOCATIONS:
            if not connection.execute(f"PRAGMA table_info({table})").fetchall():
                continue
            stored = connection.execute(
                f"SELECT rowid, {column} FROM {table} WHERE {column} LIKE ?", [f"file:%/{ending}%"]
            )
            for row, old in stored.fetchall():
                new = root + old.rpartition(ending)[2]
                if new == old or (shared and _exists(old)):
                    continue
                # Files that were logged to the old place after the move are still there.
                if table == "experiments" or _exists(new) or not (shared or _exists(old)):
                    update = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
                    connection.execute(update, [new, row])


def _exists(uri: str) -> bool:
    return Path(unquote(urlsplit(uri).path)).exists()
