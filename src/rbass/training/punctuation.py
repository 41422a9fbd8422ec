"""The punctuator's training passages and loss."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn

from rbass.nn.padding import pad
from rbass.punctuation.labels import MARKS, PunctuatedText
from rbass.punctuation.punctuator import WINDOW, Punctuator
from rbass.training.trainer import Objective

_IGNORED = -100
# Of a recogniser's errors, about this share are substitutions, and the rest half deletions.
_SUBSTITUTIONS = 0.6
_DELETIONS = (1 - _SUBSTITUTIONS) / 2


class Punctuation(Objective[int]):
    """An item is the position of the word at which a window starts."""

    def __init__(
        self,
        punctuator: Punctuator,
        training: PunctuatedText,
        validation: PunctuatedText,
        noise: float,
    ) -> None:
        self.model, self._noise = punctuator, noise
        self._tokens = punctuator.tokens(training.words + validation.words)
        self._labels = [MARKS.index(mark) for mark in training.marks + validation.marks]
        self._split = len(training)
        self._stride = max(1, WINDOW * len(self._tokens) // sum(map(len, self._tokens)))
        self.training_items = range(0, self._split, self._stride)
        self.validation_items = range(self._split, len(self._tokens), self._stride)

    def losses(self, batch: Sequence[int], random: Random) -> Iterator[Tensor]:
        # Each pass over the text cuts it elsewhere, and adds errors from none to many.
        shift = self._stride // 4
        starts = [max(0, start - random.randint(0, shift)) for start in batch]
        rates = [random.uniform(0, 2 * self._noise) for _ in batch]
        yield self._loss(
            [self._window(*each, self._split, random) for each in zip(starts, rates, strict=True)]
        )

    def validation_losses(self, batch: Sequence[int]) -> Iterator[Tensor]:
        yield self._loss([self._window(start, 0, len(self._tokens), Random(0)) for start in batch])

    def _window(
        self, start: int, error_rate: float, end: int, random: Random
    ) -> tuple[list[int], list[int]]:
        """Tokens, and a label on the last token of each word."""
        tokens: list[int] = []
        labels: list[int] = []
        for position in range(start, end):
            words, label = [self._tokens[position]], self._labels[position]
            if random.random() < error_rate:
                wrong, kind = self._tokens[random.randrange(self._split)], random.random()
                if kind < _DELETIONS and labels:
                    labels[-1] = max(labels[-1], label)
                    continue
                words = [wrong] if kind < _DELETIONS + _SUBSTITUTIONS else [wrong, *words]
            for word in words:
                tokens += word
                labels += [*[_IGNORED] * (len(word) - 1), 0]
            labels[-1] = label
            if len(tokens) >= WINDOW:
                break
        return tokens[:WINDOW], labels[:WINDOW]

    def _loss(self, windows: Sequence[tuple[list[int], list[int]]]) -> Tensor:
        logits = self.model([tokens for tokens, _ in windows])
        labels, _ = pad([torch.tensor(labels) for _, labels in windows], _IGNORED)
        return nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten().to(logits.device))


def freeze(punctuator: Punctuator, layers: int) -> None:
    """Only the head and the layers above the first `layers` will learn: the top one at least."""
    count = punctuator.encoder.config.num_hidden_layers
    learning = {str(number) for number in range(min(layers, count - 1), count)}
    for name, parameter in punctuator.encoder.named_parameters():
        parameter.requires_grad = next(filter(str.isdigit, name.split(".")), None) in learning
