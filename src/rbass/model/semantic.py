"""How much a block resembles its summary in meaning."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from rbass.model.padding import map_by_size
from rbass.nn.runtime import Runtime
from rbass.records import Example
from rbass.runtime.hub import loading
from rbass.text.tokens import content_words

_TOKENS_AT_ONCE = 4096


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


class Embedder:
    """Mean-pooled embeddings of unit length. That of an empty text is zero."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        with loading(name):
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModel.from_pretrained(name).to(runtime.device).eval()
        self._runtime = runtime

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> Tensor:
        # A text longer than the model's window is embedded in pieces, so that all of it counts.
        pieces = self._tokenizer(
            texts,
            truncation=True,
            max_length=min(self._tokenizer.model_max_length, 512),
            return_overflowing_tokens=True,
        )
        with self._runtime.autocast():
            sums = map_by_size(
                self._sum_states, pieces["input_ids"], len, lambda size: _TOKENS_AT_ONCE // size
            )
        owners = torch.tensor(pieces["overflow_to_sample_mapping"])
        vectors = torch.zeros(len(texts), len(sums[0])).index_add(0, owners, torch.stack(sums))
        has_words = torch.tensor([bool(text) for text in texts])
        return torch.nn.functional.normalize(vectors) * has_words[:, None]

    def _sum_states(self, tokens: list[list[int]]) -> list[Tensor]:
        batch = torch.tensor(tokens, device=self._runtime.device)
        return list(self._model(input_ids=batch).last_hidden_state.float().sum(dim=1).cpu())
