"""Words as they are spoken, so that "50" and "fifty" are the same."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

import regex
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

Spoken = list[list[str]]
"""For each written word, the words said."""
_LETTERS = r"[\p{L}\p{M}]"
_TOKEN = regex.compile(
    rf"[0-9]+(?:[.,][0-9]+)*(?:(?:st|nd|rd|th|'?s)\b)?|{_LETTERS}+(?:'{_LETTERS}+)*|\p{{N}}+|[%&]"
)
_NUMBER = regex.compile(r"([0-9.,]+)'?([a-z]*)")
_MOST_DIGITS = 15
_PURPOSES = {"": (FormatPurpose.CARDINAL, FormatPurpose.YEAR), "s": (FormatPurpose.YEAR,)}
_SAID = {
    "en": {"%": "percent", "&": "and", "mr": "mister", "mrs": "missus", "dr": "doctor"},
    "hu": {"%": "százalék", "&": "és", "dr": "doktor"},
}


def spoken(language: str, *texts: Sequence[str]) -> list[Spoken]:
    """Of a number's readings, such as a year's two, all take the longest that one of them has."""
    tokens = [[_tokens(word) for word in text] for text in texts]
    flat = list(chain.from_iterable(chain(*tokens)))
    written = f" {' '.join(flat)} "
    said = {token: [word] for token, word in _SAID.get(language, {}).items()}
    for number in {token for token in flat if _NUMBER.fullmatch(token)}:
        readings = _readings(number, language)
        present = [reading for reading in readings if f" {reading} " in written]
        said[number] = max(present, key=len, default=readings[0]).split()
    return [
        [[part for token in word for part in said.get(token, [token])] for word in text]
        for text in tokens
    ]


def spoken_words(language: str, *texts: str) -> list[list[str]]:
    return [list(chain(*each)) for each in spoken(language, *(text.split() for text in texts))]


def _tokens(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _TOKEN.findall(folded.replace("’", "'").replace("\N{SOFT HYPHEN}", ""))


@cache
def _readings(token: str, language: str) -> list[str]:
    """The plainest first. What is no number in this language stays as written."""
    digits, suffix = _NUMBER.fullmatch(token).groups()
    decimal = "." if language == "en" else ","
    digits = regex.sub(rf"[^0-9{decimal}](?=[0-9]{{3}}\b)", "", digits)
    whole, _, fraction = digits.partition(decimal)
    engine = _engine(language)
    if not (engine and (whole + fraction).isdigit() and len(digits) <= _MOST_DIGITS):
        return [token]
    readings = []
    for rules in sorted(engine.rulesets, key=len):
        if FormatPurpose.from_ruleset_name(rules) in _PURPOSES.get(
            suffix, (FormatPurpose.ORDINAL,)
        ):
            with suppress(RbnfError):
                said = engine.format_number(digits.replace(decimal, "."), ruleset_names=[rules])
                readings.append(" ".join(_tokens(said.text)))
    if suffix == "s":
        readings = [regex.sub("y$", "ie", each) + "s" for each in readings]
    if language == "en":
        readings += [regex.sub("^one (?=hundred|thousand)", "a ", each) for each in readings]
    # Some rules leave a fraction in digits.
    spelt = (each for each in readings if not regex.search(r"\d", each))
    return list(dict.fromkeys(spelt)) or [token]


@cache
def _engine(language: str) -> RbnfEngine | None:
    known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if known else None
