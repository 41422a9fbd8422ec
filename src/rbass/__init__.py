"""Speech summarizers that skip the blocks that do not matter.

>>> import rbass
>>> print(rbass.summarize("lecture.mp3", sentences=5))  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rbass.api import Summarizer, stream, summarize, transcribe
    from rbass.api.notetaking import ask, notes
    from rbass.errors import InputError
    from rbass.summary.result import Summary
    from rbass.text.transcript import Transcript

__all__ = [
    "InputError",
    "Summarizer",
    "Summary",
    "Transcript",
    "ask",
    "notes",
    "stream",
    "summarize",
    "transcribe",
]


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'rbass' has no attribute {name!r}")
    module = "rbass.api.notetaking" if name in ("ask", "notes") else "rbass.api"
    return getattr(import_module(module), name)
