"""Word error rate."""

from collections.abc import Sequence

import jiwer

from rbass.text import words


def word_error_rate(heard: Sequence[str], spoken: Sequence[str]) -> float:
    """In percent, pooled over all words, ignoring case and punctuation."""
    reference, hypothesis = ([" ".join(words(text)) for text in texts] for texts in (spoken, heard))
    return 100 * jiwer.wer(reference, hypothesis)
