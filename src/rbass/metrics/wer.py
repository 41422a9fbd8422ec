"""Word error rate."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from rbass.text.tokens import words


def word_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> int:
    return Levenshtein.distance(reference, hypothesis, score_hint=len(reference) // 8)


def word_error_rate(hypotheses_and_references: Iterable[tuple[str, str]]) -> float:
    """In percent, pooled over all words, ignoring case and punctuation."""
    pairs = [(words(said), words(found)) for found, said in hypotheses_and_references]
    return 100 * sum(word_errors(*pair) for pair in pairs) / max(sum(len(p[0]) for p in pairs), 1)
