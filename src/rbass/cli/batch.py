"""Runs one job over files, folders and stdin, and puts each result in its place."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rbass.errors import InputError
from rbass.job import say
from rbass.storage.atomic import write_whole
from rbass.storage.inputs import Source, files_in

STDIN = "-"


class Task(NamedTuple):
    path: Path
    target: Path | None
    """Where the result is saved, if anywhere."""
    in_batch: bool

    @property
    def source(self) -> Source:
        # Unbuffered, so that a thread that waits on it does not hold up the exit.
        return open(0, "rb", buffering=0, closefd=False) if str(self.path) == STDIN else self.path

    @property
    def title(self) -> str:
        return "stdin" if str(self.path) == STDIN else self.path.name

    @property
    def receipt(self) -> Path | None:
        """Where a batch notes the options that the result was made with."""
        if not (self.in_batch and self.target):
            return None
        return self.target.parent / ".rbass-options" / f"{self.target.name}.sha256"

    def done(self, options: str) -> bool:
        if not (self.receipt and self.target and self.target.exists() and self.path.is_file()):
            return False
        if self.receipt.exists() and self.receipt.read_text() != options:
            return False
        return self.target.stat().st_mtime_ns >= self.path.stat().st_mtime_ns


@dataclass(frozen=True)
class Batch:
    kind: str
    """What a result is, as in `talk.mp3.summary.txt`."""
    suffix: str
    inputs: frozenset[str]
    """The suffixes of the files to take from a folder."""
    out: Path | None
    force: bool
    options: Mapping[str, object]
    """All that shapes a result."""

    def run(self, paths: Sequence[Path], work: Callable[[Task], Iterator[str]]) -> int:
        """`work` gives a result, or several that replace each other. Returns the failures."""
        tasks, failures = self._plan(paths), 0
        options = hashlib.sha256(ascii(self.options).encode()).hexdigest()
        for number, task in enumerate(tasks, 1):
            skip = task.done(options) and not self.force
            if task.in_batch:
                note = f": done already, in {task.target} (--force redoes it)" if skip else ""
                say(f"[{number}/{len(tasks)}] {task.path}{note}")
            try:
                for text in [] if skip else work(task):
                    _note(task, "unfinished")
                    self._deliver(task, text, headed=len(tasks) > 1)
                if not skip:
                    _note(task, options)
            except (InputError, OSError) as error:
                if not task.in_batch or isinstance(error, BrokenPipeError):
                    raise
                say(f"rbass: {error}")
                failures += 1
        if failures:
            say(f"rbass: {failures} of {len(tasks)} files failed")
        return failures

    def _plan(self, paths: Sequence[Path]) -> list[Task]:
        if not paths and sys.stdin.isatty():
            raise InputError("give a file or a folder, or pipe one in")
        paths = list(dict.fromkeys(paths or [Path(STDIN)]))
        if len(paths) == 1 and not paths[0].is_dir():
            into_folder = self.out and self.out.is_dir()
            tasks = [Task(paths[0], self._target(paths[0]) if into_folder else self.out, False)]
        elif self.suffix in ("html", "srt", "vtt") and not (
            self.out or all(map(Path.is_dir, paths))
        ):
            raise InputError(f"several files as {self.suffix} need a folder: give --out")
        else:
            tasks = [task for path in paths for task in self._expand(path)]
        sources = {os.path.realpath(task.path) for task in tasks}
        claimed: dict[Path, Path] = {}
        for path, target, _ in tasks:
            if target and os.path.realpath(target) in sources:
                raise InputError(f"{target}: is an input, and would be overwritten")
            if target and claimed.setdefault(target, path) != path:
                raise InputError(f"{claimed[target]} and {path} would both be written to {target}")
        return tasks

    def _expand(self, path: Path) -> list[Task]:
        if not path.is_dir():
            return [Task(path, self.out and self._target(path), True)]
        files = [f for f in files_in(path, self.inputs) if not f.stem.endswith(f".{self.kind}")]
        if not files:
            raise InputError(f"{path}: the folder holds nothing to read")
        return [Task(file, self._target(file, path), True) for file in files]

    def _target(self, path: Path, root: Path | None = None) -> Path:
        folder = (
            self.out / path.parent.relative_to(root or path.parent) if self.out else path.parent
        )
        return folder / f"{Task(path, None, False).title}.{self.kind}.{self.suffix}"

    def _deliver(self, task: Task, text: str, headed: bool) -> None:
        text += "\n" * bool(text and not text.endswith("\n"))
        if task.target:
            _save(task.target, text)
        if not self.out and (not task.target or self.suffix in ("txt", "md", "json")):
            heading = f"==> {task.path} <==\n" if headed and self.suffix == "txt" else ""
            sys.stdout.buffer.write((heading + text).encode(errors="replace"))
            sys.stdout.buffer.flush()


def _note(task: Task, options: str) -> None:
    if task.receipt:
        _save(task.receipt, options)


def _save(path: Path, text: str) -> None:
    """Whole or not at all, so that a file that is there is one that is done."""
    contents = text.encode(errors="replace")
    if path.exists() and not path.is_file():
        path.write_bytes(contents)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, contents)
