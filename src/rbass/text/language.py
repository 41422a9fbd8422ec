"""Stop words and stemming, by ISO 639-1 code. A language that lacks either goes without."""

from collections.abc import Callable
from functools import cache

import Stemmer
import stopwordsiso

from rbass.text.tokens import STOP_WORDS, words


@cache
def stop_words(language: str) -> frozenset[str]:
    # Stopwords ISO's English list has 1,300 entries, "computer" and "world" among them.
    if language == "en":
        return STOP_WORDS
    entries = map(words, stopwordsiso.stopwords(language))
    return frozenset(entry[0] for entry in entries if len(entry) == 1)


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's, for case-folded words."""
    try:
        return Stemmer.Stemmer(language).stemWord
    except KeyError:
        return str


def terms(text: str, language: str) -> list[str]:
    """The stems of the words that are not stop words."""
    stem, stop = stemmer(language), stop_words(language)
    return [stem(word) for word in words(text) if word not in stop]
