"""BERTScore by bert-score, without idf weights or rescaling."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched, chain
from math import nan
from typing import Any

import torch
from bert_score.utils import get_model, greedy_cos_idf, model2layers
from torch import Tensor
from transformers import AutoTokenizer

from rbass.errors import InputError, Unavailable
from rbass.nn.device import Runtime
from rbass.nn.hub import loading
from rbass.nn.padding import map_by_size, pad
from rbass.runtime.hub import located
from rbass.runtime.progress import progress

_TEXTS_AT_ONCE = 2000
_TOKENS_AT_ONCE = 4096
_SPECIAL_TOKENS = 2


def layer_of(name: str, layer: int | None) -> int:
    """The given layer, or the one that bert-score's authors chose for the model."""
    if chosen := layer or model2layers.get(name) or model2layers.get(name.split("/")[-1]):
        return chosen
    raise InputError(f"{name}: bert-score has no default layer for this model, so name one")


class BertScore:
    def __init__(self, name: str, layer: int | None, runtime: Runtime) -> None:
        layer = layer_of(name, layer)
        # A run that has pinned the model must not go on without it.
        source = located(name)
        try:
            with loading(name):
                # bert-score asks for this space on each call, which transformers 5 ignores.
                self._tokenizer = AutoTokenizer.from_pretrained(source, add_prefix_space=True)
                self._model: Any = get_model(source, layer).to(runtime.device)
        except InputError as error:
            raise Unavailable(str(error)) from None
        except AssertionError as error:
            raise InputError(f"{name}: {error}") from None
        self._runtime = runtime

    def __call__(
        self, texts: Sequence[str], references: Sequence[Sequence[str]]
    ) -> dict[str, list[float]]:
        """F1 and precision of each text against its best reference, from 0 to 100.

        They are NaN where the text or one of its references is longer than the model reads.
        """
        scores = defaultdict(list)
        pairs = list(zip(texts, references, strict=True))
        for batch in progress(list(batched(pairs, _TEXTS_AT_ONCE)), "BERTScore"):
            states = self._embed(sorted(set(chain(*((text, *refs) for text, refs in batch)))))
            for text, refs in batch:
                matches = [(nan, nan)]
                if all(each in states for each in (text, *refs)):
                    matches = [_match(states[text], states[reference]) for reference in refs]
                scores["bert_score"].append(100 * max(f1 for f1, _ in matches))
                scores["bert_precision"].append(100 * max(precision for _, precision in matches))
        return scores

    @torch.no_grad()
    def _embed(self, texts: list[str]) -> dict[str, Tensor]:
        """Those that the model can read whole."""
        stripped = [text.strip() for text in texts]
        tokens = self._tokenizer(stripped, split_special_tokens=True, verbose=False)["input_ids"]
        window = min(self._tokenizer.model_max_length, self._model.config.max_position_embeddings)
        fitting = {text: ids for text, ids in zip(texts, tokens, strict=True) if len(ids) <= window}
        with self._runtime.autocast():
            states = map_by_size(
                self._states, list(fitting.values()), len, lambda size: _TOKENS_AT_ONCE // size
            )
        return dict(zip(fitting, states, strict=True))

    def _states(self, tokens: list[list[int]]) -> list[Tensor]:
        batch = torch.tensor(tokens, device=self._runtime.device)
        return list(self._model(input_ids=batch).last_hidden_state.float().cpu())


def _match(text: Tensor, reference: Tensor) -> tuple[float, float]:
    if min(len(text), len(reference)) <= _SPECIAL_TOKENS:
        return 0.0, 0.0
    precision, _, f1 = greedy_cos_idf(*_as_batch(reference), *_as_batch(text))
    return float(f1), float(precision)


def _as_batch(states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """States, mask, and weights that leave out the opening and closing tokens."""
    batch, mask = pad([states])
    weights = mask.float()
    weights[:, [0, -1]] = 0
    return batch, mask, weights
