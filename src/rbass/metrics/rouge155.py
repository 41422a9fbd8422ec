"""ROUGE-1, -2, -L and -SU4 as ROUGE-1.5.5 counts them, with recall and precision.

rouge-score has no SU4, and cannot pool counts over references.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Self

Words = Sequence[str]
Sentences = Sequence[Words]
METRICS = ("rouge_1", "rouge_2", "rouge_l", "rouge_su4")
_MOST_SKIPPED = 4
_UNITS: dict[str, Callable[[Words], Iterable[object]]] = {
    "rouge_1": iter,
    "rouge_2": pairwise,
    # ROUGE-1.5.5 leaves out the last word's unigram.
    "rouge_su4": lambda words: chain(
        words[:-1],
        *(zip(words, words[gap + 1 :], strict=False) for gap in range(_MOST_SKIPPED + 1)),
    ),
}


class Match(NamedTuple):
    hits: int
    in_reference: int
    in_text: int

    @classmethod
    def pooled(cls, matches: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*matches, strict=True)))

    @property
    def scores(self) -> dict[str, float]:
        """From 0 to 100."""
        return {
            "recall": 100 * self.hits / max(self.in_reference, 1),
            "precision": 100 * self.hits / max(self.in_text, 1),
            "f": 200 * self.hits / max(self.in_reference + self.in_text, 1),
        }


def match(metric: str, text: Sentences, reference: Sentences) -> Match:
    found, wanted = list(chain(*text)), list(chain(*reference))
    if metric == "rouge_l":
        return Match(_union_lcs(text, reference), len(wanted), len(found))
    # One word has no pairs, for which ROUGE-1.5.5 gives it 0 even against itself.
    if len(found) == 1 and found == wanted:
        return Match(1, 1, 1)
    in_text, in_reference = Counter(_UNITS[metric](found)), Counter(_UNITS[metric](wanted))
    return Match((in_text & in_reference).total(), in_reference.total(), in_text.total())


def pooled_rouge(text: Sentences, references: Sequence[Sentences]) -> dict[str, dict[str, float]]:
    """With counts summed over the references: ROUGE-1.5.5's `-f A`."""
    return {
        metric: Match.pooled(match(metric, text, each) for each in references).scores
        for metric in METRICS
    }


def _union_lcs(text: Sentences, reference: Sentences) -> int:
    """Words of the reference in a longest subsequence that their sentence shares with any other."""
    hit: Counter[str] = Counter()
    for sentence in reference:
        positions = {position for other in text for position in _lcs(sentence, other)}
        hit.update(sentence[position] for position in positions)
    return (hit & Counter(chain(*text))).total()


def _lcs(reference: Words, text: Words) -> Iterable[int]:
    """Positions in `reference`. A row of the usual table is one integer (Hyyrö 2004)."""
    places: dict[str, int] = defaultdict(int)
    for position, word in enumerate(text):
        places[word] |= 1 << position
    full = (1 << len(text)) - 1
    rows = [full]
    for word in reference:
        matched = rows[-1] & places[word]
        rows.append(((rows[-1] + matched) | (rows[-1] - matched)) & full)

    def length(row: int, column: int) -> int:
        return column - (rows[row] & ((1 << column) - 1)).bit_count()

    row, column = len(reference), len(text)
    while row and column:
        if reference[row - 1] == text[column - 1]:
            row, column = row - 1, column - 1
            yield row
        elif length(row - 1, column) >= length(row, column - 1):
            row -= 1
        else:
            column -= 1
