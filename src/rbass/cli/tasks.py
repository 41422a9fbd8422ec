"""Turns a command's files, folders and --out into tasks: an input each, and its result's place."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rbass.cli.process import standard_output
from rbass.errors import InputError
from rbass.formats import FORMATS, Format
from rbass.storage.destinations import (
    Identity,
    NamedFile,
    Stream,
    check_folder,
    descriptor_named,
    identity,
    open_descriptor,
)
from rbass.storage.folders import LeftOut, regular_files
from rbass.storage.inputs import MEDIA_SUFFIXES, Source
from rbass.storage.receipts import ResultFile, receipt_of

STDIN = Path("-")
_RESULT_SUFFIXES = {f".{each.suffix}" for each in FORMATS}


class Input(NamedTuple):
    path: Path
    folder: Path | None = None
    """The one that the user named, if it was found in one."""

    @property
    def title(self) -> str:
        return "stdin" if self.path == STDIN else self.path.name


class Task(NamedTuple):
    input: Input
    file: NamedFile | None
    stream: Stream | None

    @property
    def source(self) -> Source:
        if self.input.path != STDIN:
            return self.input.path
        # Unbuffered, so that a thread that waits on it does not hold up the exit.
        return open(0, "rb", buffering=0, closefd=False)


@dataclass
class Tasks:
    tasks: list[Task]
    single: bool
    """Whether the user named just one file."""
    left_out: LeftOut


@dataclass(frozen=True)
class Planner:
    kind: str
    """What a result is, as in `talk.mp3.summary.txt`."""
    format: Format
    readable: frozenset[str]
    """The suffixes of the files to take from a folder."""
    out: str | None
    """As it was typed, since a `Path` drops the slash of `notes/`."""
    force: bool
    protected: Sequence[Path] = ()
    """Further files that the run reads, such as a model's."""
    _left_out: LeftOut = field(default_factory=LeftOut)

    def plan(self, paths: Sequence[Path]) -> Tasks:
        if (not paths or STDIN in paths) and sys.stdin is None:
            raise InputError("stdin: is closed; give a file or a folder")
        out = Path(self.out) if self.out else None
        if out and out.suffix.lower() in MEDIA_SUFFIXES and not self._is_folder(out):
            raise InputError(f"{out}: is a recording's name; --out takes the name of the result")
        if not paths and sys.stdin.isatty():
            raise InputError("give a file or a folder, or pipe one in")
        paths = list(dict.fromkeys(paths or [STDIN]))
        single = len(paths) == 1 and not _is_input_folder(paths[0])
        inputs = [each for path in paths for each in self._inputs(path)]
        files = [0 if each.path == STDIN else each.path for each in inputs]
        read = set(filter(None, map(identity, [*files, *self.protected])))

        tasks: list[Task]
        if out and (stream := _stream(out, read)):
            tasks = [Task(each, None, stream) for each in inputs]
        elif out and single and not self._is_folder(out):
            tasks = [Task(inputs[0], self._named(out, read), None)]
        elif out:
            check_folder(out, out)
            tasks = [Task(each, self._result(each, out, read), None) for each in inputs]
        else:
            tasks = [self._by_default(each, read) for each in inputs]
        self._check_together(tasks)
        # What stands in a result's place is named by its task.
        self._left_out.discard({task.file.path for task in tasks if task.file})
        return Tasks(tasks, single, self._left_out)

    def _is_folder(self, out: Path) -> bool:
        return os.path.basename(self.out or "") in ("", ".", "..") or out.is_dir()

    def _named(self, out: Path, read: set[Identity]) -> NamedFile:
        if out.name.endswith(f".{self.kind}.{self.format.suffix}") and not out.is_symlink():
            # With a receipt, a later run over the folder knows it for one of its own.
            return ResultFile(out, read, out.parent, force=True)
        return NamedFile(out, read)

    def _by_default(self, given: Input, read: set[Identity]) -> Task:
        if not given.folder:
            return Task(given, None, standard_output())
        stream = standard_output() if self.format.joinable else None
        return Task(given, self._result(given, given.folder, read), stream)

    def _result(self, given: Input, root: Path, read: set[Identity]) -> ResultFile:
        within = given.path.parent.relative_to(given.folder or given.path.parent)
        path = root / within / f"{given.title}.{self.kind}.{self.format.suffix}"
        return ResultFile(path, read, root, self.force)

    def _check_together(self, tasks: list[Task]) -> None:
        if not self.format.joinable and len(tasks) > 1 and any(t.stream for t in tasks):
            raise InputError(f"several files as {self.format.suffix} need a folder: give --out")
        sources = {os.path.abspath(task.input.path) for task in tasks}
        claimed: dict[str, Path] = {}
        for (path, _), file, _ in tasks:
            if not file:
                continue
            if (target := os.path.abspath(file.path)) in sources:
                raise InputError(f"{file.path}: is an input, and would be overwritten")
            if (first := claimed.setdefault(target, path)) != path:
                raise InputError(f"{first} and {path} would both be written to {file.path}")

    def _inputs(self, path: Path) -> list[Input]:
        if not _is_input_folder(path):
            return [Input(path)]
        inputs = [Input(file, path) for file in self._readable_in(path)]
        if not inputs:
            raise InputError(
                "; ".join([f"{path}: the folder holds nothing to read", *self._left_out.lines()])
            )
        return inputs

    def _readable_in(self, folder: Path) -> Iterator[Path]:
        files = regular_files(folder, self._left_out)
        media = (file for file in files if file.suffix.lower() in MEDIA_SUFFIXES)
        recordings = {file.relative_to(folder).parts for file in media}
        # As with `rbass summarize . --json > all.json`.
        redirected = {identity(1), identity(2)} - {None}
        for file in files:
            if reason := _as_result(file.relative_to(folder), recordings):
                if not os.path.exists(receipt_of(file)):
                    self._left_out.add(file, reason)
            elif file.suffix.lower() not in self.readable:
                self._left_out.add(file, "another kind of file")
            elif identity(file) not in redirected:
                yield file


def _is_input_folder(path: Path) -> bool:
    return path != STDIN and os.path.isdir(path)


def _as_result(file: Path, recordings: set[tuple[str, ...]]) -> str | None:
    """What the file is by its name, if that is a result. A transcript on its own is an input."""
    if file.suffix.lower() not in _RESULT_SUFFIXES:
        return None
    made_from, _, kind = file.stem.rpartition(".")
    if made_from and kind == "summary":
        return "a summary already"
    # People name their own files so too, but not after another file.
    if kind in ("notes", "answer") and Path(made_from).suffix:
        return "notes already"
    # Its recording is beside it, or in the same place outside the folder of --out.
    parts = (*file.parent.parts, made_from)
    if kind == "transcript" and any(parts[n:] in recordings for n in range(len(parts))):
        return "the transcript of a recording in the folder"
    return None


def _stream(out: Path, read: set[Identity]) -> Stream | None:
    descriptor = 1 if out == STDIN else descriptor_named(out)
    if descriptor is None:
        special = out.exists() and not (out.is_file() or out.is_dir())
        return Stream(out.open("ab"), str(out)) if special else None
    if identity(descriptor) in read:
        raise InputError(f"{out}: is an input, and would be overwritten")
    return Stream(open_descriptor(descriptor), str(out))
