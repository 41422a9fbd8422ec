"""Plain text, and tables of a word and its mark on each line, as IWSLT's files are."""

import csv
from collections import Counter
from itertools import islice
from pathlib import Path

import regex

from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.punctuation.labels import PunctuatedText
from rbass.storage.files import read_lines

_LABELS = {"o": "", "comma": ",", "period": ".", "question": "?", "exclamation": "!"}
_SEPARATORS = "\t;, "
_SAMPLE_ROWS, _LONGEST_ROW = 200, 1000
_FILLED = regex.compile(r'[^\s,;"]')
_CLITIC = regex.compile(r"(?i)n['’]t|['’](s|re|m|ll|ve|d)")


def read_text_file(path: Path) -> tuple[PunctuatedText, bool]:
    """Its words, and whether it is a table."""
    lines = list(read_lines(path))
    if not (layout := _layout(lines)):
        return PunctuatedText.parse([Segment(text=" ".join(lines))]), False
    separator, column = layout
    table = PunctuatedText([], [])
    for number, line in enumerate(lines, 1):
        cells = _cells(line, separator)
        if len(cells) > max(column, 1) and cells[column].lower() in _LABELS:
            # The word stands before its label, unless that is first.
            _append(table, cells[abs(column - 1)], _LABELS[cells[column].lower()])
        elif table.words and _FILLED.search(line):
            labels = ", ".join(_LABELS).upper()
            raise InputError(f"{path}:{number}: not a word and one of {labels}")
    return table, True


def _layout(lines: list[str]) -> tuple[str, int] | None:
    """The separator, and the column in which most rows have a label."""
    sample = list(islice(filter(_FILLED.search, lines), _SAMPLE_ROWS))
    labelled = Counter(
        (separator, column)
        for separator in _SEPARATORS
        for line in sample
        for column, cell in enumerate(_cells(line, separator))
        if cell.lower() in _LABELS
    )
    return next((best for best, rows in labelled.most_common(1) if 2 * rows > len(sample)), None)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return regex.split(r" +", line[:_LONGEST_ROW])
    # A lone quote is a word's own.
    if '"' not in line or line.count('"') % 2:
        return [cell.strip() for cell in line.split(separator)]
    return [cell.strip() for cell in next(csv.reader([line[:_LONGEST_ROW]], delimiter=separator))]


def _append(table: PunctuatedText, word: str, mark: str) -> None:
    # Tables part "don't" into "do" and "n't", which no recogniser does.
    if _CLITIC.fullmatch(word) and table.marks[-1:] == [""]:
        table.words[-1] += word
        word = ""
    table.append(word if word.strip("-") else "", mark)
