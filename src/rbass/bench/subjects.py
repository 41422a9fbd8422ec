"""An untrained conformer, and noise for it to read. Neither changes the work that is timed."""

from collections.abc import Iterator

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from rbass.bass.backbones.conformer import SPECIAL_TOKENS, Conformer
from rbass.bass.blocks import Block
from rbass.params import ConformerParams

FEATURES = 43
BLOCK_FRAMES = 1000
OUTPUT_TOKENS = 60
PAPER = ConformerParams()


def conformer(size: ConformerParams) -> Conformer:
    """Its tokens are numbers, written out."""
    tokens = [*SPECIAL_TOKENS, *map(str, range(len(SPECIAL_TOKENS), size.vocabulary))]
    tokenizer = Tokenizer(models.WordLevel({token: n for n, token in enumerate(tokens)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    torch.manual_seed(0)
    return Conformer(size, tokenizer, {"mean": [0.0] * FEATURES, "std": [1.0] * FEATURES})


@torch.no_grad()
def endless_conformer(size: ConformerParams, device: torch.device) -> Conformer:
    """It never ends a text, so that every search runs to its limit."""
    backbone = conformer(size)
    backbone.decoder.output_layer.bias[backbone.end_token] = -1e4
    return backbone.to(device).eval()


def noise_blocks(recording: int, count: int) -> Iterator[Block]:
    random = np.random.default_rng(recording)
    for index in range(count):
        frames = random.standard_normal((BLOCK_FRAMES, FEATURES), np.float32)
        yield Block(str(recording), index, "", frames)
