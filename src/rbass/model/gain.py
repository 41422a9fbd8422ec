"""How much a block helps a trained model to predict the summary."""

from collections.abc import Iterator, Sequence
from itertools import batched

import torch

from rbass.model.backbone import Backbone
from rbass.model.encodings import frozen_encoder
from rbass.model.runtime import Runtime
from rbass.records import Example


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
        return [[*self._gains(each)] if len(each.blocks) > 1 else [1.0] for each in examples]

    def _gains(self, example: Example) -> Iterator[float]:
        first, second = self._encode(example.blocks[:2])

        def losses(memories: Sequence[Sequence[torch.Tensor]]) -> torch.Tensor:
            with self._runtime.autocast():
                return torch.stack(
                    [self._backbone.each_loss(memories, text) for text in example.summaries]
                )

        without, other, both = losses([[first], [second], [first, second]]).split(1, dim=1)
        yield float((other - both).max())
        # A quarter, as all of a text's logits are held at once.
        for blocks in batched(example.blocks[1:], self._runtime.searches_at_once // 4):
            gains = without - losses([[first, states] for states in self._encode(blocks)])
            yield from gains.amax(dim=0).tolist()
