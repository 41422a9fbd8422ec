"""Kaldi's text files, with an id and a value on each line, and what an scp file's values mean."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import corpus_lines, is_there
from rbass.corpus.records import Command, KaldiObject
from rbass.storage.remote import locate

# As in feats.ark:1024[0:99,0:12]. A range includes its end.
_RANGE = r"(?:(\d{1,9}):(\d{1,9})|:)"
_NAME = re.compile(rf"(.+?)(?::(\d{{1,18}}))?(?:\[{_RANGE}(?:,{_RANGE})?\])?")


def read_rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each line's number, id and value."""
    for number, line in enumerate(corpus_lines(path), 1):
        if parts := line.split(maxsplit=1):
            yield number, parts[0], parts[1].strip() if parts[1:] else ""


class KaldiTable(dict[str, tuple[int, str]]):
    """Each id's line and value. Empty if there is no such file."""

    def __init__(self, path: Path, problems: Problems) -> None:
        self.path = path
        for number, key, value in read_rows(path) if is_there(path) else ():
            if key in self:
                problems.add(f"{path}:{number}", f"the id {key!r} is used twice")
            else:
                self[key] = number, value

    def place(self, key: str) -> str:
        return f"{self.path}:{self[key][0]}"

    def value(self, key: str) -> str:
        return self[key][1]


class Script(KaldiTable):
    """An scp file. Its paths start from any of `bases`; its commands run in the first."""

    def __init__(self, path: Path, bases: Sequence[Path], problems: Problems) -> None:
        super().__init__(path, problems)
        self._bases, self._problems = bases, problems
        self._found: dict[str, str | None] = {}

    def source(self, key: str) -> KaldiObject | None:
        """None after a fault. A missing archive is reported once."""
        value = self.value(key)
        if value.endswith("|"):
            return self._command(key, value.removesuffix("|").strip())
        if not (match := _NAME.fullmatch(value)):
            self._problems.add(self.place(key), "no file after the id")
            return None
        name, offset, *ends = match.groups()
        if name not in self._found:
            self._found[name] = self._find(name)
            if not self._found[name]:
                self._problems.add(self.place(key), f"{name}: no such file")
        if not (file := self._found[name]):
            return None
        rows, columns = (
            (int(first), int(last) + 1) if first else None for first, last in (ends[:2], ends[2:])
        )
        start = int(offset) if offset else None
        return KaldiObject(file=file, offset=start, rows=rows, columns=columns)

    def _find(self, name: str) -> str | None:
        """Kaldi writes absolute paths, so a corpus that has moved is searched for their ends."""
        parts = Path(name).parts[-32:]
        for tail in (Path(name), *(Path(*parts[start:]) for start in range(1, len(parts)))):
            for base in self._bases:
                if is_there(path := Path(os.path.abspath(base / tail))):
                    return locate(path)
        return None

    def _command(self, key: str, line: str) -> KaldiObject | None:
        folder = self._bases[0]
        with self._problems.at(self.place(key)):
            words = shlex.split(line)
            # A word that opens a command is its program.
            arguments = [word for last, word in pairwise(words) if last != "|"]
            paths = (os.path.abspath(folder / word) for word in arguments)
            reads = [path for path in paths if is_there(Path(path))]
            command = Command(line=line, folder=str(folder), reads=reads)
            return KaldiObject(file=str(self.path), offset=self[key][0], command=command)
        return None
