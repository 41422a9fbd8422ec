"""Ranks passages by how they bear on a query, with the scout that the qmsum recipe trains."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import batched, takewhile

import numpy as np
from safetensors.numpy import load

from rbass.summary.ranking import Ranking
from rbass.summary.scout import network
from rbass.summary.scout.features import Features, Floats
from rbass.text.transcript import Word, turns_of

WEIGHTS = files(__package__) / "query_scout.safetensors"
BLOCK_WORDS = 112
"""As in the recipe."""
# Of the best passage's score. Those below are no longer about the query.
_LEAST_SHARE = 0.25


class QueryRanking(Ranking):
    """It ends where the passages no longer bear on the query, and may be empty."""

    longest_default = 6

    def __init__(
        self,
        texts: Sequence[str],
        passages: Sequence[Sequence[Word]],
        query: str,
        language: str,
        favoured: Sequence[str] = (),
        recognised: bool = False,
    ) -> None:
        super().__init__(texts, language, favoured, recognised)
        said = [[(word.text, word.speaker) for word in passage] for passage in passages]
        coverage = Features(list(map(turns_of, said)), language).coverage(query)
        if coverage is None:
            self._bearing = np.zeros(len(said))
            return
        blocks = batched((word for passage in said for word in passage), BLOCK_WORDS)
        logits = network.logits(Features(list(map(turns_of, blocks)), language)(query), _weights())
        sizes = np.array(list(map(len, said)))
        middles = (sizes.cumsum() - sizes / 2) / BLOCK_WORDS - 0.5
        scouted = np.exp(np.interp(middles, np.arange(len(logits)), logits - logits.max()))
        # The scout finds a discussion, and the general ranking what is worth quoting in it.
        # A pointed question may be answered in one passage instead, which then has all its words.
        self._bearing = _of_best(scouted**2 * super().relevance ** 0.5) + coverage**2

    @property
    def relevance(self) -> Floats:
        return _of_best(self._bearing)

    def __iter__(self) -> Iterator[int]:
        relevance = self.relevance
        order = np.argsort(-relevance, kind="stable").tolist()
        return takewhile(lambda position: relevance[position] > _LEAST_SHARE, order)


def _of_best(scores: Floats) -> Floats:
    return scores / max(scores.max(), 1e-12)


@cache
def _weights() -> dict[str, np.ndarray]:
    return load(WEIGHTS.read_bytes())
