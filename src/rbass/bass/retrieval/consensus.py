"""Chooses among the neighbours' summaries by minimum Bayes risk under ROUGE-L."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rbass.bass.blocks import Block
from rbass.bass.retrieval.splices import splices
from rbass.text.lcs import rouge_l_table

# Chosen on How2's validation split.
_SHARPNESS, _SPLICED = 4, 8


@dataclass(frozen=True)
class Neighbours:
    summaries: list[str]
    """The closest first."""
    cosines: NDArray[np.floating]

    @property
    def votes(self) -> NDArray[np.floating]:
        votes = self.cosines.astype(np.float64) ** _SHARPNESS
        return votes / votes.sum()

    def consensus(self) -> tuple[str, float]:
        """The summary with the best expected ROUGE-L, and that score, if a neighbour's is right."""
        if not self.summaries:
            return "", 0.0
        expected = rouge_l_table(self.summaries, self.summaries) @ self.votes
        return self.summaries[int(expected.argmax())], float(expected.max())

    def minimum_risk(self, own: str = "", own_vote: float = 0.0) -> str:
        """As `consensus`, with the decoder's own summary and splices of the best as candidates."""
        if own_vote == 1 or not self.summaries:
            return own
        voters, votes = self.summaries, self.votes
        if own_vote:
            voters, votes = [own, *voters], np.append(own_vote, (1 - own_vote) * votes)
        order = np.argsort(-rouge_l_table(voters, voters) @ votes, kind="stable")
        leaders = [voters[each] for each in order[:_SPLICED]]
        candidates = [*leaders, *splices([*dict.fromkeys(leaders)])]
        return candidates[int((rouge_l_table(candidates, voters) @ votes).argmax())]

    def blocks(self, count: int) -> list[Block]:
        """What the decoder is shown: their own choice, then the closest of the others."""
        shown = (
            [*dict.fromkeys([self.consensus()[0], *self.summaries])][:count]
            if self.summaries
            else []
        )
        # The encoder sees no order among blocks, so each says its rank and how close it is.
        percents = (round(100 * self.cosines[self.summaries.index(text)]) for text in shown)
        return [
            Block("", rank, f"similar {rank + 1}, {percent}: {text}")
            for rank, (text, percent) in enumerate(zip(shown, percents, strict=True))
        ]
