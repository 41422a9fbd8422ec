"""Runs a command's tasks: skips what is done, goes on past a bad file, and names what is left."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rbass.cli.origins import Origins
from rbass.cli.tasks import Task, Tasks
from rbass.errors import InputError, NotATranscript, explain, printable
from rbass.formats import Format
from rbass.formats.json import line as json_line
from rbass.runtime.progress import say
from rbass.storage.destinations import StreamError
from rbass.storage.receipts import ResultFile


class Batch:
    def __init__(
        self,
        plan: Tasks,
        chosen: Format,
        work: Callable[[Task], Iterator[str]],
        options: Mapping[str, Any],
    ) -> None:
        """`work` gives a result, or several that replace each other."""
        self._plan, self._format, self._work = plan, chosen, work
        self._origins = Origins(options, chosen.names_input)

    def run(self) -> bool:
        """Whether every input has its result."""
        tasks, left_out, failures = self._plan.tasks, self._plan.left_out, 0
        if self._plan.single:
            self._do(tasks[0], str(tasks[0].input.path))
            return True
        for number, task in enumerate(tasks, 1):
            try:
                self._do(task, f"[{number}/{len(tasks)}] {task.input.path}")
            except StreamError:
                raise
            except (InputError, OSError) as error:
                if isinstance(error, NotATranscript) and task.input.folder:
                    left_out.add(task.input.path, "not a transcript")
                else:
                    say(f"rbass: {explain(error)}")
                    failures += 1
        for line in left_out.lines():
            say(f"rbass: {line}")
        if failures:
            say(f"rbass: {failures} of {len(tasks)} files have no new result")
        return not (failures or left_out.unreadable)

    def _do(self, task: Task, label: str) -> None:
        file, origin = task.file, None
        if isinstance(file, ResultFile):
            origin = self._origins.of(task.input.path, file.real)
            if origin and file.was_made_from(origin):
                return self._skip(task, file, label)
        if not self._plan.single:
            say(label)
        if file:
            file.check()
        for text in self._work(task):
            if file:
                file.write(_encoded(text))
            self._show(task, text)
        if origin and isinstance(file, ResultFile):
            file.finish(origin)

    def _skip(self, task: Task, file: ResultFile, label: str) -> None:
        if file.is_edited():
            say(f"{label}: {file.path}: has been edited; left alone (--force replaces it)")
            return
        say(f"{label}: done already, in {file.path} (--force redoes it)")
        if task.stream:
            text = file.path.read_bytes().decode()
            if self._format.name == "json":
                # The input may have gone by another path then.
                text = json_line(json.loads(text) | {"file": str(task.input.path)})
            self._show(task, text)

    def _show(self, task: Task, text: str) -> None:
        if task.stream:
            headed = len(self._plan.tasks) > 1 and self._format.name == "text"
            heading = f"==> {printable(str(task.input.path))} <==\n" if headed else ""
            task.stream.write(_encoded(heading + text))


def _encoded(text: str) -> bytes:
    return (text + "\n" * bool(text and not text.endswith("\n"))).encode(errors="replace")
