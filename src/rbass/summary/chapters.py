"""Groups a summary's sentences where the subject changes, and names each group."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from math import hypot, log

import regex

from rbass.text.language import terms

_SENTENCES_A_CHAPTER, _WINDOW, _PLACES_TRIED, _TITLE_WORDS = 3, 12, 24, 3
_TITLE_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\p{N}-]{3,}(?![\p{L}'’])")


def chapters(
    sentences: Sequence[str], chosen: Sequence[int], language: str
) -> list[tuple[str, int, list[int]]]:
    """Each chapter's title, its first sentence, and its positions in `chosen`, which ascends."""
    stems = [terms(sentence, language) for sentence in sentences]
    holders = Counter(chain.from_iterable(map(set, stems)))

    def bag(start: int, end: int) -> dict[str, float]:
        counts = Counter(chain.from_iterable(stems[max(start, 0) : end]))
        return {t: n * log((len(stems) + 1) / holders[t]) for t, n in counts.items()}

    def cohesion(place: int) -> float:
        before, after = bag(place - _WINDOW, place), bag(place, place + _WINDOW)
        shared = sum(weight * after.get(term, 0) for term, weight in before.items())
        # Near either end there is too little text to judge by.
        thin = 1 - min(place, len(stems) - place, _WINDOW) / _WINDOW
        return shared / (hypot(*before.values()) * hypot(*after.values()) or 1) + thin

    seams = [
        min((cohesion(p), p) for p in range(last, first, -max((last - first) // _PLACES_TRIED, 1)))
        for first, last in pairwise(chosen)
    ]
    cuts = sorted(place for _, place in sorted(seams)[: (len(chosen) - 1) // _SENTENCES_A_CHAPTER])
    found = []
    for start, end in pairwise([0, *cuts, len(sentences)]):
        members = [number for number, position in enumerate(chosen) if start <= position < end]
        quoted = " ".join(sentences[chosen[number]] for number in members)
        found.append((_title(quoted, bag(start, end), language), start, members))
    return found


def _title(text: str, weights: dict[str, float], language: str) -> str:
    """The words of the chapter's summary that are most its own. A draft's might be misheard."""
    spellings: dict[str, str] = {}
    for word in _TITLE_WORD.findall(text):
        if stems := terms(word, language):
            spellings.setdefault(stems[0], word)
    best = sorted(spellings, key=lambda stem: -weights.get(stem, 0))[:_TITLE_WORDS]
    title = ", ".join(spellings[stem] for stem in best)
    return title[:1].upper() + title[1:]
