"""Every summary score, for the pipeline and for `rbass score` alike."""

from collections.abc import Callable, Sequence
from functools import partial

from rbass.errors import Unavailable
from rbass.job import say
from rbass.metrics.meteor import meteor
from rbass.metrics.rouge import rouge
from rbass.params import EvaluateParams, Precision

METRICS = ("rouge_1", "rouge_2", "rouge_l", "meteor", "bert_score", "bert_precision")
Scores = dict[str, list[float]]


def score(
    texts: Sequence[str],
    references: Sequence[Sequence[str]],
    params: EvaluateParams,
    precision: Precision,
) -> Scores:
    """Each text's scores, from 0 to 100. A metric that cannot be computed is left out."""
    scores = rouge(texts, references, params.stem)
    scores |= _if_available("METEOR", partial(meteor, texts, references))
    if name := params.bert_model:
        from rbass.metrics.bertscore import BertScore
        from rbass.model.runtime import Runtime

        runtime = Runtime.choose(precision)
        scores |= _if_available(
            "BERTScore", lambda: BertScore(name, params.bert_layer, runtime)(texts, references)
        )
    return scores


def signature(params: EvaluateParams) -> str:
    """The settings that two scores must share to be comparable."""
    layer = f" layer {params.bert_layer}" if params.bert_layer else ""
    return (
        f"ROUGE: F, {'stemmed' if params.stem else 'unstemmed'}; METEOR: NLTK; "
        f"BERTScore: {f'{params.bert_model}{layer} F1' if params.bert_model else 'off'}"
    )


def _if_available(name: str, compute: Callable[[], Scores]) -> Scores:
    try:
        return compute()
    except Unavailable as reason:
        say(f"{name} is missing: {reason}")
        return {}
