"""Which of a transcript's speakers a query names."""

from collections.abc import Iterable
from difflib import SequenceMatcher

import regex

from rbass.text.tokens import STOP_WORDS, words

_TITLES = frozenset(("mr", "ms", "mrs", "dr", "hon"))
_ROLES = frozenset(("professor", "manager", "designer", "postdoc"))


def named_speakers(query: str, speakers: Iterable[str]) -> tuple[list[str], set[str]]:
    """With the words that do. Part of a name will do if it has a capital, as "C" has."""
    written = regex.findall(r"[\p{L}\p{M}\p{N}]+", query)
    capitals = {word.casefold() for word in written[1:] if word[0].isupper()} | _ROLES
    asked, runs = words(query), {}
    for speaker in speakers:
        name = words(speaker.partition("(")[0])
        first, _, size = SequenceMatcher(None, asked, name, False).find_longest_match()
        run = set(asked[first : first + size])
        initial = size == 1 and len(asked[first]) == 1 and asked[first] != "i"
        telling = run & capitals if initial else run - STOP_WORDS - _TITLES
        if telling and (size == len(name) or size > 1 or run & capitals):
            runs[speaker] = set(range(first, first + size))
    # "Grad C" does not name Grad B.
    named = [name for name, run in runs.items() if not any(run < other for other in runs.values())]
    return named, {asked[place] for name in named for place in runs[name]}
