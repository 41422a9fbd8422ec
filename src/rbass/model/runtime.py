"""Where models run, and at what precision."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Self

import torch

from rbass.params import Precision


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype
    """Of matrix products. Weights, sums and normalisation stay in fp32."""

    @classmethod
    def choose(cls, precision: Precision) -> Self:
        if torch.cuda.is_available():
            # torchrun gives each of a machine's processes a number, which picks its GPU.
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
            device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device, native = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        halved = precision == "bf16" or (precision == "auto" and native)
        return cls(torch.device(device), torch.bfloat16 if halved else torch.float32)

    def autocast(self) -> AbstractContextManager[None]:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def synchronize(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()
