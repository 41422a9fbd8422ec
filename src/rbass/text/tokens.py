"""What counts as a word, in any script."""

import unicodedata

import regex

# Scripts written without spaces, in which each character counts as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_WORD = regex.compile(
    rf"(?V1)[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*"
    rf"|[[\p{{L}}\p{{N}}]--{_UNSPACED}][[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]*"
)
_WRITTEN_WORD = regex.compile(rf"(?V1)(?:{_UNSPACED}\p{{M}}*|[\S--{_UNSPACED}]+)\s*")
_TERMINAL = r"(?:[^\P{Sentence_Terminal}.]|(?<!\. ?)\.)"
STOP = regex.compile(r"(?V1)[\p{Sentence_Terminal}…]\W*$")
"""How a recogniser ends a sentence, with an ellipsis too."""
CLOSERS = r"[\p{Pe}\p{Pf}\p{Pi}\"'*_]*"
"""What may follow the mark that ends a sentence."""
_MARK = regex.compile(rf"{_TERMINAL}(?!\.){CLOSERS}(?![a-zA-Z\d])")
# Matched backwards from the end, which takes the same time on any length.
_FINAL_MARK = regex.compile(rf"(?r){_TERMINAL}{CLOSERS}\s*")

# NLTK's English list, less its contractions, which `words` splits into parts that are listed.
_STOP_LIST = """
a about above after again against ain all am an and any are aren as at be because been before
being below between both but by can couldn d did didn do does doesn doing don down during each
few for from further had hadn has hasn have haven having he her here hers herself him himself his
how i if in into is isn it its itself just ll m ma me mightn more most mustn my myself needn no
nor not now o of off on once only or other our ours ourselves out over own re s same shan she
should shouldn so some such t than that the their theirs them themselves then there these they
this those through to too under until up ve very was wasn we were weren what when where which
while who whom why will with won wouldn y you your yours yourself yourselves
"""
STOP_WORDS = frozenset(_STOP_LIST.split())


def words(text: str) -> list[str]:
    """Case-folded words without punctuation: on ASCII, the tokens of ROUGE-1.5.5."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def written_words(text: str) -> list[str]:
    """Words as written, each with the space after it, so that joining them restores the text."""
    return _WRITTEN_WORD.findall(text)


def ends_with_mark(text: str) -> bool:
    """Whether it ends with a full stop or its like, in any script. An ellipsis is none."""
    return bool(_FINAL_MARK.match(text))


def has_letters(text: str) -> bool:
    """Or digits."""
    return any(map(str.isalnum, text))


def count_marks(text: str) -> int:
    return len(_MARK.findall(text))
