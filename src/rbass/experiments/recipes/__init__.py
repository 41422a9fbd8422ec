"""The params.yaml files that `rbass init` starts from."""

from importlib.resources import files
from typing import Any

from ruamel.yaml import YAML


def recipe_names() -> list[str]:
    names = (each.name for each in files(__name__).iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def read_recipe(name: str) -> Any:
    """With its comments."""
    return YAML().load((files(__name__) / f"{name}.yaml").read_text(encoding="utf-8"))
