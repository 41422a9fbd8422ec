"""The training summaries whose transcripts are most like the blocks that were kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from rbass.files import read_json, write_json
from rbass.likeness import rouge_l_table
from rbass.records import Block, Example
from rbass.text import words

_INDEX, _ENTRIES = "library.safetensors", "library.json"
_TERMS = 2**22
_AT_ONCE = 256
# Chosen on How2's validation split. For words, then pairs of words: the weight of their cosine,
# and the share of transcripts above which a term is too common to be worth looking up.
_WEIGHTS, _COMMON_SHARES = (1 / 3, 2 / 3), (0.2, 0.02)
_FEWEST_COMMON = 100
_VOTERS, _SHARPNESS = 30, 4
_SAME_TRANSCRIPT = 0.999


@dataclass(frozen=True)
class Neighbours:
    summaries: list[str]
    """The closest first."""
    votes: NDArray[np.floating]

    def elect(self, own: str | None = None, own_vote: float = 0.0) -> str:
        """The summary with the best expected ROUGE-L, if the voters' are what the truth may be."""
        candidates, votes = self.summaries, self.votes
        if own is not None:
            candidates, votes = [own, *candidates], np.append(own_vote, (1 - own_vote) * votes)
        if not candidates or (own is not None and own_vote == 1):
            return own or ""
        return candidates[int((rouge_l_table(candidates, candidates) @ votes).argmax())]

    def blocks(self, count: int) -> list[Block]:
        """What the decoder is shown: their own choice, then the closest of the others."""
        shown = [*dict.fromkeys([self.elect(), *self.summaries])][:count] if self.summaries else []
        # The encoder sees no order among blocks, so each says its rank.
        return [Block("", rank, f"similar {rank + 1}: {text}") for rank, text in enumerate(shown)]


@dataclass
class Library:
    index: Any
    """TF-IDF, sparse: terms by recordings."""
    ids: list[str]
    summaries: list[str]
    shown: int

    def __post_init__(self) -> None:
        self._idf = _idf(np.diff(self.index.indptr), len(self.ids))
        self._positions = {name: position for position, name in enumerate(self.ids)}

    @classmethod
    def build(cls, examples: Iterable[Example], shown: int) -> Self:
        ids, summaries, counts = [], [], []
        for some in batched(examples, _AT_ONCE):
            ids += [example.id for example in some]
            summaries += [example.summaries[0] for example in some]
            counts.append(_counts(example.text for example in some))
        kinds = [scipy.sparse.vstack(pieces, "csr") for pieces in zip(*counts, strict=True)]
        del counts
        for matrix, share in zip(kinds, _COMMON_SHARES, strict=True):
            containing = np.bincount(matrix.indices, minlength=_TERMS)
            matrix.data *= (containing <= max(share * len(ids), _FEWEST_COMMON))[matrix.indices]
            matrix.eliminate_zeros()
        containing = np.concatenate([np.bincount(m.indices, minlength=_TERMS) for m in kinds])
        return cls(_weighted(kinds, _idf(containing, len(ids))).T.tocsr(), ids, summaries, shown)

    def neighbours(self, queries: Sequence[tuple[str, str]]) -> list[Neighbours]:
        """For each recording's id and heard text. A recording never finds itself."""
        vectors = _weighted(_counts(text for _, text in queries), self._idf)
        found = []
        for (name, _), row in zip(queries, (vectors @ self.index).toarray(), strict=True):
            row[row > _SAME_TRANSCRIPT] = 0
            if name in self._positions:
                row[self._positions[name]] = 0
            best = np.argpartition(-row, min(_VOTERS, len(row) - 1))[:_VOTERS]
            best = best[np.lexsort((best, -row[best]))]
            best = best[row[best] > 0]
            votes = row[best].astype(np.float64) ** _SHARPNESS
            found.append(Neighbours([self.summaries[each] for each in best], votes / votes.sum()))
        return found

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self.index, name) for name in ("data", "indices", "indptr")}
        (folder / _INDEX).write_bytes(save(arrays))
        entries = {"ids": self.ids, "summaries": self.summaries, "shown": self.shown}
        write_json(folder / _ENTRIES, entries)

    @classmethod
    def load(cls, folder: Path) -> Self:
        entries, arrays = read_json(folder / _ENTRIES), load_file(folder / _INDEX)
        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        return cls(scipy.sparse.csr_matrix(parts, (2 * _TERMS, len(entries["ids"]))), **entries)


def _counts(texts: Iterable[str]) -> list[Any]:
    hasher = FeatureHasher(_TERMS, input_type="string", dtype=np.float32, alternate_sign=False)
    split = [words(text) for text in texts]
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
