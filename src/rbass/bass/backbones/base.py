"""The one interface behind which every encoder-decoder stands."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from rbass.audio.decode import Samples
from rbass.bass.blocks import Block, Example
from rbass.bass.decoding.cached_decoder import DecoderParts
from rbass.bass.memory import Memory
from rbass.bass.updaters import GatedAttention
from rbass.errors import InputError
from rbass.features.fbank import extract
from rbass.features.frames import FRAMES_PER_SECOND, Frames
from rbass.nn.padding import Parts, pad
from rbass.params import FeatureParams, Updater

_IGNORED = -100
_UPDATER_HEADS = 2
# The CPU's bf16 kernels are compiled for each shape, so few distinct shapes are faster.
_MEMORY_MULTIPLE = 32


class Backbone(nn.Module, ABC):
    kind: ClassVar[str]
    width: int
    glance_width: int
    start_token: int
    end_token: int
    unknown_token: int | None
    most_tokens = sys.maxsize
    """In a text that it reads or writes."""
    reads_text = False
    """Whether it takes a block's words, and not its frames."""
    features: FeatureParams | None = None
    """How to compute its frames from audio, where that is known."""
    updater: Updater = "concatenation"

    @abstractmethod
    def encode(self, blocks: Sequence[Block]) -> list[Tensor]:
        """Each block's states, (positions, width), independent of the other blocks."""

    @abstractmethod
    def glance(self, blocks: Sequence[Block]) -> list[Tensor]:
        """What a scout sees of each block, (positions, glance_width), with no encoder run."""

    @abstractmethod
    def logits(self, memory: Tensor, memory_mask: Tensor, tokens: Tensor) -> Tensor:
        """Teacher-forced scores of the token that follows each of `tokens`."""

    @abstractmethod
    def decoder_parts(self) -> DecoderParts: ...

    @abstractmethod
    def encoder_module(self) -> nn.Module: ...

    @abstractmethod
    def tokenize(self, text: str) -> list[int]:
        """Without start and end tokens."""

    def tokenize_all(self, texts: Sequence[str]) -> list[list[int]]:
        return list(map(self.tokenize, texts))

    def tokenize_checked(self, texts: Sequence[str]) -> list[list[int]]:
        tokenized = self.tokenize_all(texts)
        for text, tokens in zip(texts, tokenized, strict=True):
            if len(tokens) > self.most_tokens:
                raise InputError(
                    f"a block or summary has {len(tokens):,} tokens, and the limit is "
                    f"{self.most_tokens:,}: {text[:60]!r}"
                )
        return tokenized

    @abstractmethod
    def detokenize(self, tokens: Sequence[int]) -> str: ...

    @abstractmethod
    def save_setup(self, folder: Path) -> dict[str, Any]:
        """Writes the tokenizer, and returns what else `from_setup` needs."""

    @classmethod
    @abstractmethod
    def from_setup(cls, folder: Path, setup: dict[str, Any]) -> Self:
        """The same architecture, with weights yet to be loaded."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def positions_at_once(self) -> int:
        """What the encoder takes in one call, which bounds its activations."""
        return 4096 if self.device.type == "cpu" else 32_768

    def as_read(self, example: Example) -> Example:
        """Cut into the blocks that it takes."""
        return example

    def block_frames(self, seconds: float) -> int:
        """The length of the blocks that it takes, where the project's are of `seconds`."""
        return round(seconds * FRAMES_PER_SECOND)

    def frames_of(self, samples: Iterable[Samples]) -> Iterator[Frames]:
        """Its input, from audio. Raises `InputError` at once if rbass cannot compute that."""
        assert self.features
        return extract(samples, self.features)

    def use_updater(self, updater: Updater) -> None:
        """Adds the updater's weights, untrained."""
        self.updater = updater
        if updater == "gated":
            self.fold = GatedAttention(self.width, _UPDATER_HEADS).to(self.device)

    def empty_memory(self, size: int) -> Memory:
        return Memory(size, self.fold if self.updater == "gated" else None)

    def text_loss(
        self,
        memories: Sequence[Parts],
        texts: Sequence[str],
        smoothing: float,
        prompts: Sequence[str] = (),
    ) -> Tensor:
        """Mean cross-entropy per token of each text, given its memory and any prompt."""
        logits, expected = self._teacher_forced(memories, texts, prompts or [""] * len(texts))
        return nn.functional.cross_entropy(
            logits.flatten(0, 1),
            expected.flatten(),
            ignore_index=_IGNORED,
            label_smoothing=smoothing,
        )

    def each_loss(self, memories: Sequence[Parts], text: str, prompt: str = "") -> Tensor:
        """One text's cross-entropy per token, under each memory."""
        count = len(memories)
        logits, expected = self._teacher_forced(memories, [text] * count, [prompt] * count)
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1), expected.flatten(), reduction="none"
        )
        return losses.view(expected.shape).sum(dim=1) / (expected != _IGNORED).sum(dim=1)

    def prompt_tokens(self, prompt: str, written: int) -> list[int]:
        """As many as leave room for the tokens to be written."""
        return self.tokenize(prompt)[: self.most_tokens - written] if prompt else []

    def _memory_mask(self, memories: Sequence[Parts], padding: Tensor, tokens: int) -> Tensor:
        return padding

    def _teacher_forced(
        self, memories: Sequence[Parts], texts: Sequence[str], prompts: Sequence[str]
    ) -> tuple[Tensor, Tensor]:
        pairs = zip(prompts, texts, strict=True)
        tokenized = self.tokenize_checked(
            [f" {text}" if before else text for before, text in pairs]
        )
        read, scored = [], []
        for prompt, tokens in zip(prompts, tokenized, strict=True):
            given = self.prompt_tokens(prompt, len(tokens))
            read.append(torch.tensor([self.start_token, *given, *tokens]))
            scored.append(torch.tensor([*[_IGNORED] * len(given), *tokens, self.end_token]))
        inputs, expected = pad(read, self.end_token)[0], pad(scored, _IGNORED)[0]
        memory, mask = pad(
            [torch.cat(list(parts)) for parts in memories], multiple=_MEMORY_MULTIPLE
        )
        mask = self._memory_mask(memories, mask, inputs.shape[1])
        return self.logits(memory, mask, inputs.to(self.device)), expected.to(self.device)
