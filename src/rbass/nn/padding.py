"""Batches of sequences of unequal length."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import batched

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Parts = Sequence[Tensor]
"""A memory, as the stretches of states that it joins along time."""


def pad(sequences: Sequence[Tensor], value: float = 0, multiple: int = 1) -> tuple[Tensor, Tensor]:
    """The padded batch, and a mask that is true at real positions."""
    padded = pad_sequence(list(sequences), batch_first=True, padding_value=value)
    if extra := -padded.shape[1] % multiple:
        tail = padded.new_full((len(padded), extra, *padded.shape[2:]), value)
        padded = torch.cat([padded, tail], dim=1)
    lengths = torch.tensor([len(sequence) for sequence in sequences], device=padded.device)
    return padded, torch.arange(padded.shape[1], device=padded.device) < lengths[:, None]


def map_by_size[In, Out](
    function: Callable[[list[In]], Sequence[Out]],
    items: Sequence[In],
    size: Callable[[In], int],
    batch_size: Callable[[int], int],
) -> list[Out]:
    """Applies `function` to batches of items of one size, and restores their order.

    An item is then padded according to its own size alone, whatever else is being processed.
    """
    groups = defaultdict(list)
    for position, item in enumerate(items):
        groups[size(item)].append(position)
    results: dict[int, Out] = {}
    for group_size, group in groups.items():
        for batch in batched(group, max(1, batch_size(group_size))):
            results.update(zip(batch, function([items[each] for each in batch]), strict=True))
    return [results[position] for position in range(len(items))]


def round_up(number: int, multiple: int) -> int:
    return number + -number % multiple
