"""Training's state on disk, replaced atomically so that a kill at any moment leaves one whole."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from rbass.nn.weights import load_weights, save_weights, set_weights, weights_of
from rbass.storage.atomic import replacing

_OPTIMIZER = "optimizer/"


@dataclass
class Standing:
    step: int = 0
    best_step: int = 0
    best_loss: float = float("inf")


class Checkpoints:
    def __init__(self, folder: Path, model: nn.Module, optimizer: Optimizer) -> None:
        self._folder, self._model, self._optimizer = folder, model, optimizer
        self._last = folder / "last.safetensors"

    def resume(self) -> Standing:
        if not self._last.exists():
            return Standing()
        tensors = load_file(self._last)
        set_weights(self._model, tensors)
        parameters = [each for group in self._optimizer.param_groups for each in group["params"]]
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            if key.startswith(_OPTIMIZER):
                _, index, name = key.split("/")
                parameter = parameters[int(index)]
                if name != "step":
                    # The fused optimiser needs moments laid out in memory as their parameter is.
                    tensor = parameter.detach().clone().copy_(tensor)
                state[int(index)][name] = tensor
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        with safe_open(self._last, "pt") as file:
            return Standing(**json.loads(file.metadata()["standing"]))

    def save(self, standing: Standing) -> None:
        if standing.best_step == standing.step:
            with replacing(self._best(standing)) as partial:
                save_weights(self._model, partial)
        tensors = weights_of(self._model) | {
            f"{_OPTIMIZER}{index}/{name}": tensor
            for index, state in self._optimizer.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        contiguous = {name: tensor.contiguous() for name, tensor in tensors.items()}
        with replacing(self._last) as partial:
            save_file(contiguous, partial, {"standing": json.dumps(asdict(standing))})
        for outdated in set(self._folder.glob("best-*")) - {self._best(standing)}:
            outdated.unlink()

    def load_best(self, standing: Standing) -> None:
        load_weights(self._model, self._best(standing))

    def _best(self, standing: Standing) -> Path:
        return self._folder / f"best-{standing.best_step}.safetensors"
