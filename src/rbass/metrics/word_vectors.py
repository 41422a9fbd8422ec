"""Reads the vectors of chosen words from a GloVe, word2vec or fastText file, in one pass."""

import gzip
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rbass.errors import InputError
from rbass.storage.files import read_lines

Vector = NDArray[np.float32]
Entries = Iterator[tuple[str, Callable[[], Vector]]]
"""Each word, with a way to parse its vector: few are needed."""
_LONGEST_WORD, _MOST_DIMENSIONS = 1000, 100_000


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, Vector]:
    """For case-folded words. One that the file lacks takes its first spelling in another case."""
    binary = ".bin" in path.name.lower().removesuffix(".gz")[-4:]
    vectors: dict[str, Vector] = {}
    try:
        for word, parse in _binary(path) if binary else _text(path):
            folded = word.casefold()
            if folded in wanted and (word == folded or folded not in vectors):
                vectors[folded] = parse()
                if not np.isfinite(vectors[folded]).all():
                    raise ValueError(f"the vector of {word!r} is not finite")
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: not GloVe or word2vec vectors ({error})") from None
    if not vectors:
        raise InputError(f"{path}: has a vector for none of the text's words")
    return vectors


def _text(path: Path) -> Entries:
    lines = (line.replace("\t", " ").strip(" ") for line in read_lines(path) if line.strip())
    first = next(lines, "")
    fields = first.split()
    # word2vec's first line gives the counts of words and of dimensions.
    has_header = len(fields) == 2 and "".join(fields).isdigit()
    width = int(fields[1]) if has_header else len(fields) - 1
    if width < 2:
        raise ValueError("its first line is not a word and numbers, with spaces between")
    for line in lines if has_header else chain([first], lines):
        word, _, numbers = line.partition(" ")
        # GloVe's Common Crawl file has a few words with spaces in them.
        if numbers.count(" ") < width or "  " in numbers:
            yield word, partial(_parse, word, numbers, width)


def _parse(word: str, numbers: str, width: int) -> Vector:
    vector = np.array(numbers.split(), np.float32)
    if len(vector) != width:
        raise ValueError(f"{word!r} has {len(vector)} numbers, not {width}")
    return vector


def _binary(path: Path) -> Entries:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        header = file.readline(_LONGEST_WORD).split()
        if len(header) != 2 or not b"".join(header).isdigit() or int(header[1]) > _MOST_DIMENSIONS:
            raise ValueError("no header; of fastText's files, give the .vec")
        count, size = int(header[0]), 4 * int(header[1])
        pending = b""
        for _ in range(count):
            pending += file.read(_LONGEST_WORD + size - len(pending))
            word, _, rest = pending.partition(b" ")
            if len(rest) < size:
                raise EOFError("it ends early")
            pending = rest[size:]
            yield word.decode(errors="replace").strip(), np.frombuffer(rest[:size], np.float32).copy
