"""Sentence embeddings from a pretrained encoder."""

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from rbass.nn.device import Runtime
from rbass.nn.hub import loading
from rbass.nn.padding import map_by_size
from rbass.runtime.hub import located

_TOKENS_AT_ONCE = 4096


class Embedder:
    """Mean-pooled embeddings of unit length. That of an empty text is zero."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        with loading(name):
            self._tokenizer = AutoTokenizer.from_pretrained(located(name))
            self._model = AutoModel.from_pretrained(located(name)).to(runtime.device).eval()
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
