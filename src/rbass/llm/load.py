"""The language model that a name stands for."""

from rbass.errors import InputError
from rbass.llm.chat import ChatModel
from rbass.llm.embedded import Embedded


def load(name: str, served: str | None = None) -> ChatModel:
    """`served` is the model to ask a server for."""
    if name.lower().startswith(("http://", "https://")):
        from rbass.llm.remote import Remote

        return Remote(name, served)
    if served:
        raise InputError("--llm-model names a server's model: give its address with --llm")
    return Embedded(name)
