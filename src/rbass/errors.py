"""The errors that users see as one line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(Exception):
    """A fault in what the user gave us. The message names the file or parameter, and the cause."""

    def __str__(self) -> str:
        # What it quotes of the input may hold line breaks.
        return " ".join(super().__str__().splitlines())


class Unavailable(Exception):
    """A score cannot be computed here. It is reported as missing, never computed another way."""


def describe(error: "ValidationError", unknown: str = "unknown field") -> str:
    """Every problem that pydantic found, by field name, on one line."""
    wording = {"extra_forbidden": unknown, "missing": "missing"}
    problems = []
    for problem in error.errors():
        name = ".".join(str(part) for part in problem["loc"])
        cause = wording.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        problems.append(f"{name}: {cause}" if name else cause)
    return "; ".join(problems)
