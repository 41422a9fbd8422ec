"""Every summary score, for the pipeline and for `rbass score` alike."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rbass.errors import Unavailable
from rbass.job import say
from rbass.metrics.meteor import Meteor
from rbass.metrics.rouge import rouge
from rbass.params import EvaluateParams, Precision

METRICS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score", "bert_precision")
Scores = dict[str, list[float]]
Metric = Callable[[Sequence[str], Sequence[Sequence[str]]], Scores]


class Scorer:
    """Each text's scores, from 0 to 100. A metric that fails once is left out from then on."""

    def __init__(self, params: EvaluateParams, precision: Precision) -> None:
        self._metrics: dict[str, Metric] = {"ROUGE": partial(rouge, stem=params.stem)}
        with self._optional("METEOR"):
            self._metrics["METEOR"] = Meteor()
        if params.bert_model:
            from rbass.metrics.bertscore import BertScore
            from rbass.model.runtime import Runtime

            runtime = Runtime.choose(precision)
            with self._optional("BERTScore"):
                self._metrics["BERTScore"] = BertScore(
                    params.bert_model, params.bert_layer, runtime
                )

    def __call__(self, texts: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
        scores: Scores = {}
        for name, metric in list(self._metrics.items()):
            with self._optional(name):
                scores |= metric(texts, references)
        return scores

    @contextmanager
    def _optional(self, name: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as reason:
            say(f"{name} is missing: {reason}")
            self._metrics.pop(name, None)


def signature(params: EvaluateParams) -> str:
    """The settings that two scores must share to be comparable."""
    layer = f" layer {params.bert_layer}" if params.bert_layer else ""
    return (
        f"ROUGE: F, {'stemmed' if params.stem else 'unstemmed'}; METEOR: NLTK; "
        f"BERTScore: {f'{params.bert_model}{layer} F1' if params.bert_model else 'off'}"
    )
