"""How much a block resembles its summary in meaning."""

from collections.abc import Sequence

import torch

from rbass.bass.blocks import Example
from rbass.nn.device import Runtime
from rbass.nn.embeddings import Embedder
from rbass.text.tokens import content_words


class SemanticScorer:
    """Cosine of mean-pooled embeddings, stop words removed; the best over several summaries."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self._embed = Embedder(name, runtime)

    def __call__(self, examples: Sequence[Example]) -> list[list[float]]:
        texts = {block.text for example in examples for block in example.blocks}
        texts |= {summary for example in examples for summary in example.summaries}
        contents = [" ".join(content_words(text)) for text in sorted(texts)]
        vectors = dict(zip(sorted(texts), self._embed(contents), strict=True))
        scores = []
        for example in examples:
            blocks = torch.stack([vectors[block.text] for block in example.blocks])
            summaries = torch.stack([vectors[summary] for summary in example.summaries])
            scores.append((blocks @ summaries.T).amax(dim=1).tolist())
        return scores
