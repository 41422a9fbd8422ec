"""Whisper on audio blocks of any length up to its 30 seconds."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import dropout, gelu
from transformers import AutoModelForSpeechSeq2Seq

from rbass.bass.backbones.pretrained import Pretrained, bart_layers
from rbass.bass.blocks import Block
from rbass.bass.decoding.cached_decoder import DecoderParts
from rbass.features.frames import load_all
from rbass.nn.padding import map_by_size, pad, round_up
from rbass.params import FeatureParams

_FRAME_MULTIPLE = 100
_SUBSAMPLING = 2
_GLANCE_FRAMES = 4
_DYNAMIC_RANGE = 8.0


class WhisperBackbone(Pretrained):
    """transformers' own passes want 3,000 frames and mask no memory, so we call its layers."""

    kind = "whisper"
    auto_class = AutoModelForSpeechSeq2Seq
    model_types = ("whisper",)
    reads_text = False

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, tokenizer)
        self.most_tokens = model.config.max_target_positions - 2
        self.features = FeatureParams(kind="whisper", mel_bins=model.config.num_mel_bins)
        self.glance_width = _GLANCE_FRAMES * model.config.num_mel_bins
        # Whisper's prompt ends with this, and fine-tuning soon does without the rest.
        self.start_token = tokenizer.convert_tokens_to_ids("<|notimestamps|>")
        model.get_decoder().embed_tokens.requires_grad_(False)

    def encode(self, blocks: Sequence[Block]) -> list[Tensor]:
        return map_by_size(
            self._encode_frames,
            self._normalised(blocks),
            size=lambda frames: round_up(len(frames), _FRAME_MULTIPLE),
            batch_size=lambda frames: self.positions_at_once * _SUBSAMPLING // frames,
        )

    def glance(self, blocks: Sequence[Block]) -> list[Tensor]:
        return [
            pad([frames], multiple=_GLANCE_FRAMES)[0].view(-1, self.glance_width)
            for frames in self._normalised(blocks)
        ]

    def _normalised(self, blocks: Sequence[Block]) -> list[Tensor]:
        loaded = load_all([block.audio for block in blocks])
        levels = (torch.tensor(each, dtype=torch.float32, device=self.device) for each in loaded)
        return [(each.clamp(min=each.max() - _DYNAMIC_RANGE) + 4) / 4 for each in levels]

    def _encode_frames(self, blocks: list[Tensor]) -> list[Tensor]:
        encoder = self.model.get_encoder()
        frames, mask = pad(blocks, multiple=_FRAME_MULTIPLE)
        states = gelu(encoder.conv2(gelu(encoder.conv1(frames.mT)) * mask[:, None])).mT
        mask = mask[:, ::_SUBSAMPLING]
        states = states + encoder.embed_positions.weight[: states.shape[1]]
        states = dropout(states, encoder.dropout, encoder.training)
        for layer in encoder.layers:
            states = layer(states, mask[:, None, None])
        states = encoder.layer_norm(states)
        return [row[:length] for row, length in zip(states, mask.sum(1).tolist(), strict=True)]

    def logits(self, memory: Tensor, memory_mask: Tensor, tokens: Tensor) -> Tensor:
        decoder, length = self.model.get_decoder(), tokens.shape[1]
        states = decoder.embed_tokens(tokens) + decoder.embed_positions.weight[:length]
        states = dropout(states, decoder.dropout, decoder.training)
        causal = memory_mask.new_ones(1, 1, length, length).tril()
        for layer in decoder.layers:
            states = layer(states, causal, memory, memory_mask[:, None, None])
        return self.model.get_output_embeddings()(decoder.layer_norm(states))

    def decoder_parts(self) -> DecoderParts:
        decoder = self.model.get_decoder()
        positions = decoder.embed_positions.weight
        return DecoderParts(
            embed=lambda tokens, step: decoder.embed_tokens(tokens) + positions[step],
            layers=bart_layers(decoder),
            norm_first=True,
            finish=decoder.layer_norm,
            output_weight=self.model.get_output_embeddings().weight,
            output_bias=None,
        )
