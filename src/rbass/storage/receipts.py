"""Results under names that rbass chose. A receipt says that rbass wrote one, and from what."""

import hashlib
import os
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from rbass.errors import InputError
from rbass.storage.atomic import write_whole
from rbass.storage.destinations import Identity, NamedFile, check_folder
from rbass.storage.files import sha256

RECEIPTS = ".rbass-options"
_UNKNOWN = "-"


def receipt_of(result: Path) -> Path:
    return result.parent / RECEIPTS / f"{result.name}.sha256"


class ResultFile(NamedFile):
    """Each line of its receipt holds the hash of a result, and of its origin: input and options.

    No link below `root` is followed. Only with `force` does it replace what rbass did not write.
    """

    def __init__(self, path: Path, inputs: Set[Identity], root: Path, force: bool) -> None:
        super().__init__(path, inputs)
        self._root, self._force, self._receipt = root, force, receipt_of(path)
        self._written: str | None = None

    @property
    def real(self) -> Path:
        return Path(os.path.realpath(self.path.parent), self.path.name)

    def check(self) -> None:
        for folder in self._receipt.relative_to(self._root).parents[:-1]:
            if (link := self._root / folder).is_symlink():
                raise InputError(f"{self.path}: not saved, as {link} is a link")
        check_folder(self.path, self._receipt.parent)
        origins = self._origins()
        if self.path.is_symlink():
            self._needs_force("is a link")
        elif self.path.is_file():
            if not origins:
                doubt = "may have been written by hand, as this version of rbass did not save it"
            else:
                doubt = "" if sha256(self.path) in origins else "has been edited"
            super().check()
            if doubt:
                self._needs_force(doubt)
        elif os.path.lexists(self.path):
            raise InputError(f"{self.path}: is not a file; left alone")

    def was_made_from(self, origin: str) -> bool:
        """Whether that gave the file, or gave it before someone edited it."""
        if self._force or self.path.is_symlink() or not self.path.is_file():
            return False
        origins = self._origins()
        return origins.get(sha256(self.path), next(iter(origins.values()), None)) == origin

    def is_edited(self) -> bool:
        return sha256(self.path) not in self._origins()

    def write(self, contents: bytes) -> None:
        # It may have been edited while the work went on.
        self.check()
        self._written = hashlib.sha256(contents).hexdigest()
        # The receipt comes first and covers both, so that no kill leaves a result without one.
        self._note(self._origins() | {self._written: _UNKNOWN})
        write_whole(self.path, contents)
        self._note({self._written: _UNKNOWN})

    def finish(self, origin: str) -> None:
        """What was written last is the whole result."""
        if self._written:
            self._note({self._written: origin})

    def _needs_force(self, cause: str) -> None:
        if not self._force:
            raise InputError(f"{self.path}: {cause}; left alone (--force replaces it)")

    def _origins(self) -> dict[str, str]:
        """Empty without a receipt of this form."""
        with suppress(ValueError):
            if self._receipt.is_file():
                return dict(line.split() for line in self._receipt.read_text().splitlines())
        return {}

    def _note(self, origins: dict[str, str]) -> None:
        self._receipt.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self._receipt, "".join(f"{a} {b}\n" for a, b in origins.items()).encode())
