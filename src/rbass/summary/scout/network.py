"""Dilated convolutions over the blocks' features. It runs on NumPy's arrays and on torch's."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def shapes(features: int, width: int, layers: int) -> dict[str, tuple[int, int]]:
    """Of each matrix. Each has a bias too, under its name and `_bias`."""
    convolutions = {f"layer_{number}": (3 * width, width) for number in range(layers)}
    return {"input": (features, width), **convolutions, "output": (width, 1)}


def logits(features: Any, weights: Mapping[str, Any]) -> Any:
    """Each layer sees twice as far, on both sides of a block, as the one before it."""

    def linear(name: str, states: Any) -> Any:
        return states @ weights[name] + weights[f"{name}_bias"]

    states, count = linear("input", features).clip(min=0), len(features)
    for number in range(len(weights) // 2 - 2):
        places = np.arange(count)[:, None] + [-(2**number), 0, 2**number]
        around = states[places.clip(0, count - 1)].reshape(count, -1)
        states = states + linear(f"layer_{number}", around).clip(min=0)
    return linear("output", states)[:, 0]
