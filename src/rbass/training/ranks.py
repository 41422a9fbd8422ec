"""The processes that torchrun started, or this one alone.

Gradients are averaged once a step, after all of its backward passes. DistributedDataParallel would
synchronise in each, and hang when the ranks' recordings have different numbers of blocks.
"""

import os
from collections.abc import Sequence
from datetime import timedelta

import torch
from torch import Tensor, nn

# The others wait while the first checks the corpus or stores a checkpoint. NCCL's is ten minutes.
_PATIENCE = timedelta(hours=2)


class Ranks:
    def __init__(self) -> None:
        self.index, self.count = 0, int(os.environ.get("WORLD_SIZE", 1))
        if self.count > 1:
            from accelerate import PartialState

            self._state = PartialState(cpu=not torch.cuda.is_available(), timeout=_PATIENCE)
            self.index = self._state.process_index

    def share[T](self, items: Sequence[T]) -> Sequence[T]:
        return items[self.index :: self.count]

    def total(self, value: float) -> float:
        if self.count == 1:
            return value
        from accelerate.utils import reduce

        return float(reduce(torch.tensor(value, device=self._state.device), "sum"))

    def sum_gradients(self, parameters: Sequence[Tensor], weight: float) -> None:
        """Makes each gradient the sum over the ranks of their own, times their `weight`."""
        if self.count == 1:
            return
        from accelerate.utils import reduce

        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]
        joined = reduce(torch.cat([gradient.flatten() for gradient in own]) * weight, "sum")
        sums = joined.split([each.numel() for each in parameters])
        for parameter, gradient, summed in zip(parameters, own, sums, strict=True):
            parameter.grad = gradient.copy_(summed.view(gradient.shape))

    def copy_first(self, model: nn.Module) -> None:
        """Gives all the first rank's buffers: batch statistics differ, and it alone is saved."""
        if self.count > 1:
            from accelerate.utils import broadcast

            broadcast(list(model.buffers()))
