"""The header and rows of a CSV or TSV file, whatever its columns mean."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rbass.errors import InputError
from rbass.storage.files import MAX_LINE_CHARACTERS

LAST_HEADER_LINE = 50
_LONGEST_HEADER = 10_000
_SEPARATORS, _SELDOM_QUOTED = "\t,;|", "\t|"
Lines = Callable[[], Iterator[str]]

csv.field_size_limit(MAX_LINE_CHARACTERS)


def heading(title: str) -> str:
    """Its letters only: `Start time (s)` is `starttime`."""
    return re.sub(r"\(.*|[\W\d_]", "", title.lower())


class Table(NamedTuple):
    path: Path
    lines: Lines
    line: int
    """That of the header."""
    separator: str
    titles: list[str]
    """As they are written."""
    quoted: bool
    """Whether the header is, which shows that quotes are not text."""

    @property
    def headings(self) -> list[str]:
        return list(map(heading, self.titles))

    def rows(self, columns: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Each filled row's line and cells. `columns` are those that the caller will read."""
        header = [title.lower() for title in self.titles]
        for number, cells in self._rows(self._is_quoted(columns)):
            cells = [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
            # Files that were joined repeat their header.
            if any(cells) and [cell[:_LONGEST_HEADER].lower() for cell in cells] != header:
                yield number, cells

    def surplus(self, cells: list[str]) -> str | None:
        """What is wrong with a row that goes on past the header."""
        if not any(cells[len(self.titles) :]):
            return None
        return (
            f"{len(cells)} cells under {len(self.titles)} headings; put a cell that holds "
            f"{self.separator!r} in double quotes"
        )

    def _is_quoted(self, columns: list[int]) -> bool:
        """Spreadsheets quote the cells of a TSV file. To most other programs, a quote is just text.

        It is text if quotes do not pair, or if they would join lines that are each a whole row.
        """
        if self.quoted or self.separator not in _SELDOM_QUOTED:
            return True
        whole = range(max(*columns, 1) + 1, len(self.titles) + 1)
        try:
            for _, cells in self._rows(True):
                lines = [line for line in self.separator.join(cells).split("\n") if line]
                if len(lines) > 1 and all(
                    each.count(self.separator) + 1 in whole for each in lines
                ):
                    return False
        except InputError:
            return False
        return True

    def _rows(self, quoted: bool) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            (line + "\n" for line in islice(self.lines(), self.line, None)),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        number = self.line + 1
        try:
            for cells in reader:
                yield number, cells
                number = self.line + reader.line_num + 1
        except csv.Error as error:
            cause = f"a cell's double quotes do not pair ({error})"
            raise InputError(f"{self.path}:{number}: {cause}") from None


def find_table(
    path: Path, lines: Lines, needed: Collection[str], others: Collection[str]
) -> Table | None:
    """By the line and separator that give the most known headings, one of them `needed`.

    A title above the header may be such a word too.
    """
    candidates = [
        Table(path, lines, number, separator, [cell.strip() for cell in cells], line[:1] == '"')
        for number, line in enumerate(islice(lines(), LAST_HEADER_LINE), 1)
        for separator in _SEPARATORS
        for cells in csv.reader([line[:_LONGEST_HEADER]], delimiter=separator)
    ]
    return max(
        (each for each in candidates if set(needed).intersection(each.headings)),
        key=lambda each: len({*needed, *others}.intersection(each.headings)),
        default=None,
    )
