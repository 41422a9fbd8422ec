"""The stages of the study of recognition and punctuation errors."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rbass.experiments.study.corpus import audio_files, suggest_train_share, within_limit
from rbass.experiments.study.params import StudyParams
from rbass.workflow.extents import WORDS_PER_SECOND, Extent, longest, slice_sizes
from rbass.workflow.pipeline import CORPUS_KEY
from rbass.workflow.stage import RUNS_MODEL, TRAINS_MODEL, Stage, declare, recognises

_FIGURES = "similarity_by_wer", "similarity_histograms", "rouge_by_genre", "rouge_by_document"
_RESULTS = (
    "systems.csv",
    "study.json",
    "metrics.json",
    *map("{}.png".format, _FIGURES),
    "report.html",
)


class StudyPipeline(StudyParams):
    purpose = "Reports what recognition and punctuation errors cost a summary."
    corpus_keys = CORPUS_KEY, "text.extra"
    model_keys = (
        "punctuator.start_from",
        "punctuation.bundle",
        "similarity.vectors",
        "summaries.bundles",
    )

    def stages(self) -> list[Stage]:
        stage = partial(declare, __package__)
        trained = "" if self.punctuation.bundle else "punctuator"
        own = self.punctuator
        encoders = (own.encoder_for(self.language),) if own and not own.start_from else ()
        training = [
            stage("training_text", "", "corpus text seed"),
            stage(
                "punctuator",
                "training_text",
                "punctuator language seed precision",
                registers_model=True,
                models=encoders,
                **TRAINS_MODEL,
            ),
        ]
        return [
            stage(
                "corpus",
                "",
                "corpus documents.limit recognition language",
                **recognises(self.recognition.model),
            ),
            stage("transcripts", "corpus", "documents.sentences language"),
            *(training if trained else []),
            stage("punctuate", f"transcripts {trained}", "punctuation precision", **RUNS_MODEL),
            stage(
                "similarity",
                "transcripts",
                "similarity language precision",
                models=(self.similarity.encoder,),
                **RUNS_MODEL,
            ),
            stage(
                "summaries",
                "punctuate",
                "summaries language precision",
                **RUNS_MODEL if self.summaries.bundles else {"extra": "train"},
            ),
            stage("rouge", "summaries", "rouge language seed"),
            stage("report", "transcripts punctuate similarity rouge", "language", results=_RESULTS),
        ]

    def extents(self) -> list[Extent]:
        sources = within_limit(self.corpus, self.documents.limit)
        return [Extent(each.id, "test", len(each.gold) / WORDS_PER_SECOND) for each in sources]

    def sliced(self, extents: Sequence[Extent]) -> dict[str, Any]:
        settings = self.model_dump()
        settings["documents"]["limit"] = slice_sizes(extents).get("test")
        settings["corpus"]["include"] = longest(extents)
        return settings

    def media_files(self, corpus: Path) -> Iterator[tuple[str, bool]]:
        return ((file, True) for file in audio_files(corpus))

    @classmethod
    def fit_recipe(cls, settings: Any, corpus: Path) -> Any:
        trains = not settings["punctuation"]["bundle"]
        settings["corpus"]["train_share"] = suggest_train_share(corpus, trains)
        return settings
