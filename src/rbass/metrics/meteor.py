"""NLTK's METEOR, which is not the Java METEOR 1.5 of the paper."""

import sys
import warnings
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace

import nltk
from nltk.corpus.reader import WordNetCorpusReader
from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import meteor_score

from rbass.errors import Unavailable
from rbass.text.tokens import words


class _EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """The mapping serves other languages only, and takes seconds to build."""


class Meteor:
    def __init__(self) -> None:
        self._lookups = {
            "wordnet": SimpleNamespace(synsets=cache(_wordnet().synsets)),
            "stemmer": SimpleNamespace(stem=cache(PorterStemmer().stem)),
        }

    def __call__(
        self, texts: Sequence[str], references: Sequence[Sequence[str]]
    ) -> dict[str, list[float]]:
        scores = [
            100 * meteor_score(map(words, refs), words(text), **self._lookups)
            for text, refs in zip(texts, references, strict=True)
        ]
        return {"meteor": scores}


def _wordnet() -> WordNetCorpusReader:
    try:
        # This finds an unpacked corpora/wordnet, or the zip file that NLTK's downloader leaves.
        root = nltk.data.find("corpora/wordnet/")
    except LookupError:
        raise Unavailable(
            f"no WordNet; run `python -m nltk.downloader -d {sys.prefix}/nltk_data wordnet`"
        ) from None
    with warnings.catch_warnings(action="ignore"):
        return _EnglishWordNet(root, None)
