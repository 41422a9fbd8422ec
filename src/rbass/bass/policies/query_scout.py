"""The policies that judge a recording's words by a query: a trained one, and BM25."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.loop import RecordingState
from rbass.bass.policies.base import BeforeEncoder, Network
from rbass.nn.device import Runtime
from rbass.summary.scout import network
from rbass.summary.scout.features import COUNT, Features
from rbass.text.language import identify


def features_of(blocks: Sequence[Block]) -> Features:
    language = identify(block.text for block in blocks) or "en"
    return Features([block.said for block in blocks], language)


def asked(query: Block | None) -> str:
    assert query, "this policy needs a query"
    return query.said[0][1]


class QueryScout(Network, BeforeEncoder):
    """A block's relevance is the share of the answer's passages that it is expected to hold.

    Its features and network are those that `summarize --about` runs without torch.
    """

    kind = "query_scout"
    reads_ahead = True

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.setup = {}
        for name, tensor in weights.items():
            self.register_parameter(name, nn.Parameter(tensor))

    @classmethod
    def untrained(cls, width: int, layers: int) -> Self:
        weights: dict[str, Tensor] = {}
        for name, shape in network.shapes(COUNT, width, layers).items():
            layer = nn.Linear(*shape)
            weights |= {name: layer.weight.data.T.contiguous(), f"{name}_bias": layer.bias.data}
        return cls(weights)

    def forward(self, features: Tensor) -> Tensor:
        return network.logits(features, dict(self.named_parameters()))

    @torch.no_grad()
    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        found = (features_of(each.blocks)(asked(each.query)) for each in recordings)
        return [self(torch.from_numpy(each)).double().softmax(0).tolist() for each in found]

    @classmethod
    def load(cls, folder: Path, setup: dict[str, Any] | None, runtime: Runtime) -> Self | None:
        """It is too small to gain from a GPU."""
        path = folder / f"{cls.kind}.safetensors"
        return cls(load_file(path)).eval() if path.exists() else None


class Bm25(BeforeEncoder):
    """The control for queries."""

    reads_ahead = True

    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        scores = (features_of(each.blocks).bm25(asked(each.query)) for each in recordings)
        return [(each / (1 + each)).tolist() for each in scores]
