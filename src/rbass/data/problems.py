"""What is wrong with a corpus: the first fault for the pipeline, and all of them for a check."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from rbass.errors import InputError, describe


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

    def _note(self, fault: InputError) -> None:
        if not self._keep_going:
            raise fault from None
        self.faults.append(str(fault))
