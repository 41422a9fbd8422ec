"""The errors that users see as one line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


class InputError(Exception):
    """A fault in what the user gave us. The message names the file or parameter, and the cause."""

    def __str__(self) -> str:
        # What it quotes of the input may hold line breaks.
        return " ".join(super().__str__().splitlines())


class Outage(InputError):
    """A service or a device has failed, so the same command may work later or elsewhere."""


class NotATranscript(InputError):
    """Some other document. A run over a folder names it, and does not count it as a failure."""


class Unavailable(Exception):
    """A score cannot be computed here. It is reported as missing, never computed another way."""


def printable(text: str) -> str:
    """With control characters spelt out, so that a file's name cannot command a terminal."""
    return text.translate(_CONTROLS)


def explain(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def describe(error: ValidationError, unknown: str = "unknown field") -> str:
    """Every problem that pydantic found, by field name, on one line."""
    wording = {"extra_forbidden": unknown, "missing": "missing"}
    problems = []
    for problem in error.errors():
        name = ".".join(str(part) for part in problem["loc"])
        cause = wording.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        problems.append(f"{name}: {cause}" if name else cause)
    return "; ".join(problems)
