"""BASS: after any block, the model is trained to give the whole recording's summary."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from torch import Tensor

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block, Example
from rbass.bass.encodings import Encodings, frozen_encoder
from rbass.bass.inference import with_neighbours
from rbass.bass.loop import RecordingState, read_through, walk
from rbass.features.frames import prefetch
from rbass.nn.device import Runtime
from rbass.nn.padding import Parts
from rbass.params import SummaryTrainingParams
from rbass.runtime.timing import timed
from rbass.training.trainer import Objective

if TYPE_CHECKING:
    from rbass.bass.retrieval.index import Index

_PREPARED_AT_ONCE = 64


class Summarization(Objective[Example]):
    def __init__(
        self,
        backbone: Backbone,
        memory_size: int,
        params: SummaryTrainingParams,
        runtime: Runtime,
        frozen_cache: Path | None = None,
        kept: Mapping[str, Sequence[int]] | None = None,
        index: Index | None = None,
    ) -> None:
        """With `frozen_cache`, the encoder is frozen and its outputs are kept in that folder.

        With `kept`, a recording's other blocks are dropped. An `index` needs a frozen encoder.
        """
        self.model = self._backbone = backbone.to(runtime.device)
        self._empty = backbone.empty_memory(memory_size)
        self._params, self._runtime, self._kept = params, runtime, kept
        self._encodings, self._index = None, index
        if frozen_cache:
            self._frozen = frozen_encoder(backbone, runtime)
            self._encodings = Encodings(self._frozen, runtime, frozen_cache)
            backbone.encoder_module().requires_grad_(False)

    def prepare(self, examples: Iterable[Example]) -> None:
        """Runs a frozen encoder ahead, as it is faster on many blocks than on one batch's."""
        if self._encodings:
            for some in batched(examples, _PREPARED_AT_ONCE):
                self._prepare(each.blocks[n] for each in some for n in self._wanted(each))

    def length(self, item: Example) -> int:
        # The blocks that a query keeps vary far more than its answers do.
        return len(self._wanted(item) if item.query else item.summaries[0])

    def prefetch(self, item: Example) -> None:
        item = self._backbone.as_read(item)
        blocks = [item.blocks[index] for index in self._wanted(item)]
        prefetch(block.frames for block in blocks if block not in (self._encodings or ()))

    def set_training(self, training: bool) -> None:
        self._backbone.train(training)
        self._backbone.encoder_module().train(training and not self._encodings)

    def losses(self, batch: Sequence[Example], random: Random) -> Iterator[Tensor]:
        batch = list(map(self._backbone.as_read, batch))
        targets = {example.id: random.choice(example.summaries) for example in batch}
        wanted = [self._wanted(example) for example in batch]
        if self._params.schedule == "every_block":
            return self._after_every_block(batch, wanted, targets)
        # Each recording's loss after one of its blocks. Memory is detached between blocks, so
        # this gradient is exactly that block's term of the paper's sum.
        # The batch shares one draw, so that its memories are of like length.
        share = 1.0 if random.random() < self._params.last_block_share else random.random()
        prefixes = [blocks[: 1 + int(share * len(blocks))] for blocks in wanted]
        return self._after_last_block(batch, prefixes, targets, self._params.label_smoothing)

    def validation_losses(self, batch: Sequence[Example]) -> Iterator[Tensor]:
        batch = list(map(self._backbone.as_read, batch))
        targets = {example.id: example.summaries[0] for example in batch}
        return self._after_last_block(batch, list(map(self._wanted, batch)), targets, 0.0)

    def _memories(self, recordings: Sequence[RecordingState]) -> list[Parts]:
        if self._index:
            return with_neighbours(recordings, self._index, self._frozen)[0]
        return [recording.memory.parts for recording in recordings]

    def _wanted(self, example: Example) -> Sequence[int]:
        return self._kept[example.id] if self._kept else range(len(example.blocks))

    def _after_every_block(
        self, batch: Sequence[Example], wanted: list[Sequence[int]], targets: dict[str, str]
    ) -> Iterator[Tensor]:
        for updated in walk(self._states(batch, wanted), self._encode):
            with self._runtime.autocast():
                loss = self._backbone.text_loss(
                    self._memories(updated),
                    [targets[recording.name] for recording in updated],
                    self._params.label_smoothing,
                    [recording.prompt for recording in updated],
                )
            yield loss * len(updated) / sum(map(len, wanted))

    def _after_last_block(
        self,
        batch: Sequence[Example],
        wanted: list[Sequence[int]],
        targets: dict[str, str],
        smoothing: float,
    ) -> Iterator[Tensor]:
        if self._encodings:
            pairs = zip(batch, wanted, strict=True)
            self._prepare(each.blocks[index] for each, some in pairs for index in some)
        recordings = self._states(batch, [blocks[:-1] for blocks in wanted])
        # An autocast of its own: weights that it casts without gradients are cached until it ends.
        with self._runtime.autocast():
            read_through(recordings, self._encode)
        last = [example.blocks[blocks[-1]] for example, blocks in zip(batch, wanted, strict=True)]
        for recording, block, states in zip(recordings, last, self._encode(last), strict=True):
            recording.keep(block, states)
        memories, prompts = self._memories(recordings), [each.prompt for each in recordings]
        with self._runtime.autocast():
            texts = [targets[example.id] for example in batch]
            loss = self._backbone.text_loss(memories, texts, smoothing, prompts)
        yield loss

    def _states(
        self, batch: Sequence[Example], wanted: list[Sequence[int]]
    ) -> list[RecordingState]:
        return [
            RecordingState.of(example, self._empty, wanted=blocks)
            for example, blocks in zip(batch, wanted, strict=True)
        ]

    def _prepare(self, blocks: Iterable[Block]) -> None:
        # Each block is encoded once, however many steps there are.
        if self._encodings and (new := [each for each in blocks if each not in self._encodings]):
            with timed("train" if self._backbone.training else "val"):
                self._encodings.prepare(new)

    def _encode(self, blocks: Sequence[Block]) -> list[Tensor]:
        self._prepare(blocks)
        with self._runtime.autocast():
            return (self._encodings or self._backbone.encode)(blocks)
