"""Which passages make a summary of the length that was asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from rbass.summary.passages import Passage
from rbass.summary.ranking import Ranking
from rbass.text.tokens import written_words
from rbass.text.transcript import Sentence

WHOLE_UP_TO = 4
"""An input of this many sentences is its own summary."""
Quotation = dict[tuple[int, int], Sentence]
"""Sentences by the position of the input's sentence that they stand for, then by their order."""


def choose(
    ranking: Ranking,
    units: Sequence[Passage],
    texts: Sequence[str],
    sentences: int | None,
    words: int | None,
) -> list[int]:
    """Positions among `units`, best first. `texts` are the sentences."""
    lengths = [len(written_words(text)) if words else 1 for text in texts]
    if sum(lengths) <= (words or sentences or WHOLE_UP_TO):
        return list(ranking)
    only_questions = not any(unit.quotable for unit in units)
    sizes = [
        sum(lengths[n] for n in unit.quoted) if unit.quotable or only_questions else inf
        for unit in units
    ]
    return ranking.choose(sentences, words, sizes)


def fit(best_first: Iterable[Quotation], sentences: int | None, words: int | None) -> Quotation:
    """The choice was made on a draft, whose passages may be shorter. The best is always kept."""

    def size(quotation: Iterable[Sentence]) -> int:
        return sum(len(written_words(each.text)) if words else 1 for each in quotation)

    fitted: Quotation = {}
    room = words or sentences or inf
    for quotation in best_first:
        needed = size(sentence for key, sentence in quotation.items() if key not in fitted)
        if needed <= room or not fitted:
            fitted, room = fitted | quotation, room - needed
    if not words or room >= 0:
        return fitted
    shortened: Quotation = {}
    for key in sorted(fitted):
        if (left := words - size(shortened.values())) > 0:
            shortened[key] = replace(fitted[key], text=cut(fitted[key].text, left))
    return shortened


def cut(text: str, limit: int | None) -> str:
    words = written_words(text)
    return text if limit is None or len(words) <= limit else "".join(words[:limit]).strip() + "…"
