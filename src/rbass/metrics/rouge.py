"""ROUGE as rouge-score gives it, with words of any script."""

from collections.abc import Sequence
from functools import cache

import sentencex
from nltk.stem.porter import PorterStemmer
from rapidfuzz.distance import LCSseq
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.scoring import fmeasure

from rbass.metrics.rouge155 import match
from rbass.text.tokens import words

_NAMES = {"rouge_1": "rouge1", "rouge_2": "rouge2"}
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
    tokenizer = _Tokenizer(stem)
    scorer = RougeScorer(list(_NAMES.values()), tokenizer=tokenizer)
    scores: dict[str, list[float]] = {"rouge_1": [], "rouge_2": [], "rouge_l": []}
    for text, refs in zip(texts, references, strict=True):
        best, found = scorer.score_multi(refs, text), tokenizer.tokenize(text)
        for name, key in _NAMES.items():
            scores[name].append(100 * best[key].fmeasure)
        scores["rouge_l"].append(100 * max(_lcs_f(found, tokenizer.tokenize(r)) for r in refs))
    return scores


def _lcs_f(text: list[str], reference: list[str]) -> float:
    """As rouge-score's ROUGE-L, which fills its table in Python."""
    hits = LCSseq.similarity(text, reference)
    return hits and fmeasure(hits / len(text), hits / len(reference))


def rouge_su4(texts: Sequence[str], references: Sequence[Sequence[str]], stem: bool) -> list[float]:
    """F of each text against its best reference, from 0 to 100."""
    tokens = _Tokenizer(stem).tokenize
    return [
        max(match("rouge_su4", [tokens(text)], [tokens(each)]).scores["f"] for each in refs)
        for text, refs in zip(texts, references, strict=True)
    ]


def rouge_lsum(
    texts: Sequence[str], references: Sequence[Sequence[str]], stem: bool
) -> dict[str, list[float]]:
    """ROUGE-L by sentences, as ROUGE-1.5.5 counts it: the F against the best reference."""
    tokens = _Tokenizer(stem).tokenize

    @cache
    def sentences(text: str) -> list[list[str]]:
        return list(map(tokens, sentencex.segment("en", text)))

    scores = [
        max(match("rouge_l", sentences(text), sentences(each)).scores["f"] for each in refs)
        for text, refs in zip(texts, references, strict=True)
    ]
    return {"rouge_lsum": scores}
