"""What is wrong with a corpus."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from rbass.errors import InputError, describe
from rbass.runtime.progress import say

_WARNINGS_SAID = 50


class Problems:
    def __init__(self, keep_going: bool = False) -> None:
        self._keep_going = keep_going
        self.faults: list[str] = []
        self.warnings: list[str] = []
        """What does not stop the pipeline."""

    def add(self, place: object, cause: str) -> None:
        self._note(InputError(f"{place}: {cause}"))

    def warn(self, place: object, cause: str) -> None:
        self.warnings.append(f"{place}: {cause}")

    @contextmanager
    def at(self, place: object) -> Iterator[None]:
        """An error inside is a fault at this place, unless it names its own."""
        try:
            yield
        except InputError as error:
            self._note(error)
        except ValidationError as error:
            self.add(place, describe(error))
        except OSError as error:
            self.add(place, error.strerror or str(error))
        except (ValueError, RecursionError) as error:
            self.add(place, str(error))

    def extend(self, other: Problems) -> None:
        self.faults += other.faults
        self.warnings += other.warnings

    def sorted_faults(self) -> list[str]:
        """By file and line, each once."""
        return sorted(
            set(self.faults), key=lambda fault: re.sub(r"\d+", lambda n: n[0].zfill(12), fault)
        )

    def say_warnings(self) -> None:
        for warning in self.warnings[:_WARNINGS_SAID]:
            say(f"warning: {warning}")
        if (more := len(self.warnings) - _WARNINGS_SAID) > 0:
            say(f"`rbass check` lists {more:,} more warnings")
        self.warnings = []

    def raise_faults(self) -> None:
        """Says all of them, so that one run is enough to learn what to mend."""
        if len(faults := self.sorted_faults()) > 1:
            for fault in faults:
                say(fault)
            raise InputError(f"{self.faults[0]} (one of {len(faults):,} problems, listed above)")
        if faults:
            raise InputError(faults[0])

    def _note(self, fault: InputError) -> None:
        if not self._keep_going:
            raise fault from None
        self.faults.append(str(fault))
