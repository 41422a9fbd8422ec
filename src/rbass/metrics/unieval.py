"""UniEval's yes-or-no questions about a summary (Zhong et al., 2022), put to a T5."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import batched, chain, zip_longest
from statistics import fmean

import sentencex
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from rbass.errors import InputError, Unavailable
from rbass.nn.device import Runtime
from rbass.nn.hub import loading
from rbass.nn.padding import map_by_size, pad, round_up
from rbass.runtime.hub import located
from rbass.runtime.progress import progress

_COHERENCE = (
    "question: Is this a coherent summary to the document? </s> summary: {} </s> document: {}"
)
_CONSISTENCY = (
    "question: Is this claim consistent with the document? </s> claim: {} </s> document: {}"
)
_FLUENCY = "question: Is this a fluent paragraph? </s> paragraph: {}"
_RELEVANCE = (
    "question: Is this summary relevant to the reference? </s> summary: {} </s> reference: {}"
)
_MOST_TOKENS = 1024
_TOKEN_MULTIPLE = 16
_TOKENS_AT_ONCE = 2048
_TEXTS_AT_ONCE = 256


class YesNoJudge:
    def __init__(self, name: str, runtime: Runtime) -> None:
        source = located(name)
        try:
            with loading(name):
                model = AutoModelForSeq2SeqLM.from_pretrained(source, dtype=torch.float32)
                self._tokenizer = AutoTokenizer.from_pretrained(source)
        except InputError as error:
            raise Unavailable(str(error)) from None
        if model.config.model_type != "t5":
            raise InputError(f"{name}: a {model.config.model_type} model; the questions need a T5")
        self._model, self._runtime = model.to(runtime.device), runtime
        self._yes, self._no = (self._tokenizer.encode(word)[0] for word in ("Yes", "No"))
        # By digest, as a question can hold a whole document.
        self._answers: dict[bytes, float] = {}

    def __call__(
        self,
        texts: Sequence[str],
        references: Sequence[Sequence[str]],
        documents: Sequence[str] | None,
    ) -> dict[str, list[float]]:
        """By dimension, from 0 to 100. Coherence and consistency need the documents."""
        scores: dict[str, list[float]] = {}
        cases = zip_longest(texts, references, documents or ())
        for batch in progress(list(batched(cases, _TEXTS_AT_ONCE)), "judging"):
            asked = [_questions(*case) for case in batch]
            self._ask(chain.from_iterable(group for each in asked for group in each.values()))
            for each in asked:
                for dimension, questions in each.items():
                    answers = [self._answers[_digest(question)] for question in questions]
                    combine = max if dimension == "relevance" else fmean
                    scores.setdefault(dimension, []).append(100 * combine(answers or [0.0]))
        return scores

    def _ask(self, questions: Iterable[str]) -> None:
        new = {key: each for each in questions if (key := _digest(each)) not in self._answers}
        tokens = [
            torch.tensor(self._tokenizer.encode(each, truncation=True, max_length=_MOST_TOKENS))
            for each in new.values()
        ]
        answers = map_by_size(
            self._chances_of_yes,
            tokens,
            size=lambda each: round_up(len(each), _TOKEN_MULTIPLE),
            batch_size=lambda size: _TOKENS_AT_ONCE // size,
        )
        self._answers.update(zip(new, answers, strict=True))

    @torch.no_grad()
    def _chances_of_yes(self, questions: list[torch.Tensor]) -> list[float]:
        padded = pad(questions, self._tokenizer.pad_token_id, _TOKEN_MULTIPLE)
        tokens, mask = (each.to(self._runtime.device) for each in padded)
        start = torch.full_like(tokens[:, :1], self._model.config.decoder_start_token_id)
        with self._runtime.autocast():
            logits = self._model(tokens, mask, decoder_input_ids=start, use_cache=False).logits
        # P(Yes) / (P(Yes) + P(No)), in which the softmax's denominator cancels.
        return logits[:, 0, [self._yes, self._no]].float().softmax(-1)[:, 0].tolist()


def _questions(text: str, references: Sequence[str], document: str | None) -> dict[str, list[str]]:
    """An empty summary gives none."""
    sentences = [stripped for each in sentencex.segment("en", text) if (stripped := each.strip())]
    whole = [text] if sentences else []
    questions = {
        "fluency": [_FLUENCY.format(each) for each in sentences],
        "relevance": [_RELEVANCE.format(each, other) for each in whole for other in references],
    }
    if document is not None:
        # A word is at least one token, so the rest would be tokenized only to be cut off.
        opening = " ".join(document.split(maxsplit=_MOST_TOKENS)[:_MOST_TOKENS])
        questions["coherence"] = [_COHERENCE.format(each, opening) for each in whole]
        questions["consistency"] = [_CONSISTENCY.format(each, opening) for each in sentences]
    return questions


def _digest(question: str) -> bytes:
    return hashlib.sha256(question.encode()).digest()
