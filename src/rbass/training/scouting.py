"""The scout's relevance loss."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn

from rbass.bass.backbones.base import Backbone
from rbass.bass.labels import Labelled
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
