"""Text, JSON, JSON Lines and YAML files."""

import gzip
import hashlib
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from rbass.errors import InputError

# A day of speech with a time on every word is about 15 million characters.
MAX_LINE_CHARACTERS = 50_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a user's UTF-8 file, gzipped or not, without their endings."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8", errors="surrogateescape") as file:
            lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{path}: a line is over {MAX_LINE_CHARACTERS:,} characters")
                if "\0" in line or (not line.isascii() and _UNDECODED.search(line)):
                    raise InputError(f"{path}: not UTF-8 text, at line {number}; save it as UTF-8")
                # Files that were joined have a byte-order mark at each start.
                yield line.removesuffix("\n").removeprefix("\ufeff")
    except (OSError, EOFError, zlib.error) as error:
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


def to_yaml(value: Any) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.dump(value, text)
    return text.getvalue()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(paths: Iterable[Path]) -> str:
    """One hash of the files' contents, in order."""
    return hashlib.sha256("".join(map(sha256, paths)).encode()).hexdigest()
