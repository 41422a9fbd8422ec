"""ESPnet's conformer encoder and transformer decoder, on audio features."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from torch import Tensor, nn

from rbass.audio.decode import Samples
from rbass.bass.backbones.base import Backbone
from rbass.bass.backbones.sentence_pieces import SentencePieces
from rbass.bass.blocks import Block, Example
from rbass.bass.decoding.cached_decoder import Attention, DecoderParts, FeedForward, Layer
from rbass.bass.updaters import SecondAttention, past_and_block
from rbass.errors import InputError
from rbass.features.fbank import fbank
from rbass.features.frames import Frames, load_all
from rbass.nn.padding import Parts, map_by_size, pad, round_up
from rbass.params import ConformerParams, FeatureParams, Updater

# On import, ESPnet prints that an optional package which we do not use is missing.
with redirect_stderr(io.StringIO()):
    from espnet2.asr.decoder.transformer_decoder import TransformerDecoder
    from espnet2.asr.encoder.conformer_encoder import ConformerEncoder
    from espnet2.asr.specaug.specaug import SpecAug

    from rbass.bass.backbones.conformer_kernels import speed_up
    from rbass.bass.backbones.conformer_variants import FourierMixing, HierarchicalAttention

# Token 0 is CTC's blank. As in ESPnet, one token both starts and ends a text.
SPECIAL_TOKENS = ["<blank>", "<unk>", "<sos/eos>"]
_FEWEST_FRAMES = 7
_FRAME_MULTIPLE = 100
_SUBSAMPLING = 4
_WITH_PITCH = 43
_PIECES_FILE = "sentencepiece.model"


class Layout(NamedTuple):
    """Where an imported recogniser may differ from one trained here."""

    macaron: bool = True
    legacy_positions: bool = False
    decoder_feed_forward: int | None = None


_OWN_LAYOUT = Layout()


def train_tokenizer(texts: Iterable[str], size: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size, special_tokens=SPECIAL_TOKENS, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


class Conformer(Backbone):
    kind = "conformer"
    fourier = False
    """FNet: FFTs stand for self-attention, and a recording is one block."""

    def __init__(
        self,
        size: ConformerParams,
        tokenizer: Tokenizer | SentencePieces,
        statistics: dict[str, Any],
        layout: Layout = _OWN_LAYOUT,
    ) -> None:
        super().__init__()
        self.size, self.tokenizer, self.statistics = size, tokenizer, statistics
        self.layout = layout
        if isinstance(tokenizer, Tokenizer):
            tokenizer.encode_special_tokens = True  # "<blank>" in a transcript is just text
        boundary = tokenizer.token_to_id("<sos/eos>")
        assert boundary is not None
        self.start_token = self.end_token = boundary
        self.unknown_token = tokenizer.token_to_id("<unk>")
        self.width = size.width
        if computed := statistics.get("computed"):
            self.features = FeatureParams(**computed)
        self.mean = nn.Buffer(torch.tensor(statistics["mean"]), persistent=False)
        self.std = nn.Buffer(torch.tensor(statistics["std"]), persistent=False)
        self.glance_width = _SUBSAMPLING * len(self.mean)
        self.augment = SpecAug(
            apply_time_warp=False,
            freq_mask_width_range=(0, max(2, len(self.mean) // 4)),
            time_mask_width_ratio_range=(0.0, 0.05),
        )
        self.encoder = ConformerEncoder(
            input_size=len(self.mean),
            output_size=size.width,
            attention_heads=size.encoder_heads,
            linear_units=size.feed_forward,
            num_blocks=size.encoder_layers,
            dropout_rate=size.dropout,
            positional_dropout_rate=size.dropout,
            macaron_style=layout.macaron,
            rel_pos_type="legacy" if layout.legacy_positions else "latest",
            cnn_module_kernel=size.kernel,
        )
        self.decoder = TransformerDecoder(
            vocab_size=tokenizer.get_vocab_size(),
            encoder_output_size=size.width,
            attention_heads=size.decoder_heads,
            linear_units=layout.decoder_feed_forward or size.feed_forward,
            num_blocks=size.decoder_layers,
            dropout_rate=size.dropout,
            positional_dropout_rate=size.dropout,
            use_flash_attn=False,
            use_sdpa=True,
        )
        for layer in self.decoder.decoders:
            layer.src_attn.use_sdpa = True
        # ESPnet multiplies embeddings by √width; at unit variance they would drown the positions.
        nn.init.normal_(self.decoder.embed[0].weight, std=size.width**-0.5)
        speed_up(self)
        self.encoder.embed.conv.to(memory_format=torch.channels_last)

    def encode(self, blocks: Sequence[Block]) -> list[Tensor]:
        if self.encoder.training:
            return self._encode_batch(blocks, multiple=1)
        # Legacy positions count from the padded end, so any padding would change the states.
        multiple = 1 if self.layout.legacy_positions else _FRAME_MULTIPLE
        return map_by_size(
            lambda some: self._encode_batch(some, multiple),
            blocks,
            size=lambda block: round_up(len(block.audio), multiple),
            batch_size=lambda frames: self.positions_at_once * _SUBSAMPLING // max(frames, 1),
        )

    def glance(self, blocks: Sequence[Block]) -> list[Tensor]:
        """The frames, four side by side."""
        return [
            frames[: len(frames) - len(frames) % _SUBSAMPLING].view(-1, self.glance_width)
            for frames in self._normalised(blocks)
        ]

    def _normalised(self, blocks: Sequence[Block]) -> list[Tensor]:
        inputs = []
        for loaded in load_all([block.audio for block in blocks]):
            frames = (
                torch.tensor(loaded, dtype=torch.float32, device=self.device) - self.mean
            ) / self.std
            missing = max(0, _FEWEST_FRAMES - len(frames))
            inputs.append(nn.functional.pad(frames, (0, 0, 0, missing)) if missing else frames)
        return inputs

    def _encode_batch(self, blocks: Sequence[Block], multiple: int) -> list[Tensor]:
        padded, mask = pad(self._normalised(blocks), multiple=multiple)
        if self.encoder.training and self.size.spec_augment:
            padded, _ = self.augment(padded, mask.sum(dim=1))
        states, lengths, _ = self.encoder(padded, mask.sum(dim=1), masks=~mask)
        return [row[:length] for row, length in zip(states, lengths.tolist(), strict=True)]

    def logits(self, memory: Tensor, memory_mask: Tensor, tokens: Tensor) -> Tensor:
        # The decoder's own pass would take no mask but one of lengths.
        length, states = tokens.shape[1], self.decoder.embed(tokens)
        causal = memory_mask.new_ones(1, length, length).tril()
        mask = memory_mask.view(len(memory), -1, memory.shape[1])
        for layer in self.decoder.decoders:
            states, *_ = layer(states, causal, memory, mask)
        return self.decoder.output_layer(self.decoder.after_norm(states))

    def use_updater(self, updater: Updater) -> None:
        super().use_updater(updater)
        for layer in self.decoder.decoders if updater == "hierarchical" else ():
            layer.src_attn.__class__ = HierarchicalAttention
            layer.src_attn.second = SecondAttention(self.width).to(self.device)

    def use_fourier(self) -> None:
        self.fourier = True
        for layer in self.encoder.encoders:
            layer.self_attn = FourierMixing(self.width).to(self.device)

    def as_read(self, example: Example) -> Example:
        return example.joined() if self.fourier else example

    def block_frames(self, seconds: float) -> int:
        return sys.maxsize if self.fourier else super().block_frames(seconds)

    def frames_of(self, samples: Iterable[Samples]) -> Iterator[Frames]:
        if rate := self.statistics.get("frames_per_second"):
            raise InputError(f"takes {rate:g} frames a second, not audio")
        if self.features:
            return super().frames_of(samples)
        if len(self.mean) == _WITH_PITCH:
            raise InputError("takes Kaldi's pitch, which rbass lacks")
        return fbank(samples, len(self.mean))

    def _memory_mask(self, memories: Sequence[Parts], padding: Tensor, tokens: int) -> Tensor:
        if self.updater == "hierarchical":
            return past_and_block(memories, padding.shape[1], tokens)
        return padding

    def decoder_parts(self) -> DecoderParts:
        embedding, positions = self.decoder.embed
        table = positions.pe[0].to(self.device, torch.float32)
        return DecoderParts(
            embed=lambda tokens, step: embedding(tokens) * positions.xscale + table[step],
            layers=[
                Layer(
                    _attention(layer.self_attn, layer.norm1),
                    _attention(layer.src_attn, layer.norm2),
                    FeedForward(
                        layer.feed_forward.w_1,
                        layer.feed_forward.activation,
                        layer.feed_forward.w_2,
                        layer.norm3,
                    ),
                )
                for layer in self.decoder.decoders
            ],
            norm_first=True,
            finish=self.decoder.after_norm,
            output_weight=self.decoder.output_layer.weight,
            output_bias=self.decoder.output_layer.bias,
        )

    def encoder_module(self) -> nn.Module:
        return self.encoder

    def tokenize(self, text: str) -> list[int]:
        return self.tokenizer.encode(text).ids

    def detokenize(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode(list(tokens)).strip()

    def save_setup(self, folder: Path) -> dict[str, Any]:
        setup: dict[str, Any] = {
            "size": self.size.model_dump(),
            "statistics": self.statistics,
            "fourier": self.fourier,
        }
        if isinstance(self.tokenizer, SentencePieces):
            (folder / _PIECES_FILE).write_bytes(self.tokenizer.model)
            return setup | {"tokens": self.tokenizer.tokens, "layout": self.layout._asdict()}
        self.tokenizer.save(str(folder / "tokenizer.json"))
        return setup

    @classmethod
    def from_setup(cls, folder: Path, setup: dict[str, Any]) -> Self:
        tokenizer = (
            SentencePieces((folder / _PIECES_FILE).read_bytes(), setup["tokens"])
            if "tokens" in setup
            else Tokenizer.from_file(str(folder / "tokenizer.json"))
        )
        size, layout = ConformerParams(**setup["size"]), Layout(**setup.get("layout", {}))
        backbone = cls(size, tokenizer, setup["statistics"], layout)
        if setup.get("fourier"):
            backbone.use_fourier()
        return backbone


def _attention(module: Any, norm: nn.Module) -> Attention:
    projections = module.linear_q, module.linear_k, module.linear_v, module.linear_out
    return Attention(
        *projections,
        norm,
        heads=module.h,
        scale=module.d_k**-0.5,
        second=getattr(module, "second", None),
    )
