"""Refuses a user's file that lies where a stage would delete it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.workflow.pipeline import CORPUS_KEY, Pipeline
from rbass.workflow.project import STATE


def check_inputs(params: Pipeline, project: Path, with_media: bool) -> None:
    """`with_media` also reads the corpus, for the recordings that it names."""

    def places(path: str | Path) -> list[Path]:
        """As it is written, and with its links followed."""
        return [Path(find(project / path)) for find in (os.path.abspath, os.path.realpath)]

    replaced = [STATE, *(path for stage in params.stages() for path in stage.outputs)]
    outputs = {place: each for each in replaced for place in places(each)}
    for key, path in params.user_paths().items():
        for place in places(path):
            if output := next((each for at, each in outputs.items() if place in at.parents), None):
                raise InputError(
                    f"{key}: {path} holds {output}, which a stage would delete; "
                    "name a folder that holds only your files"
                )
    for key, path in _named(params, project, with_media):
        for place in places(path):
            if output := next(filter(None, map(outputs.get, (place, *place.parents))), None):
                raise InputError(
                    f"{key}: {path} lies in {output}, which a stage would delete; move it elsewhere"
                )


def _named(params: Pipeline, project: Path, with_media: bool) -> Iterator[tuple[str, str]]:
    # Every text, since any model's name may be a folder's.
    yield from _texts(params.model_dump(exclude={"cluster", "tracking"}))
    if with_media and (named := params.user_paths().get(CORPUS_KEY)):
        corpus = Path(os.path.abspath(project / named))
        yield from ((CORPUS_KEY, file) for file, _ in params.media_files(corpus))


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    match value:
        case str():
            yield key, value
        case list():
            for index, each in enumerate(value):
                yield from _texts(each, f"{key}[{index}]")
        case dict():
            for name, each in value.items():
                yield from _texts(each, f"{key}.{name}".lstrip("."))
