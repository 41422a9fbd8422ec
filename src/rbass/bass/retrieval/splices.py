"""New summaries made of the start of one and the end of another."""

from collections.abc import Sequence
from itertools import pairwise, permutations

from rbass.text.tokens import written_words

# The number of splices grows with the length, and each is compared with every voter.
_MOST_WORDS = 200


def splices(summaries: Sequence[str]) -> list[str]:
    """Joined at each pair of words that both have, so that the seam reads as it did in each."""
    texts = [each for each in map(written_words, summaries) if len(each) <= _MOST_WORDS]
    seams = [(text, [*pairwise(word.strip() for word in text)]) for text in texts]
    found = set()
    for (first, pairs), (second, others) in permutations(seams, 2):
        places = {pair: place for place, pair in enumerate(others)}
        for place, pair in enumerate(pairs):
            if pair in places:
                found.add("".join(first[:place] + second[places[pair] :]))
    return sorted(found)
