"""Precision, recall and F1 of punctuation marks."""

from collections import Counter
from collections.abc import Sequence

_NAMES = {",": "comma", ".": "period", "?": "question", "!": "exclamation"}


def punctuation_scores(found: Sequence[str], gold: Sequence[str]) -> dict[str, dict[str, float]]:
    """From 0 to 100, for each mark that occurs and for `all`, their micro-average."""
    right = Counter(mark for mark, expected in zip(found, gold, strict=True) if mark == expected)
    counts = right, Counter(found), Counter(gold)
    totals = {name: [each[mark] for each in counts] for mark, name in _NAMES.items()}
    totals["all"] = [sum(each[mark] for mark in _NAMES) for each in counts]
    return {
        name: {
            "precision": 100 * hits / max(made, 1),
            "recall": 100 * hits / max(wanted, 1),
            "f1": 200 * hits / max(made + wanted, 1),
            "count": wanted,
        }
        for name, (hits, made, wanted) in totals.items()
        if made or wanted or name == "all"
    }
