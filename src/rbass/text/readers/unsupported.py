"""Names the formats that we do not read, so that their markup is never taken for speech."""

from collections.abc import Sequence
from itertools import islice

import regex

from rbass.errors import InputError

_SIGNATURES = {
    b"%PDF-": "PDF",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"ooBinaryFile": "a binary TextGrid",
    b"850STL": "EBU STL",
}
_OPENINGS = {
    "SAMI": r"(?i)<sami\b",
    "HTML": r"(?is)(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|div|p|h1)[\s>]",
    "XML": r"<\?xml|<([\w:-]+)( [^<>]*)?>\s*<[\w:-]+[ >]",
    "RTF": r"\{\\rtf",
    "LaTeX": r"\\documentclass",
    "MicroDVD": r"\{\d+\}\{\d*\}",
    "MPL2": r"\[\d+\]\[\d*\]",
    "SubViewer": r"\[INFORMATION\]",
    "Scenarist SCC": r"Scenarist_SCC",
    "CHAT": r"@(UTF8|Begin)\b",
    "an e-mail or a saved web page": r"(From|MIME-Version):.*\n(.*\n)*Content-Type:",
    "RTTM": r"SPEAKER \S+ \d+ [\d.]+ [\d.]+",
    "STM or CTM": r"(;;.*\n)*\S+ \w (\S+ )?\d+\.\d+ \d+\.\d+ ",
    "a playlist": r"#EXTM3U|ffconcat ",
    "a table": r'(?i)("?\w[\w ]{0,30}"?[,;\t]){1,20}"?(text|transcript)"?([,;\t]"?\w[\w ]*"?)*\n',
}
_SUFFIXES = {
    "a table": ".csv .tsv",
    "JSON Lines": ".jsonl",
    "HTML": ".html .htm",
    "XML": ".xml",
    "LaTeX": ".tex",
    "YAML": ".yaml .yml",
}
_OPENING_LINES, _OPENING_CHARACTERS = 20, 300


def binary(head: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if head.startswith(start)), None)


def markup(lines: Sequence[str], suffix: str) -> str | None:
    filled = islice(filter(None, map(str.strip, lines)), _OPENING_LINES)
    opening = "\n".join(line[:_OPENING_CHARACTERS] for line in filled)
    kinds = [kind for kind, pattern in _OPENINGS.items() if regex.match(pattern, opening)]
    kinds += [kind for kind, suffixes in _SUFFIXES.items() if suffix in suffixes.split()]
    return kinds[0] if kinds else None


def refusal(name: str, kind: str) -> InputError:
    return InputError(f"{name}: {kind}, which rbass does not read; save it as text, SRT or WebVTT")
