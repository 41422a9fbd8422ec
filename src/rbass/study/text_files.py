"""Plain text, and tables of a word and its mark on each line, as IWSLT's files are."""

from pathlib import Path

import regex

from rbass.cascade.marks import Transcript
from rbass.errors import InputError
from rbass.files import read_lines
from rbass.records import Segment

_LABELS = {"o": "", "comma": ",", "period": ".", "question": "?", "exclamation": "!"}
_ROW = regex.compile(rf'(?i)^("?)(\S{{0,200}})\1\s{{0,20}}[\s,;|]"?({"|".join(_LABELS)})"?[\s,;]*$')
_FILLED = regex.compile(r'[^\s,;"]')
_CLITIC = regex.compile(r"(?i)n't|'(s|re|m|ll|ve|d)")


def read_text_file(path: Path) -> tuple[Transcript, bool]:
    """Its words, and whether it is a table."""
    lines = list(read_lines(path))
    rows = {number: _row(line) for number, line in enumerate(lines, 1) if _FILLED.search(line)}
    if 2 * sum(map(bool, rows.values())) <= len(rows):
        return Transcript.parse([Segment(text=" ".join(lines))]), False
    table = Transcript([], [])
    for number, row in rows.items():
        if row:
            word, mark = row
            # Tables part "don't" into "do" and "n't", which no recogniser does.
            if _CLITIC.fullmatch(word) and table.marks[-1:] == [""]:
                table.words[-1] += word
                word = ""
            table.append(word if word.strip("-") else "", mark)
        elif table.words:
            labels = ", ".join(_LABELS).upper()
            raise InputError(f"{path}:{number}: not a word followed by one of {labels}")
    return table, True


def _row(line: str) -> tuple[str, str] | None:
    match = _ROW.match(line.lstrip(" ")) or _ROW.match(line)
    return (match[2], _LABELS[match[3].lower()]) if match else None
