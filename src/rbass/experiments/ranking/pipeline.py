"""The ranking's params.yaml, and its stages. docs/parameters.md explains each setting."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from rbass.corpus.read import read_corpus
from rbass.errors import InputError
from rbass.params import Section
from rbass.workflow.pipeline import CORPUS_KEY, Pipeline
from rbass.workflow.stage import Stage, declare

Name = Annotated[str, Field(min_length=1)]


class Corpora(Section):
    path: Name
    extra: list[Name] = Field(default_factory=list)
    train: PositiveInt | None = None


class RankingParams(Section):
    common_words: PositiveInt = 300
    filler_words: PositiveInt = 600


class CompareParams(Section):
    split: Literal["val", "test"] = "test"
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 2000


class RankingPipeline(Pipeline):
    corpus: Corpora
    ranking: RankingParams
    compare: CompareParams

    purpose = "Fits the ranking of passages, and compares it with the opening and with TextRank."
    corpus_keys = CORPUS_KEY, "corpus.extra"

    def stages(self) -> list[Stage]:
        stage, results = partial(declare, __package__), ("systems.csv", "metrics.json")
        return [
            stage("corpus", "", "corpus"),
            stage("ranking", "corpus", "ranking"),
            stage("report", "corpus ranking", "compare seed", extra="train", results=results),
        ]

    def media_files(self, corpus: Path) -> Iterator[tuple[str, bool]]:
        return ((file, False) for each in read_corpus(corpus, False) for file in each.files)

    @classmethod
    def fit_recipe(cls, settings: Any, corpus: Path) -> Any:
        if not sum(bool(each.text and each.summaries) for each in read_corpus(corpus, False)):
            raise InputError(f"{corpus}: no recording has a transcript and a summary")
        return settings
