"""Loads pretrained models by hub name or folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from transformers.utils import logging

from rbass.errors import InputError


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Silences transformers' reports, and turns a model that cannot be had into one line."""
    # On a GPU, transformers would fetch code from the hub, and run it in place of some layers.
    os.environ.setdefault("USE_HUB_KERNELS", "NO")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot load the model ({str(error).splitlines()[0]})") from None
