"""Says which of rbass's extras to install, before a missing library could say less."""

import re
from functools import cache

from rbass.errors import InputError


@cache
def has_extra(extra: str) -> bool:
    from importlib.metadata import distributions, requires

    lines = (line for line in requires("rbass") or () if re.search(f"extra == .{extra}.", line))
    return all(any(distributions(name=re.split(r"[^\w.-]", line)[0])) for line in lines)


def require_extra(extra: str, use: str) -> None:
    if not has_extra(extra):
        # pip keeps to ESPnet's limit of Python 3.13, which uv ignores. It works on 3.14.
        pip = "uv pip" if extra == "train" else "pip"
        raise InputError(f"{use} needs the {extra} extra: {pip} install 'rbass[{extra}]'")
