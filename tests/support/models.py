"""Tiny models and their examples, built from the real libraries."""

import tempfile
from functools import cache
from random import Random

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from rbass.bass.blocks import Block, Example
from rbass.features.frames import StoredFrames
from rbass.nn.device import Runtime
from rbass.params import ConformerParams

FP32 = Runtime(torch.device("cpu"), torch.float32)
BF16 = Runtime(torch.device("cpu"), torch.bfloat16)
WORDS = [f"w{number}" for number in range(20)]
BINS = 12
WIDTH = 32


def tiny_backbone(kind, dropout=0.0, words=WORDS, spec_augment=True):
    torch.manual_seed(0)
    if kind == "conformer":
        from rbass.bass.backbones.conformer import Conformer, train_tokenizer

        size = ConformerParams(
            width=WIDTH,
            encoder_layers=2,
            encoder_heads=2,
            decoder_layers=2,
            decoder_heads=2,
            feed_forward=48,
            kernel=7,
            dropout=dropout,
            spec_augment=spec_augment,
        )
        statistics = {"mean": [0.0] * BINS, "std": [1.0] * BINS}
        return Conformer(size, train_tokenizer([" ".join(words)], 60), statistics).eval()

    from rbass.bass.backbones.pretrained import Pretrained

    vocabulary = {
        word: index
        for index, word in enumerate(
            ["<s>", "<pad>", "</s>", "<unk>", *words, *["<|notimestamps|>"] * (kind == "whisper")]
        )
    }
    core = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    common = {"vocab_size": len(vocabulary), "d_model": WIDTH, "pad_token_id": 1, "eos_token_id": 2}
    if kind in ("bart", "whisper"):
        sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 48}
        sides = {f"{side}_{key}": sizes[key] for side in ("encoder", "decoder") for key in sizes}
        if kind == "whisper":
            from rbass.bass.backbones.whisper import WhisperBackbone

            starts = {"bos_token_id": 0, "decoder_start_token_id": 0, "begin_suppress_tokens": None}
            config = transformers.WhisperConfig(
                **common, **sides, **starts, num_mel_bins=BINS, dropout=dropout, init_std=0.2
            )
            return WhisperBackbone(WhisperBackbone.auto_class.from_config(config), tokenizer).eval()
        config = transformers.BartConfig(**common, **sides, dropout=dropout, init_std=0.2)
    else:
        gated = kind == "gated-t5"
        config = transformers.T5Config(
            **common,
            d_kv=8,
            d_ff=48,
            num_layers=2,
            num_heads=3,
            dropout_rate=dropout,
            decoder_start_token_id=1,
            feed_forward_proj="gated-gelu" if gated else "relu",
            tie_word_embeddings=not gated,
        )
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if kind == "gated-t5":
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 5)
    return Pretrained(model, tokenizer).eval()


@cache
def _noise_file():
    file = tempfile.NamedTemporaryFile()  # noqa: SIM115
    file.write(np.random.default_rng(0).standard_normal((10_000, BINS)).astype("<f2").tobytes())
    file.flush()
    return file


def make_example(name, block_count, summary="w1 w2 w3"):
    """Blocks of uneven length, with both text and frames, so that either backbone reads them."""
    random = Random(name)
    blocks = [
        Block(
            name,
            index,
            " ".join(random.choices(WORDS, k=random.randint(2, 20))),
            StoredFrames(
                _noise_file().name, BINS, random.randint(0, 9000), random.randint(20, 140)
            ),
        )
        for index in range(block_count)
    ]
    return Example(name, blocks, [summary])
