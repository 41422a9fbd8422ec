"""Languages by ISO 639-1 code: telling them apart, and their stop words and stems, if any."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, islice
from math import log10

import Stemmer
import stopwordsiso

from rbass.errors import InputError
from rbass.text.tokens import STOP_WORDS, words

_NEGATION_LIST = """
no not never nor neither none cannot without don't doesn't didn't won't wouldn't can't couldn't
shouldn't mustn't isn't aren't wasn't weren't haven't hasn't hadn't dont
nicht nie niemals kein keine ne pas jamais nunca jamás não non mai nem soha tilos niet nooit nigdy
inte aldrig ikke не никогда нельзя
"""
NEGATIONS = frozenset(_NEGATION_LIST.split())
"""Of the commoner languages together, as a line is often read before its language is known."""
_UNFINISHED_LIST = """
a an the and or but because although unless if whether than of to from with into for at by about
my your our their its very i'm we're you're they're i've we've i'll we'll
"""
_UNFINISHED = (NEGATIONS - {"no", "none", "mai"}) | frozenset(_UNFINISHED_LIST.split())
_WORDS_TO_TELL_LANGUAGE, _ENGLISH_STOP_SHARE = 2000, 0.3


def is_unfinished(text: str) -> bool:
    """Whether it stops at a comma, an ellipsis or a word that needs another after it."""
    last = "".join(text.rsplit(None, 1)[-1:]).lower().replace("’", "'")
    return last in _UNFINISHED or last.endswith((",", "...", "…", "，", "、"))


def language_code(given: str) -> str:
    """From `en`, `EN_us` or `eng`."""
    code = given.strip().lower().replace("_", "-").partition("-")[0]
    if code in stopwordsiso.langs():
        return code
    import langcodes

    if code.isalpha() and len(code) in (2, 3) and langcodes.tag_is_valid(code):
        standard = langcodes.standardize_tag(code).partition("-")[0]
        if len(code) == 2 or code == standard:
            return code
        if len(standard) == 2:
            return standard
    raise InputError(f"language: {given!r} is not a code such as en or hu")


def identify(texts: Iterable[str]) -> str | None:
    """By stop words, each shared out among the languages that have it."""
    opening = (text[: 10 * _WORDS_TO_TELL_LANGUAGE] for text in texts)
    counts = Counter(islice(chain.from_iterable(map(words, opening)), _WORDS_TO_TELL_LANGUAGE))
    if sum(counts[word] for word in STOP_WORDS) >= _ENGLISH_STOP_SHARE * counts.total() > 0:
        return "en"
    found = {code: stopwordsiso.stopwords(code) & counts.keys() for code in stopwordsiso.langs()}
    found["en"] = counts.keys() & STOP_WORDS
    holders = Counter(word for each in found.values() for word in each if not word.isdigit())
    votes = {
        code: sum(counts[word] / holders[word] for word in found[code] & holders.keys())
        for code in sorted(found)
    }
    best = max(votes, key=votes.__getitem__)
    return best if len(found[best]) >= 3 else None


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


def rarity(word: str, language: str) -> float:
    """From 0, for a word as common as "have", to 1, for one in 300,000 or rarer."""
    if not (frequencies := _frequencies(language)):
        return float(word not in stop_words(language))
    # What is left of a contraction, as the "ll" of "we'll", is rare only as a word by itself.
    if len(word) < 3 and word in stop_words(language):
        return 0
    return min(max((-2.5 - log10(frequencies.get(word, 1e-9))) / 3, 0), 1)


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    known = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if known else {}
