"""A pretrained `transformers` encoder-decoder, on block transcripts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.modeling_outputs import BaseModelOutput

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block
from rbass.bass.decoding.cached_decoder import Attention, DecoderParts, FeedForward, Layer
from rbass.errors import InputError
from rbass.nn.hub import loading
from rbass.nn.padding import map_by_size, pad, round_up
from rbass.params import PretrainedParams
from rbass.runtime.hub import located

_DROPOUT_SETTINGS = {
    "bart": ("dropout", "attention_dropout", "activation_dropout"),
    "t5": ("dropout_rate",),
    "whisper": ("dropout",),
}


class Pretrained(Backbone):
    kind = "pretrained"
    auto_class: ClassVar[Any] = AutoModelForSeq2SeqLM
    model_types: ClassVar[tuple[str, ...]] = ("bart", "t5")
    reads_text = True

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer = model, tokenizer
        self.width = self.glance_width = model.config.d_model
        self.start_token = model.config.decoder_start_token_id
        self.end_token = model.config.eos_token_id
        self.unknown_token = tokenizer.unk_token_id
        # T5 has no table of positions, and gets BART's limit.
        self.most_tokens = getattr(model.config, "max_position_embeddings", 1024) - 2
        # They are most of the optimiser's work, and fine-tuning sees few of their rows.
        model.get_input_embeddings().requires_grad_(False)

    @classmethod
    def download(cls, params: PretrainedParams) -> Self:
        source = located(params.name)
        with loading(params.name):
            config = AutoConfig.from_pretrained(source)
            if config.model_type not in cls.model_types:
                raise InputError(
                    f"pretrained.name: {params.name} is a {config.model_type} model; give a "
                    "BART or T5 model, or a Whisper model together with a `features` section"
                )
            config.update(dict.fromkeys(_DROPOUT_SETTINGS[config.model_type], params.dropout))
            model = cls.auto_class.from_pretrained(source, config=config, dtype=torch.float32)
            return cls(model, AutoTokenizer.from_pretrained(source))

    def encode(self, blocks: Sequence[Block]) -> list[Tensor]:
        tokens = self._block_tokens(blocks)
        if self.training:
            return self._encode_batch(tokens)
        multiple, positions = self._token_multiple, self.positions_at_once
        return map_by_size(
            self._encode_batch,
            tokens,
            size=lambda block: round_up(len(block), multiple),
            batch_size=lambda length: positions // length,
        )

    @property
    def _token_multiple(self) -> int:
        """Padding costs a CPU, and many small batches cost a GPU."""
        return 4 if self.device.type == "cpu" else 48

    def glance(self, blocks: Sequence[Block]) -> list[Tensor]:
        tokens = self._block_tokens(blocks)
        embedded = self.model.get_input_embeddings()(torch.cat(tokens).to(self.device))
        return list(embedded.split([len(each) for each in tokens]))

    def _block_tokens(self, blocks: Sequence[Block]) -> list[Tensor]:
        opening = [] if self.tokenizer.bos_token_id is None else [self.tokenizer.bos_token_id]
        tokenized = self.tokenize_checked([block.text for block in blocks])
        return [torch.tensor([*opening, *tokens, self.end_token]) for tokens in tokenized]

    def _encode_batch(self, tokens: list[Tensor]) -> list[Tensor]:
        padded, mask = pad(tokens, self.tokenizer.pad_token_id, self._token_multiple)
        states = self.encoder_module()(
            input_ids=padded.to(self.device), attention_mask=mask.to(self.device)
        ).last_hidden_state
        return [row[: len(block)] for row, block in zip(states, tokens, strict=True)]

    def logits(self, memory: Tensor, memory_mask: Tensor, tokens: Tensor) -> Tensor:
        return self.model(
            encoder_outputs=BaseModelOutput(last_hidden_state=memory),
            attention_mask=memory_mask,
            decoder_input_ids=tokens,
            use_cache=False,
        ).logits

    def decoder_parts(self) -> DecoderParts:
        return (_bart_parts if self.model.config.model_type == "bart" else _t5_parts)(self.model)

    def encoder_module(self) -> nn.Module:
        return self.model.get_encoder()

    def tokenize(self, text: str) -> list[int]:
        return self.tokenize_all([text])[0]

    def tokenize_all(self, texts: Sequence[str]) -> list[list[int]]:
        if not texts:
            return []
        return self.tokenizer(
            list(texts),
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            verbose=False,
        )["input_ids"]

    def detokenize(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode(list(tokens), skip_special_tokens=True).strip()

    def save_setup(self, folder: Path) -> dict[str, Any]:
        self.model.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        # Checkpoints such as FLAN-T5's keep separate output weights whatever their config says.
        shared = (
            self.model.get_output_embeddings().weight is self.model.get_input_embeddings().weight
        )
        return {"shared_output": shared}

    @classmethod
    def from_setup(cls, folder: Path, setup: dict[str, Any]) -> Self:
        with loading(str(folder)), no_init_weights():
            model = cls.auto_class.from_config(AutoConfig.from_pretrained(folder))
        model.tie_weights()
        if not setup["shared_output"]:
            head = model.get_output_embeddings()
            head.weight = nn.Parameter(torch.empty_like(head.weight))
        return cls(model, AutoTokenizer.from_pretrained(folder))


def bart_layers(decoder: Any) -> list[Layer]:
    """Whisper's layers have the same parts."""

    def attention(module: Any, norm: nn.Module) -> Attention:
        projections = module.q_proj, module.k_proj, module.v_proj, module.out_proj
        return Attention(*projections, norm, heads=module.num_heads, scale=module.scaling)

    return [
        Layer(
            attention(layer.self_attn, layer.self_attn_layer_norm),
            attention(layer.encoder_attn, layer.encoder_attn_layer_norm),
            FeedForward(layer.fc1, layer.activation_fn, layer.fc2, layer.final_layer_norm),
        )
        for layer in decoder.layers
    ]


def _bart_parts(model: Any) -> DecoderParts:
    decoder = model.get_decoder()
    positions = decoder.embed_positions.weight[decoder.embed_positions.offset :]
    return DecoderParts(
        embed=lambda tokens, step: decoder.layernorm_embedding(
            decoder.embed_tokens(tokens) + positions[step]
        ),
        layers=bart_layers(decoder),
        norm_first=False,
        finish=nn.Identity(),
        output_weight=model.lm_head.weight,
        output_bias=model.final_logits_bias[0],
    )


def _t5_parts(model: Any) -> DecoderParts:
    decoder = model.get_decoder()
    first_attention = decoder.block[0].layer[0].SelfAttention
    scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1.0

    def attention(module: Any, norm: nn.Module) -> Attention:
        return Attention(module.q, module.k, module.v, module.o, norm, module.n_heads, scale=1.0)

    def feed_forward(dense: Any, norm: nn.Module) -> FeedForward:
        if model.config.is_gated_act:
            return FeedForward(dense.wi_0, dense.act, dense.wo, norm, multiplier=dense.wi_1)
        return FeedForward(dense.wi, dense.act, dense.wo, norm)

    return DecoderParts(
        embed=lambda tokens, _: decoder.embed_tokens(tokens),
        layers=[
            Layer(
                attention(own.SelfAttention, own.layer_norm),
                attention(cross.EncDecAttention, cross.layer_norm),
                feed_forward(last.DenseReluDense, last.layer_norm),
            )
            for own, cross, last in (block.layer for block in decoder.block)
        ],
        norm_first=True,
        finish=decoder.final_layer_norm,
        output_weight=model.lm_head.weight * scale,
        output_bias=None,
        position_bias=lambda step: first_attention.compute_bias(1, step + 1, past_seen_tokens=step),
    )
