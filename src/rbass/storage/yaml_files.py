"""YAML files."""

import io
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from rbass.errors import InputError
from rbass.storage.files import read_lines


class _Representer(RoundTripRepresenter):
    """Kubernetes reads YAML 1.1, in which these words are booleans."""

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        quoted = str(value).lower() in ("yes", "no", "on", "off")
        return super().represent_scalar(tag, value, "'" if quoted else style, anchor)


def to_yaml(value: Any) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.Representer, yaml.width = _Representer, sys.maxsize
    yaml.dump(value, text)
    return text.getvalue()


def read_yaml(path: Path) -> Any:
    return parse_yaml("\n".join(read_lines(path)), path)


def parse_yaml(text: str, path: Path) -> Any:
    try:
        # YAML 1.2, as DVC reads it: PyYAML would take 1e-4 for a string.
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else path
        cause = " ".join(str(getattr(error, "problem", error)).split())
        raise InputError(f"{place}: {cause}") from None
    except (ValueError, KeyError, OverflowError, AssertionError, RecursionError) as error:
        # ruamel passes these on from dates, tags, escapes, versions and deep nesting.
        raise InputError(f"{path}: not valid YAML ({error})") from None
