"""The files in a user's folder, and an account of what was left out."""

import stat
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from pathlib import Path

from rbass.storage.receipts import RECEIPTS

_MOST_NAMED, _MOST_SUFFIXES = 10, 5


class LeftOut:
    def __init__(self) -> None:
        self._by_reason: dict[str, set[Path]] = defaultdict(set)
        self.unreadable = False
        """Whether something could not even be looked at."""

    def add(self, path: Path, reason: str) -> None:
        self._by_reason[reason].add(path)

    def add_error(self, error: OSError) -> None:
        self.unreadable = True
        self.add(Path(error.filename), f"cannot be read: {error.strerror}")

    def discard(self, paths: Set[Path]) -> None:
        kept = ((reason, each - paths) for reason, each in self._by_reason.items())
        self._by_reason = defaultdict(set, {reason: each for reason, each in kept if each})

    def lines(self) -> Iterator[str]:
        """One for each reason."""
        for reason, paths in self._by_reason.items():
            # The rarest kinds first, so that one PDF is seen among a thousand pictures.
            counts = Counter(path.suffix.lower() for path in paths)
            ordered = sorted(paths, key=lambda path: (counts[path.suffix.lower()], path))
            names, rest = ", ".join(map(str, ordered[:_MOST_NAMED])), ordered[_MOST_NAMED:]
            if rest:
                kinds = Counter(path.suffix.lower() or "without a suffix" for path in rest)
                most = ", ".join(f"{n:,} {kind}" for kind, n in kinds.most_common(_MOST_SUFFIXES))
                names += f" and {len(rest):,} more ({most})"
            yield f"left out ({reason}): {names}"


def regular_files(folder: Path, left_out: LeftOut) -> list[Path]:
    """At any depth, in order. A link to a file counts, and a link to a folder is not entered."""
    found = []
    for parent, folders, names in folder.walk(on_error=left_out.add_error):
        for name in (*folders, *names):
            if name.startswith(".") and name != RECEIPTS:
                left_out.add(parent / name, "hidden")
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (parent / name for name in names if not name.startswith(".")):
            try:
                mode = path.stat().st_mode
            except FileNotFoundError:
                # A broken link is an error only if it is one to read.
                mode = stat.S_IFREG
            except OSError as error:
                left_out.add_error(error)
                continue
            if stat.S_ISREG(mode):
                found.append(path)
            else:
                left_out.add(path, "a link to a folder" if stat.S_ISDIR(mode) else "not a file")
    return sorted(found)
