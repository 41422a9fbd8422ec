"""A module's weights in a safetensors file."""

from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor, nn


def save_weights(module: nn.Module, path: Path) -> None:
    save_file({name: tensor.contiguous() for name, tensor in weights_of(module).items()}, path)
    # safetensors writes files that only their owner can read.
    path.chmod(path.parent.stat().st_mode & 0o666)


def load_weights(module: nn.Module, path: Path) -> None:
    set_weights(module, load_file(path))


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    """The module's state, with each tied tensor under its first name only."""
    first_names: dict[int, tuple[str, Tensor]] = {}
    for name, tensor in module.state_dict(keep_vars=True).items():
        first_names.setdefault(id(tensor), (name, tensor.detach()))
    return dict(first_names.values())


def set_weights(module: nn.Module, weights: dict[str, Tensor]) -> None:
    for name, tensor in weights_of(module).items():
        tensor.copy_(weights[name])
