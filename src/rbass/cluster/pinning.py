"""Fixes what a run will use: its settings, its data and its images."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rbass.errors import InputError
from rbass.params import parse_as
from rbass.storage.files import read_lines
from rbass.workflow.pipeline import Pipeline

_PINNED_IMAGE = re.compile(r"[\w.:/-]+/(\w+)@sha256:[0-9a-f]{64}")


def sweep(params: Pipeline, option: str | None) -> list[Pipeline]:
    """The parameters at each value of `KEY=VALUE,VALUE…`."""
    if option is None:
        return [params]
    key, _, listed = option.partition("=")
    try:
        values = YAML(typ="safe", pure=True).load(f"[{listed}]")
    except YAMLError:
        values = []
    *sections, name = key.split(".")
    if not values or key.startswith("cluster"):
        raise InputError(
            "--sweep: give KEY=VALUE,VALUE for a key outside `cluster`, as in seed=0,1"
        )
    points = []
    for value in values:
        settings = params.model_dump()
        section: Any = settings
        for part in sections:
            if not isinstance(section := section.get(part), dict):
                raise InputError(f"--sweep: {key}: unknown parameter")
        section[name] = value
        points.append(parse_as(type(params), settings, "--sweep"))
    return points


def pin_corpus[P: Pipeline](params: P) -> P:
    """Replaces each user's path by its object on the DVC remote, named by its hash."""
    return params.relocated(lambda _, path: _pinned(Path(path)))


def _pinned(path: Path) -> str:
    from dvc.api import get_url
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    pointer = f"{path}.dvc"
    if not Path(pointer).is_file():
        raise InputError(
            f"{path}: not versioned; put it in this project, then `dvc add` and `dvc push`"
        )
    try:
        uri = get_url(str(path))
        if not uri.startswith("s3://"):
            raise InputError(f"{path}: needs a default DVC remote on S3; see `dvc remote add`")
        with Repo() as repo:
            if path.exists() and repo.status([pointer]):
                raise InputError(
                    f"{path}: changed since `dvc add`; run that again, then `dvc push`"
                )
            states = repo.status([pointer], cloud=True).values()
        if {"new", "missing"} & set(states):
            raise InputError(f"{path}: not on the DVC remote; run `dvc push {pointer}`")
    except DvcException as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
    return f"{uri}#{path.name}"


def read_images(path: Path, names: Iterable[str]) -> dict[str, str]:
    """Images by name, from a file with a `REGISTRY/NAME@sha256:…` on each line."""
    images = {}
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if match := _PINNED_IMAGE.fullmatch(line):
            images[match[1]] = line
        elif line:
            raise InputError(f"{path}:{number}: not an image pinned as REGISTRY/NAME@sha256:DIGEST")
    if missing := set(names) - set(images):
        raise InputError(f"{path}: no image for {', '.join(sorted(missing))}; run `make push`")
    return images
