"""ROUGE-L between many texts at once, for choosing among them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from rbass.text.tokens import words


def rouge_l_table(
    texts: Sequence[str], others: Sequence[str], workers: int = 1
) -> NDArray[np.float32]:
    # Indel similarity is 2·LCS / (both lengths), which is ROUGE-L's F.
    split = {text: words(text) for text in {*texts, *others}}
    rows, columns = ([split[text] for text in some] for some in (texts, others))
    return cdist(rows, columns, scorer=Indel.normalized_similarity, workers=workers)
