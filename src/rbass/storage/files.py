"""Text, JSON, JSON Lines and YAML files."""

import csv
import gzip
import hashlib
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rbass.errors import InputError

# A day of speech with a time on every word is about 15 million characters.
MAX_LINE_CHARACTERS = 50_000_000
_SAMPLE_BYTES = 20_000_000
# What editors, spreadsheets and shells save. Rarer candidates would win on short texts by chance.
_ENCODINGS = """
ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255
cp1256 cp1257 cp1258 cp874 cp932 cp949 gb18030 big5 euc-jp koi8-r iso8859-2 mac-roman cp850
"""
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a user's text file, in any common encoding, gzipped or not, without endings."""
    import chardet

    opener = gzip.open if path.suffix.lower() == ".gz" else io.FileIO
    try:
        with io.BufferedReader(opener(path), _SAMPLE_BYTES) as data:
            found = chardet.detect(
                data.peek(), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS.split()
            )["encoding"]
            # A corpus may be ASCII for longer than the sample.
            encoding = "utf-8" if found in ("ascii", None) else found
            file = io.TextIOWrapper(data, encoding, errors="surrogateescape")
            lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{path}: a line is over {MAX_LINE_CHARACTERS:,} characters")
                if "\0" in line or (not line.isascii() and _UNDECODED.search(line)):
                    raise InputError(f"{path}: not text, or in mixed encodings, at line {number}")
                # Files that were joined have a byte-order mark at each start.
                yield line.removesuffix("\n").removeprefix("\ufeff")
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_jsonl(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        yield from map(json.loads, file)


def write_jsonl(path: Path, values: Iterable[Any]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(paths: Iterable[Path]) -> str:
    """One hash of the files' contents, in order."""
    return hashlib.sha256("".join(map(sha256, paths)).encode()).hexdigest()
