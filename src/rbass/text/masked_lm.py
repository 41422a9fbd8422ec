"""Finds sentence ends in bare text with a masked language model, as it was pretrained.

A mask goes after every third word, in three passes, and the model says how likely a full stop is.
"""

from collections.abc import Sequence
from functools import cache
from itertools import batched
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from rbass.job import progress
from rbass.nn.runtime import Runtime
from rbass.runtime.hub import loading

ENGLISH, OTHER = "distilbert/distilbert-base-uncased", "google-bert/bert-base-multilingual-cased"
_MARKS = (".", "?", "!", ";", "。")
_STRIDE, _WINDOW, _CONTEXT, _TOKENS_A_WORD = 3, 48, 8, 6
_ROWS_AT_ONCE = 12
# Among words without marks, the model expects too few. A little under what is best for F1, as a
# fragment harms a summary more than two sentences joined.
_OFFSET = 3.5


@torch.inference_mode()
def odds_of_ends(words: Sequence[str], language: str | None) -> np.ndarray:
    """The log odds that a sentence ends after each word."""
    tokenizer, model = _load(ENGLISH if language in ("en", None) else OTHER)
    tokens = tokenizer(list(words), add_special_tokens=False)["input_ids"]
    marks = tokenizer.convert_tokens_to_ids(_MARKS)
    head = model.get_output_embeddings()

    def row(start: int, asked: range) -> list[int]:
        row = [tokenizer.cls_token_id]
        for n in range(max(start - _CONTEXT, 0), min(start + _WINDOW + _CONTEXT, len(words))):
            row += tokens[n][:_TOKENS_A_WORD] + [tokenizer.mask_token_id] * (n in asked)
        return [*row, marks[0], tokenizer.sep_token_id]

    passes = [
        (start, range(start + shift, min(start + _WINDOW, len(words)), _STRIDE))
        for start in range(0, len(words), _WINDOW)
        for shift in range(_STRIDE)
    ]
    odds = np.zeros(len(words))
    for batch in progress(list(batched(passes, _ROWS_AT_ONCE)), "finding sentences"):
        rows = {"input_ids": [row(*each) for each in batch]}
        inputs = tokenizer.pad(rows, pad_to_multiple_of=16, return_tensors="pt").to(model.device)
        masked = inputs["input_ids"] == tokenizer.mask_token_id
        # The vocabulary is scored at the masks only, which saves a third of the time.
        with head.register_forward_pre_hook(lambda _, states, at=masked: states[0][at]):
            logs = model(**inputs).logits.float().log_softmax(dim=-1)
        odds[[n for _, asked in batch for n in asked]] = logs[:, marks].logsumexp(-1).cpu().numpy()
    return odds + _OFFSET


@cache
def _load(name: str) -> tuple[Any, Any]:
    runtime = Runtime.choose("auto")
    with loading(name):
        # "[MASK]" in a transcript is just text.
        tokenizer = AutoTokenizer.from_pretrained(name, split_special_tokens=True)
        model = AutoModelForMaskedLM.from_pretrained(name, dtype=runtime.dtype)
    return tokenizer, model.to(runtime.device).eval()
