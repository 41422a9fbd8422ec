"""Judges blocks before the encoder, from a glance that costs a small share of it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.loop import RecordingState
from rbass.bass.policies.base import BeforeEncoder, Network
from rbass.nn.padding import map_by_size, pad, round_up

_KERNEL = 5
_POSITION_MULTIPLE = 16
_POSITIONS_AT_ONCE = 16_384


class Scout(Network, BeforeEncoder):
    """Convolutions describe each block, and a GRU relates it to the blocks before it.

    It sees neither the summary nor its own decisions, so nothing is decoded for it, and one pass
    serves every threshold.
    """

    kind = "scout"

    def __init__(
        self, input_width: int, width: int, layers: int, dropout: float, opening_bonus: float = 0.0
    ) -> None:
        super().__init__()
        self.setup = {
            "input_width": input_width,
            "width": width,
            "layers": layers,
            "dropout": dropout,
            "opening_bonus": opening_bonus,
        }
        self.width, self._opening_bonus = width, opening_bonus
        self.dropout = nn.Dropout1d(dropout)
        self.input = nn.Sequential(nn.Linear(input_width, width), nn.LayerNorm(width))
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, width, _KERNEL, padding="same") for _ in range(layers)
        )
        self.description = nn.Sequential(nn.LayerNorm(2 * width), nn.Linear(2 * width, width))
        self.context = nn.GRU(width, width, batch_first=True)
        self.output = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, 1))

    def forward(
        self,
        backbone: Backbone,
        recordings: Sequence[Sequence[Block]],
        contexts: Tensor | None = None,
    ) -> tuple[list[Tensor], Tensor]:
        """Each block's logit, and the contexts from which the recordings' next blocks go on."""
        counts = [len(blocks) for blocks in recordings]
        glances = backbone.glance([block for blocks in recordings for block in blocks])
        described = map_by_size(
            self._describe,
            glances,
            size=lambda glance: round_up(len(glance), _POSITION_MULTIPLE),
            batch_size=lambda size: _POSITIONS_AT_ONCE // size,
        )
        blocks, _ = pad(torch.stack(described).split(counts))
        if contexts is None:
            contexts = blocks.new_zeros(len(blocks), self.width)
        after, _ = self.context(blocks, contexts[None])
        before = torch.cat([contexts[:, None], after[:, :-1]], dim=1)
        logits = self.output(torch.cat([blocks, after, blocks * before], dim=-1))[..., 0]
        return (
            [row[:count] for row, count in zip(logits, counts, strict=True)],
            torch.stack([row[count - 1] for row, count in zip(after, counts, strict=True)]),
        )

    @torch.no_grad()
    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        earlier = [each.context for each in recordings if each.context is not None]
        blocks = [each.blocks for each in recordings]
        logits, contexts = self(bundle.backbone, blocks, torch.stack(earlier) if earlier else None)
        for row, recording, context in zip(logits, recordings, contexts, strict=True):
            row[0] += self._opening_bonus * (recording.blocks[0].index == 0)
            recording.context = context
        # In single precision, sure blocks would all tie at 1.
        return [row.double().sigmoid().tolist() for row in logits]

    def _describe(self, glances: list[Tensor]) -> Sequence[Tensor]:
        padded, mask = pad(glances, multiple=_POSITION_MULTIPLE)
        mask = mask[:, None]
        states = (self.dropout(self.input(padded))).transpose(1, 2) * mask
        for convolution in self.convolutions:
            states = states + gelu(convolution(states)) * mask
        pooled = [states.sum(-1) / mask.sum(-1), states.masked_fill(~mask, -torch.inf).amax(-1)]
        return self.description(torch.cat(pooled, dim=-1)).unbind()
