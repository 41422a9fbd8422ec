"""Joint CTC and attention loss on utterances."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from espnet2.asr.ctc import CTC
from torch import Tensor, nn

from rbass.bass.backbones.conformer import Conformer
from rbass.bass.blocks import Example
from rbass.features.frames import prefetch
from rbass.nn.device import Runtime
from rbass.nn.padding import pad
from rbass.params import AsrParams
from rbass.training.trainer import Objective


class Recognition(Objective[Example]):
    def __init__(self, backbone: Conformer, params: AsrParams, runtime: Runtime) -> None:
        self._backbone, self._params, self._runtime = backbone, params, runtime
        self._ctc = CTC(backbone.tokenizer.get_vocab_size(), backbone.width, zero_infinity=True)
        self.model = nn.ModuleList([backbone, self._ctc]).to(runtime.device)

    def length(self, item: Example) -> int:
        return sum(len(block.audio) for block in item.blocks)

    def prefetch(self, item: Example) -> None:
        prefetch(block.frames for block in item.blocks)

    def losses(self, batch: Sequence[Example], random: Random) -> Iterator[Tensor]:
        utterances = [example.blocks[0] for example in batch]
        texts = [utterance.text for utterance in utterances]
        with self._runtime.autocast():
            encoded = self._backbone.encode(utterances)
            attention = self._backbone.text_loss(
                [[each] for each in encoded], texts, self._params.label_smoothing
            )
        states, state_mask = pad(encoded)
        tokens, token_mask = pad(
            [torch.tensor(self._backbone.tokenize(text), device=states.device) for text in texts]
        )
        per_utterance = self._ctc(states.float(), state_mask.sum(1), tokens, token_mask.sum(1))
        ctc = per_utterance * len(batch) / token_mask.sum()
        yield self._params.ctc_weight * ctc + (1 - self._params.ctc_weight) * attention
