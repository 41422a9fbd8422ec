"""Where models run, and at what precision."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Self

import torch

from rbass.errors import InputError, Outage
from rbass.params import InferencePrecision


def has_int8() -> bool:
    # Without VNNI, oneDNN's int8 sums overflow.
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_vnni", "avx_vnni"))


def require_gpus(count: int) -> None:
    """torch goes on without CUDA if it fails to start, and finds no kernel only at the first."""
    try:
        for index in range(count):
            torch.cuda.get_device_properties(index)
        if count:
            torch.ones(1, device=f"cuda:{_local_rank()}").add(1).item()
    except (RuntimeError, AssertionError) as error:
        raise Outage(
            f"the {count} GPU{'s' * (count > 1)} that this step asked for cannot be used: "
            f"{str(error).strip().splitlines()[0]} (it needs driver 580 and Turing or later)"
        ) from None


def _local_rank() -> int:
    """torchrun gives each of a machine's processes a number, which picks its GPU."""
    return int(os.environ.get("LOCAL_RANK", 0))


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype
    """Of matrix products. Weights, sums and normalisation stay in fp32."""
    quantized: bool = False
    """Whether inference multiplies in int8, and only gives its results in `dtype`."""

    @classmethod
    def choose(cls, precision: InferencePrecision) -> Self:
        """A GPU if there is one, but for int8, whose products run only on a CPU."""
        if torch.cuda.is_available() and precision != "int8":
            torch.cuda.set_device(_local_rank())
            # By default, cuDNN rounds the operands of fp32 convolutions to 10 bits.
            torch.backends.cudnn.allow_tf32 = False
            # cuDNN's attention builds a plan for each new shape, and ours change at every step.
            torch.backends.cuda.enable_cudnn_sdp(False)
            device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device, native = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        if (quantized := precision == "int8") and not has_int8():
            raise InputError("precision: int8 needs a CPU with VNNI")
        halved = precision == "bf16" or (precision != "fp32" and native)
        return cls(torch.device(device), torch.bfloat16 if halved else torch.float32, quantized)

    @property
    def name(self) -> str:
        return f"cuda ({torch.cuda.get_device_name()})" if self.device.type == "cuda" else "cpu"

    @property
    def precision(self) -> str:
        return "int8" if self.quantized else "bf16" if self.dtype == torch.bfloat16 else "fp32"

    @property
    def searches_at_once(self) -> int:
        """Where no setting says. A GPU takes little longer for many than for few."""
        return 64 if self.device.type == "cpu" else 256

    def autocast(self) -> AbstractContextManager[None]:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def synchronize(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()
