"""A second device that needs no GPU. It computes on the CPU, but refuses mixed operands.

A tensor is on it if its storage is marked, so views are too. Backward passes are not checked.
"""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from rbass.nn.device import Runtime

CPU, DEVICE = torch.device("cpu"), torch.device("cuda", 0)
# These take operands from either device.
_MIXING = {"copy_", "_has_compatible_shallow_copy_type", "expand_as", "view_as", "ctc_loss"}
_INDEXING = {"__getitem__", "__setitem__"}


class WrongDevice(RuntimeError):
    pass


def _is_there(tensor):
    return getattr(tensor.untyped_storage(), "simulated", False)


def _mark(result):
    for each in tree_leaves(result):
        if isinstance(each, Tensor) and not each.is_meta:
            each.untyped_storage().simulated = True
    return result


def _moved(tensor, there, dtype=None, copy=False):
    found = tensor.to(dtype or tensor.dtype, copy=copy or there != _is_there(tensor))
    return _mark(found) if there else found


class SecondDevice(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = getattr(function, "__name__", ""), dict(kwargs or {})
        if name in ("__get__", "__set__"):
            return self._attribute(function, *args)
        if name in ("to", "cpu", "type_as"):
            return self._conversion(function, name, args, kwargs)
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor)]
        there = any(map(_is_there, tensors))
        if name in ("numpy", "__array__") and there:
            raise WrongDevice("only a tensor on the CPU converts to NumPy")
        if name in _INDEXING or name == "copy_":
            # Indices may be on the CPU, and an assignment copies.
            indices = tree_leaves(args[1]) if name in _INDEXING else []
            there = _is_there(args[0])
            if not there and any(
                isinstance(i, Tensor) and i.ndim and _is_there(i) for i in indices
            ):
                raise WrongDevice("a tensor on the CPU takes no indices from another device")
        elif there and name not in _MIXING and any(t.ndim and not _is_there(t) for t in tensors):
            raise WrongDevice(f"{name} got tensors on two devices")
        if name != "_parse_to" and (device := kwargs.get("device")) is not None:
            there = torch.device(device).type == DEVICE.type
            kwargs["device"] = CPU if there else device
            if there and name == "as_tensor":
                return _moved(function(*args, **kwargs), True)
        result = function(*args, **kwargs)
        return _mark(result) if there else result

    def _attribute(self, function, tensor, *value):
        name = getattr(function.__self__, "__name__", "")
        if name in ("device", "is_cpu", "is_cuda") and _is_there(tensor):
            return {"device": DEVICE, "is_cpu": False, "is_cuda": True}[name]
        result = function(tensor, *value)
        return _mark(result) if name == "grad" and _is_there(tensor) else result

    def _conversion(self, function, name, args, kwargs):
        tensor, *given = args
        if name == "cpu":
            return _moved(tensor, False)
        if given and isinstance(given[0], Tensor):
            return _moved(tensor, _is_there(given[0]), given[0].dtype)
        options = {key: value for key, value in kwargs.items() if key != "copy"}
        device, dtype, *_ = torch._C._nn._parse_to(*given, **options)
        if device is None:
            return (_mark if _is_there(tensor) else lambda same: same)(function(*args, **kwargs))
        return _moved(tensor, device.type == DEVICE.type, dtype, kwargs.get("copy", False))


@contextmanager
def simulated_gpu():
    """In this thread, `Runtime.choose` then gives the simulated device, in fp32."""
    with (
        patch.object(Runtime, "choose", lambda _: Runtime(DEVICE, torch.float32)),
        patch.multiple(
            torch.cuda,
            synchronize=lambda: None,
            get_device_name=lambda: "simulated",
            max_memory_reserved=lambda: 1,
        ),
        patch.object(torch.backends.cudnn, "is_acceptable", lambda _: False),
        SecondDevice(),
    ):
        yield
