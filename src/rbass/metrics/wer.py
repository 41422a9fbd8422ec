"""Word error rate."""

from collections.abc import Iterable

import jiwer

from rbass.text.tokens import words


def word_error_rate(heard_and_said: Iterable[tuple[str, str]]) -> float:
    """In percent, pooled over all words, ignoring case and punctuation."""
    errors = total = 0
    for heard, said in heard_and_said:
        counts = jiwer.process_words(" ".join(words(said)), " ".join(words(heard)))
        errors += counts.substitutions + counts.deletions + counts.insertions
        total += counts.hits + counts.substitutions + counts.deletions
    return 100 * errors / max(total, 1)
