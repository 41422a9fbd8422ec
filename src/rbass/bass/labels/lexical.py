"""How much a block resembles its summary in words."""

from collections.abc import Sequence

from rbass.bass.blocks import Example
from rbass.text.tokens import content_words


def lexical_scores(examples: Sequence[Example]) -> list[list[float]]:
    """A block's words that are in the summary, over the summary's words; stop words removed."""
    scores = []
    for example in examples:
        summaries = [(set(words), len(words)) for words in map(content_words, example.summaries)]
        scores.append(
            [
                max(
                    sum(word in known for word in words) / max(size, 1) for known, size in summaries
                )
                for words in (content_words(block.text) for block in example.blocks)
            ]
        )
    return scores
