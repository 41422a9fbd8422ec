"""Every summary score, for the pipeline and for `rbass score` alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rbass.errors import Unavailable
from rbass.metrics.meteor import Meteor
from rbass.metrics.rouge import rouge, rouge_lsum
from rbass.params import EvaluateParams, Precision
from rbass.runtime.progress import say

if TYPE_CHECKING:
    from rbass.metrics.unieval import YesNoJudge

METRICS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score", "bert_precision")
UNIEVAL_MODEL = "MingZhong/unieval-sum"
_DIMENSIONS = ("coherence", "consistency", "fluency", "relevance")
Scores = dict[str, list[float]]
Metric = Callable[[Sequence[str], Sequence[Sequence[str]]], Scores]


class Scorer:
    """Each text's scores, from 0 to 100, or NaN where one is too long for BERTScore.

    A metric that cannot be loaded is left out.
    """

    def __init__(self, params: EvaluateParams, precision: Precision) -> None:
        self._metrics: dict[str, Metric] = {"ROUGE": partial(rouge, stem=params.stem)}
        self._metrics["ROUGE-Lsum"] = partial(rouge_lsum, stem=params.stem)
        with self._optional("METEOR"):
            self._metrics["METEOR"] = Meteor()
        if params.bert_model:
            from rbass.metrics.bertscore import BertScore
            from rbass.nn.device import Runtime

            runtime = Runtime.choose(precision)
            with self._optional("BERTScore"):
                self._metrics["BERTScore"] = BertScore(
                    params.bert_model, params.bert_layer, runtime
                )
        self._judge: YesNoJudge | None = None
        self._judged = judged_columns(params)
        if params.unieval_model:
            from rbass.metrics import unieval
            from rbass.nn.device import Runtime

            with self._optional(judge_title(params)):
                self._judge = unieval.YesNoJudge(params.unieval_model, Runtime.choose(precision))

    def __call__(
        self,
        texts: Sequence[str],
        references: Sequence[Sequence[str]],
        documents: Sequence[str] | None = None,
    ) -> Scores:
        scores: Scores = {}
        for metric in self._metrics.values():
            scores |= metric(texts, references)
        if self._judge:
            judged = self._judge(texts, references, documents)
            scores |= {self._judged[dimension]: each for dimension, each in judged.items()}
        return scores

    @contextmanager
    def _optional(self, name: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as reason:
            say(f"{name} is missing: {reason}")


def complete_items(scores: Mapping[str, ArrayLike], unit: str) -> dict[str, np.ndarray]:
    """For each score, which items have it, with a word on those that do not.

    An item may hold a score for each system. It then needs them all, so that they stay paired.
    """
    whole = {}
    for name, given in scores.items():
        values = np.asarray(given, float)
        kept = np.flatnonzero(~np.isnan(values).reshape(len(values), -1).any(axis=1))
        if len(kept):
            whole[name] = kept
        if name == "bert_score" and len(kept) < len(values):
            say(
                f"BERTScore is of {len(kept):,} of the {len(values):,} {unit}; left out: "
                f"{len(values) - len(kept):,} with a text longer than its model reads"
            )
    return whole


def judge_title(params: EvaluateParams) -> str:
    return "UniEval" if _is_unieval(params) else "Stand-in judge"


def judged_columns(params: EvaluateParams) -> dict[str, str]:
    """Each dimension's column, if there is a judge."""
    prefix = "unieval" if _is_unieval(params) else "stand_in"
    return {each: f"{prefix}_{each}" for each in _DIMENSIONS} if params.unieval_model else {}


def _is_unieval(params: EvaluateParams) -> bool:
    """A folder could hold any weights, and transformers prefers one to the hub's of its name."""
    return params.unieval_model == UNIEVAL_MODEL and not Path(UNIEVAL_MODEL).is_dir()


def signature(params: EvaluateParams) -> str:
    """The settings that two scores must share to be comparable."""
    layer = f" layer {params.bert_layer}" if params.bert_layer else ""
    judge = f"; {judge_title(params)}: {params.unieval_model}" if params.unieval_model else ""
    return (
        f"ROUGE: F, {'stemmed' if params.stem else 'unstemmed'}; METEOR: NLTK; "
        f"BERTScore: {f'{params.bert_model}{layer} F1' if params.bert_model else 'off'}{judge}"
    )
