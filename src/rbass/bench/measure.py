"""Times rivals in turns, in one process, and describes the machine."""

import os
import platform
import time
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any

from rbass.runtime.progress import say

Seconds = dict[str, list[float]]
Sides = Mapping[str, Callable[[], object]]


def measure(sides: Sides, repeats: int, warm_up: Sides | None = None) -> Seconds:
    """Each side's time in each round. Turns expose all sides to the same drift of the machine.

    `warm_up` may give a shorter call for a side. Otherwise its own is made once, untimed.
    """
    for call in {**sides, **(warm_up or {})}.values():
        call()
    seconds: Seconds = {name: [] for name in sides}
    for _ in range(repeats):
        for name, call in sides.items():
            started = time.perf_counter()
            call()
            seconds[name].append(time.perf_counter() - started)
        say(", ".join(f"{name} {times[-1]:.2f} s" for name, times in seconds.items()))
    return seconds


def compare(seconds: Seconds, baseline: str, ours: str) -> dict[str, Any]:
    """The median of the rounds' ratios, their range, and each side's median time."""
    ratios = [slow / fast for slow, fast in zip(seconds[baseline], seconds[ours], strict=True)]
    return {
        "ratio": round(median(ratios), 2),
        "spread": [round(min(ratios), 2), round(max(ratios), 2)],
        "seconds": {name: round(median(seconds[name]), 4) for name in (baseline, ours)},
    }


def hardware() -> dict[str, Any]:
    import torch

    capabilities = torch.cpu.get_capabilities()
    return {
        "cpu": capabilities.get("cpu_name") or platform.processor(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "system": f"{platform.system()} {platform.machine()}",
        "torch": torch.__version__,
    }
