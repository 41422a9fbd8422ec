"""Refuses a user's file that lies where a stage would delete it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rbass.data.manifest import read_corpus
from rbass.errors import InputError
from rbass.study.corpus import audio_files
from rbass.study.params import StudyParams
from rbass.workflow import to_dvc
from rbass.workflow.project import STATE
from rbass.workflow.settings import CORPUS_KEY, AnyParams, user_paths


def check_inputs(params: AnyParams, project: Path, with_media: bool) -> None:
    """`with_media` also reads the corpus, for the recordings that it names."""

    def places(path: str | Path) -> list[Path]:
        """As it is written, and with its links followed."""
        return [Path(find(project / path)) for find in (os.path.abspath, os.path.realpath)]

    outputs = {place: each for each in (STATE, *to_dvc.outputs(params)) for place in places(each)}
    for key, path in user_paths(params).items():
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


def _named(params: AnyParams, project: Path, with_media: bool) -> Iterator[tuple[str, str]]:
    # Every text, since any model's name may be a folder's.
    yield from _texts(params.model_dump(exclude={"cluster", "tracking"}))
    if with_media and params.corpus.path:
        corpus = Path(os.path.abspath(project / params.corpus.path))
        if isinstance(params, StudyParams):
            files = audio_files(corpus)
        else:
            recordings = read_corpus(corpus, params.features is not None)
            files = (file for each in recordings for file in each.files)
        yield from ((CORPUS_KEY, file) for file in files)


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
