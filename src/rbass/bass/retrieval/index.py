"""The training summaries whose transcripts are most like the blocks that were kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched, chain, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from rbass.bass.blocks import Example
from rbass.bass.retrieval.consensus import Neighbours
from rbass.bass.retrieval.copies import Lookup, checksum
from rbass.storage.files import read_json, write_json
from rbass.text.tokens import words

_INDEX, _ENTRIES = "library.safetensors", "library.json"
_TERMS = 2**22
_AT_ONCE = 256
# Chosen on How2's validation split. For words, then pairs of words: the weight of their cosine,
# and the share of transcripts above which a term is too common to be worth looking up.
_WEIGHTS, _COMMON_SHARES = (1 / 3, 2 / 3), (0.2, 0.02)
_FEWEST_COMMON = 100
_NEIGHBOURS, _SUMMARY_REPEATS = 30, 2


@dataclass
class Index:
    index: Any
    """TF-IDF, sparse: terms by recordings."""
    ids: list[str]
    summaries: list[str]
    checksums: list[int]
    """Of the transcripts."""
    shown: int

    def __post_init__(self) -> None:
        self._idf = _idf(np.diff(self.index.indptr), len(self.ids))
        self._checksums = np.array(self.checksums)

    @classmethod
    def build(cls, examples: Iterable[Example], shown: int) -> Self:
        ids, summaries, counts = [], [], []
        checksums: list[int] = []
        for some in batched(examples, _AT_ONCE):
            ids += [example.id for example in some]
            summaries += [example.summaries[0] for example in some]
            transcripts = [[words(block.text) for block in example.blocks] for example in some]
            checksums += [checksum(block.text for block in example.blocks) for example in some]
            pairs = zip(transcripts, some, strict=True)
            counts.append(
                _counts(
                    [[*blocks, words(e.summaries[0]) * _SUMMARY_REPEATS] for blocks, e in pairs]
                )
            )
        kinds = [scipy.sparse.vstack(pieces, "csr") for pieces in zip(*counts, strict=True)]
        del counts
        for matrix, share in zip(kinds, _COMMON_SHARES, strict=True):
            containing = np.bincount(matrix.indices, minlength=_TERMS)
            matrix.data *= (containing <= max(share * len(ids), _FEWEST_COMMON))[matrix.indices]
            matrix.eliminate_zeros()
        containing = np.concatenate([np.bincount(m.indices, minlength=_TERMS) for m in kinds])
        index = _weighted(kinds, _idf(containing, len(ids))).T.tocsr()
        return cls(index, ids, summaries, checksums, shown)

    def neighbours(self, lookups: Sequence[Lookup]) -> list[Neighbours]:
        """A recording never finds itself, nor a copy of itself."""
        kept = [list(map(words, lookup.kept)) for lookup in lookups]
        vectors = _weighted(_counts(kept), self._idf)
        found = []
        for lookup, (start, end) in zip(lookups, pairwise(vectors.indptr), strict=True):
            # Straight into a dense row, which takes a third of the time of a sparse product.
            row = vectors.data[start:end] @ self.index[vectors.indices[start:end]]
            row[self._checksums == lookup.checksum] = 0
            best = np.argpartition(-row, min(_NEIGHBOURS, len(row) - 1))[:_NEIGHBOURS]
            best = best[np.lexsort((best, -row[best]))]
            best = best[row[best] > 0]
            found.append(Neighbours([self.summaries[each] for each in best], row[best]))
        return found

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self.index, name) for name in ("data", "indices", "indptr")}
        (folder / _INDEX).write_bytes(save(arrays))
        entries = {name: getattr(self, name) for name in ("ids", "summaries", "checksums", "shown")}
        write_json(folder / _ENTRIES, entries)

    @classmethod
    def load(cls, folder: Path) -> Self:
        entries, arrays = read_json(folder / _ENTRIES), load_file(folder / _INDEX)
        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        return cls(scipy.sparse.csr_matrix(parts, (2 * _TERMS, len(entries["ids"]))), **entries)


def _counts(recordings: Iterable[Sequence[list[str]]]) -> list[Any]:
    """Of words and of their pairs. The opening block, which tends to name the speaker, is twice."""
    hasher = FeatureHasher(_TERMS, input_type="string", dtype=np.float32, alternate_sign=False)
    split = [[*chain(blocks[0], *blocks)] for blocks in recordings]
    return [hasher.transform(split), hasher.transform(map(" ".join, pairwise(w)) for w in split)]


def _idf(containing: NDArray[np.integer], recordings: int) -> NDArray[np.float32]:
    """0 for the terms that the index lacks."""
    idf = np.zeros(len(containing), np.float32)
    known = containing.nonzero()
    idf[known] = 1 + np.log((1 + recordings) / (1 + containing[known]))
    return idf


def _weighted(kinds: Sequence[Any], idf: NDArray[np.float32]) -> Any:
    """Rows whose products are the weighted mean of the kinds' cosines."""
    for matrix, weight, its_idf in zip(kinds, _WEIGHTS, idf.reshape(2, -1), strict=True):
        matrix.data = (1 + np.log(matrix.data)) * its_idf[matrix.indices]
        normalize(matrix, copy=False).data *= weight**0.5
    return scipy.sparse.hstack(kinds, "csr")
