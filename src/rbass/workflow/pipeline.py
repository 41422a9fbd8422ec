"""All that the engine knows of an experiment: its parameters, its stages and its report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from rbass.errors import InputError
from rbass.params import ClusterParams, InferencePrecision, Precision, Section, TrackingParams
from rbass.workflow.extents import Extent, Limits
from rbass.workflow.stage import CORPUS, Stage

CORPUS_KEY = "corpus.path"


class Pipeline(Section, ABC):
    """Its fields are the contents of params.yaml."""

    seed: Annotated[int, Field(ge=0, lt=2**32)]
    precision: Precision
    tracking: TrackingParams = TrackingParams()
    cluster: ClusterParams = ClusterParams()

    purpose: ClassVar[str]
    corpus_keys: ClassVar[tuple[str, ...]] = (CORPUS_KEY,)
    model_keys: ClassVar[tuple[str, ...]] = ()
    """These two list the parameters that name a user's files or folders."""
    plots: ClassVar[tuple[dict[str, Any], ...]] = ()
    """For `dvc plots`, besides the report's images."""

    @abstractmethod
    def stages(self) -> list[Stage]:
        """Those that these parameters call for, each after those that it needs."""

    @abstractmethod
    def media_files(self, corpus: Path) -> Iterator[tuple[str, bool]]:
        """Each file that the corpus names, and whether a stage reads it."""

    @classmethod
    @abstractmethod
    def fit_recipe(cls, settings: Any, corpus: Path) -> Any:
        """Checks a new project's corpus, and gives the recipe's settings as they suit it."""

    def precision_of(self, stage: Stage) -> InferencePrecision:
        if "precision" in stage.params and stage.resources.gpus:
            return self.precision
        # That of the recogniser.
        return "int8" if stage.name == CORPUS and stage.models else "fp32"

    def extents(self) -> list[Extent]:
        """Of the recordings that are used. Without any, a pilot runs on them all."""
        return []

    def sliced(self, extents: Sequence[Extent]) -> dict[str, Any]:
        """The settings with a slice of the corpus, which has its longest recordings."""
        return self.model_dump()

    def limits(self, stage: Stage) -> Limits:
        return {}

    def scratch_bytes(self, stage: Stage, extents: Sequence[Extent]) -> float:
        """The part of a process's disk that grows with the corpus."""
        return 0

    @property
    def graph(self) -> dict[str, Stage]:
        return {stage.name: stage for stage in self.stages()}

    def stage(self, name: str) -> Stage:
        if name not in (graph := self.graph):
            raise InputError(f"no stage {name!r}; this project has {', '.join(graph)}")
        return graph[name]

    def user_paths(self, stage: Stage | None = None) -> dict[str, str]:
        """All, or a stage's. By key, in the form that DVC looks up: `text.extra[0]`."""
        prefixes = tuple(f"{key}." for key in stage.params) if stage else ""
        places = self._path_places(self.model_dump())
        return {key: holder[at] for key, holder, at in places if f"{key}.".startswith(prefixes)}

    def relocated(self, move: Callable[[str, str], str]) -> Self:
        """With `move(key, path)` in place of each path."""
        settings = self.model_dump()
        for key, holder, place in self._path_places(settings):
            holder[place] = move(key, holder[place])
        return self.model_validate(settings)

    def _path_places(self, settings: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
        for key in self.corpus_keys + self.model_keys:
            section, name = key.split(".")
            match value := (settings.get(section) or {}).get(name):
                case str():
                    yield key, settings[section], name
                case list():
                    yield from ((f"{key}[{index}]", value, index) for index in range(len(value)))
                case dict():
                    yield from ((f"{key}.{entry}", value, entry) for entry in value)
