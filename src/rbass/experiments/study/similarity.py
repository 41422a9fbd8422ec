"""Every similarity measure, on chosen pairs of sentences."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from rbass.experiments.study.params import SimilarityParams
from rbass.metrics.similarity import (
    Embeddings,
    Floats,
    Words,
    cosines,
    word_frequencies,
    word_movers_distance,
)
from rbass.metrics.word_vectors import read_vectors
from rbass.nn.device import Runtime
from rbass.nn.embeddings import Embedder
from rbass.runtime.progress import progress, say
from rbass.runtime.timing import timed
from rbass.text.language import stop_words
from rbass.text.tokens import words


def measure(
    sentences: Sequence[Words],
    pairs: Sequence[tuple[int, int]],
    params: SimilarityParams,
    language: str,
    runtime: Runtime,
) -> dict[str, Floats]:
    """`pairs` are positions in `sentences`, which are in their spoken form."""
    texts = [" ".join(sentence) for sentence in sentences]
    bags = list(map(words, texts))
    vocabulary = sorted(set(chain(*bags)))
    vectors = read_vectors(Path(params.vectors), set(vocabulary)) if params.vectors else {}
    embed = Embedder(params.encoder, runtime)
    if params.vectors:
        say(f"{params.vectors}: has {len(vectors):,} of the text's {len(vocabulary):,} words")
    else:
        vectors = dict(zip(vocabulary, embed(vocabulary).numpy(), strict=True))

    static = Embeddings(bags, vectors, word_frequencies(language, bags))
    with timed("test"):
        encoded = embed(texts).double().numpy()
        distances = [
            word_movers_distance(bags[a], bags[b], vectors) for a, b in progress(pairs, "WMD")
        ]
    embeddings = {
        "bow": static.bow(),
        "bow_no_stop_words": static.bow(stop_words(language)),
        "sif": static.sif(),
        "usif": static.usif(),
        "sentence_transformer": encoded,
    }
    first, second = np.array(pairs).T
    scores = {name: cosines(rows[first], rows[second]) for name, rows in embeddings.items()}
    scores["wms"] = 1 / (1 + np.array(distances))
    # The same words are alike even if none has a vector.
    same = [texts[a] == texts[b] for a, b in pairs]
    return {name: np.where(same, 1.0, values) for name, values in scores.items()}
