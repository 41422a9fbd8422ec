"""How much a block helps a trained model to predict the summary."""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby
from operator import attrgetter

import torch
from torch import Tensor

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block, Example, prompt_of
from rbass.bass.encodings import frozen_encoder
from rbass.nn.device import Runtime
from rbass.nn.padding import Parts


class GainScorer:
    """The gain in the reference's log-likelihood per token, when a block joins the first block.

    Beside all the others, a block whose fact is said twice would gain nothing. The first block is
    judged beside the second, and a lone block gets 1.
    """

    def __init__(self, backbone: Backbone, runtime: Runtime) -> None:
        self._backbone, self._runtime = backbone, runtime
        self._encode = frozen_encoder(backbone, runtime)

    @torch.no_grad()
    def __call__(self, examples: Sequence[Example]) -> list[list[float]]:
        """Neighbouring examples of one recording share its encodings."""
        scores = []
        for blocks, alike in groupby(examples, attrgetter("blocks")):
            group = list(alike)
            if len(blocks) > 1:
                scores += torch.cat([*self._gains(blocks, group)], dim=1).tolist()
            else:
                scores += [[1.0] for _ in group]
        return scores

    def _gains(self, blocks: Sequence[Block], examples: list[Example]) -> Iterator[Tensor]:
        """Each is examples by blocks, with the best over an example's summaries."""
        first, second = self._encode(blocks[:2])
        queries = [self._encode([each.query]) if each.query else [] for each in examples]

        def losses(memories: Sequence[Parts]) -> Tensor:
            with self._runtime.autocast():
                each_loss = [
                    self._backbone.each_loss(
                        [[*query, *memory] for memory in memories], text, prompt_of(example.query)
                    )
                    for example, query in zip(examples, queries, strict=True)
                    for text in example.summaries
                ]
            return torch.stack(each_loss)

        def best(gains: Tensor) -> Tensor:
            counts = [len(example.summaries) for example in examples]
            return torch.stack([each.amax(0) for each in gains.split(counts)])

        without, other, both = losses([[first], [second], [first, second]]).split(1, dim=1)
        yield best(other - both)
        # A quarter, as all of a text's logits are held at once.
        for some in batched(blocks[1:], self._runtime.searches_at_once // 4):
            yield best(without - losses([[first, states] for states in self._encode(some)]))
