"""A project's parameters, of either kind, and the users' files that they name."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rbass.params import Params, parse_as, parse_params, read_yaml
from rbass.study.params import StudyParams

AnyParams = Params | StudyParams
CORPUS_KEY = "corpus.path"
TEXT_KEYS = (CORPUS_KEY, "text.extra")
_PATH_KEYS = (
    *TEXT_KEYS,
    "asr.checkpoint",
    "punctuator.start_from",
    "punctuation.bundle",
    "similarity.vectors",
    "summaries.bundles",
)


def is_study(settings: Any) -> bool:
    """By most of its sections, so that one which is missing or stray is the only error."""
    given = set(settings) if isinstance(settings, dict) else set()
    return len(given & set(StudyParams.model_fields)) > len(given & set(Params.model_fields))


def parse_settings(settings: Any, source: str | Path) -> AnyParams:
    if is_study(settings):
        return parse_as(StudyParams, settings, source)
    return parse_params(settings, source)


def load_settings(path: Path) -> AnyParams:
    return parse_settings(read_yaml(path), path)


def user_paths(params: AnyParams) -> dict[str, str]:
    """By key, in the form that DVC looks up: `text.extra[0]`."""
    return {key: holder[place] for key, holder, place in _path_places(params.model_dump())}


def relocate[P: AnyParams](params: P, move: Callable[[str, str], str]) -> P:
    """With `move(key, path)` in place of each path."""
    settings = params.model_dump()
    for key, holder, place in _path_places(settings):
        holder[place] = move(key, holder[place])
    moved: Any = type(params).model_validate(settings)
    return moved


def _path_places(settings: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for key in _PATH_KEYS:
        section, name = key.split(".")
        match value := (settings.get(section) or {}).get(name):
            case str():
                yield key, settings[section], name
            case list():
                yield from ((f"{key}[{index}]", value, index) for index in range(len(value)))
            case dict():
                yield from ((f"{key}.{entry}", value, entry) for entry in value)
