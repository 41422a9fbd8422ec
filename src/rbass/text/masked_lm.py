"""Finds sentence ends in bare text with a masked language model, as it was pretrained.

A mask goes after every third word, in three passes, and the model says how likely a full stop is.
"""

from collections.abc import Sequence
from functools import cache
from itertools import batched

import ctranslate2
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from rbass.runtime import engines
from rbass.runtime.models import converted
from rbass.runtime.progress import progress

ENGLISH, OTHER = "distilbert/distilbert-base-uncased", "google-bert/bert-base-multilingual-cased"
_ENDINGS = (".", "?", "!", ";", "。")
_STRIDE, _WINDOW, _CONTEXT, _TOKENS_A_WORD = 3, 48, 8, 6
_ROWS_AT_ONCE = 12
# Among words without punctuation, the model expects too little. A little under what is best for F1,
# as a fragment harms a summary more than two sentences joined.
_OFFSET = 3.5


def odds_of_ends(words: Sequence[str], language: str | None) -> np.ndarray:
    """The log odds that a sentence ends after each word."""
    tokenizer, encoder, head = _load(ENGLISH if language in ("en", None) else OTHER)
    tokens = [each.ids for each in tokenizer.encode_batch(words, add_special_tokens=False)]
    first, last, mask, *endings = map(
        tokenizer.token_to_id, ("[CLS]", "[SEP]", "[MASK]", *_ENDINGS)
    )

    def row(start: int, asked: range) -> list[int | None]:
        row = [first]
        for n in range(max(start - _CONTEXT, 0), min(start + _WINDOW + _CONTEXT, len(words))):
            row += tokens[n][:_TOKENS_A_WORD] + [mask] * (n in asked)
        return [*row, endings[0], last]

    passes = [
        (start, range(start + shift, min(start + _WINDOW, len(words)), _STRIDE))
        for start in range(0, len(words), _WINDOW)
        for shift in range(_STRIDE)
    ]
    odds = np.zeros(len(words))
    for batch in progress(list(batched(passes, _ROWS_AT_ONCE)), "finding sentences"):
        rows = [row(*each) for each in batch]
        states = np.array(encoder.forward_batch(rows).last_hidden_state)
        masked = [
            each[: len(ids)][np.array(ids) == mask] for each, ids in zip(states, rows, strict=True)
        ]
        logits = _logits(np.concatenate(masked), head)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        places = [n for _, asked in batch for n in asked]
        odds[places] = np.log(weights[:, endings].sum(axis=1) / weights.sum(axis=1) + 1e-30)
    return odds + _OFFSET


def _logits(states: np.ndarray, head: dict[str, np.ndarray]) -> np.ndarray:
    """BERT's head, which CTranslate2 lacks: a dense layer, GELU, a norm, then the vocabulary."""
    states = states @ head["dense.weight"].T + head["dense.bias"]
    states *= (1 + np.tanh((2 / np.pi) ** 0.5 * (states + 0.044715 * states**3))) / 2
    states = (states - states.mean(axis=1, keepdims=True)) / states.std(axis=1, keepdims=True)
    return (states * head["norm.weight"] + head["norm.bias"]) @ head["words"].T + head["bias"]


@cache
def _load(name: str) -> tuple[Tokenizer, ctranslate2.Encoder, dict[str, np.ndarray]]:
    engines.configure()
    folder = converted(name)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # "[MASK]" in a transcript is just text
    encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=engines.cores())
    return tokenizer, encoder, load_file(folder / "head.safetensors")
