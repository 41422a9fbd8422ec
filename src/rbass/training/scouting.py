"""The scouts' relevance losses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random

import torch
from torch import Tensor, nn

from rbass.bass.backbones.base import Backbone
from rbass.bass.labels import Labelled
from rbass.bass.policies.query_scout import QueryScout, asked, features_of
from rbass.bass.policies.scout import Scout
from rbass.features.frames import prefetch
from rbass.training.trainer import Objective


class Scouting(Objective[Labelled]):
    def __init__(self, scout: Scout, backbone: Backbone) -> None:
        self.model, self._backbone = scout.to(backbone.device), backbone

    def prefetch(self, item: Labelled) -> None:
        prefetch(block.frames for block in item[0].blocks)

    def losses(self, batch: Sequence[Labelled], random: Random) -> Iterator[Tensor]:
        logits, _ = self.model(self._backbone, [example.blocks for example, _ in batch])
        relevant = [float(flag) for _, labels in batch for flag in labels.relevant]
        expected = torch.tensor(relevant, device=self._backbone.device)
        yield nn.functional.binary_cross_entropy_with_logits(torch.cat(logits), expected)


class QueryScouting(Objective[tuple[Tensor, Tensor]]):
    """Cross-entropy over a recording's blocks. An item is their features and their labels."""

    def __init__(self, scout: QueryScout, dropout: float) -> None:
        self.model, self._dropout = scout, dropout

    @staticmethod
    def items(labelled: Iterable[Labelled]) -> Iterator[tuple[Tensor, Tensor]]:
        for blocks, pairs in groupby(labelled, lambda pair: pair[0].blocks):
            features = features_of(blocks)
            for example, labels in pairs:
                if any(labels.relevant):
                    found = torch.from_numpy(features(asked(example.query)))
                    yield found, torch.tensor(labels.relevant) / sum(labels.relevant)

    def losses(self, batch: Sequence[tuple[Tensor, Tensor]], random: Random) -> Iterator[Tensor]:
        losses = []
        for features, expected in batch:
            # A feature is dropped for all blocks alike, as users' files may lack speakers.
            shown = nn.functional.dropout1d(features.T, self._dropout, self.model.training).T
            losses.append(nn.functional.cross_entropy(self.model(shown), expected))
        yield torch.stack(losses).mean()
