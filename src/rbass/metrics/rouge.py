"""ROUGE-1, -2 and -L by rouge-score, with words of any script."""

from collections.abc import Sequence
from functools import cache

from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from rbass.metrics.rouge155 import match
from rbass.text.tokens import words

_NAMES = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL"}
# rouge-score, after ROUGE-1.5.5, leaves words of up to three letters unstemmed.
_LONGEST_UNSTEMMED = 3


class _Tokenizer:
    def __init__(self, stem: bool) -> None:
        self._stem = cache(PorterStemmer().stem) if stem else None

    def tokenize(self, text: str) -> list[str]:
        return [
            self._stem(word) if self._stem and len(word) > _LONGEST_UNSTEMMED else word
            for word in words(text)
        ]


def rouge(
    texts: Sequence[str], references: Sequence[Sequence[str]], stem: bool
) -> dict[str, list[float]]:
    """F of each text against its best reference, from 0 to 100."""
    scorer = RougeScorer(list(_NAMES.values()), tokenizer=_Tokenizer(stem))
    scores = [scorer.score_multi(refs, text) for text, refs in zip(texts, references, strict=True)]
    return {name: [100 * each[key].fmeasure for each in scores] for name, key in _NAMES.items()}


def rouge_su4(texts: Sequence[str], references: Sequence[Sequence[str]], stem: bool) -> list[float]:
    """F of each text against its best reference, from 0 to 100."""
    tokens = _Tokenizer(stem).tokenize
    return [
        max(match("rouge_su4", [tokens(text)], [tokens(each)]).scores["f"] for each in refs)
        for text, refs in zip(texts, references, strict=True)
    ]
