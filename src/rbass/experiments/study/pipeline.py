"""The stages of the study of recognition and punctuation errors."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rbass.experiments.study.corpus import audio_files, suggest_train_share
from rbass.experiments.study.params import StudyParams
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
        training = [
            stage("training_text", "", "corpus text seed"),
            stage(
                "punctuator",
                "training_text",
                "punctuator language seed precision",
                registers_model=True,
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
            stage("similarity", "transcripts", "similarity language precision", **RUNS_MODEL),
            stage("summaries", "punctuate", "summaries language precision", **RUNS_MODEL),
            stage("rouge", "summaries", "rouge language seed"),
            stage("report", "transcripts punctuate similarity rouge", "language", results=_RESULTS),
        ]

    def media_files(self, corpus: Path) -> Iterator[tuple[str, bool]]:
        return ((file, True) for file in audio_files(corpus))

    @classmethod
    def fit_recipe(cls, settings: Any, corpus: Path) -> Any:
        trains = not settings["punctuation"]["bundle"]
        settings["corpus"]["train_share"] = suggest_train_share(corpus, trains)
        return settings
