"""Our search against ESPnet's `BatchBeamSearch`, in fp32, on the same decoder and memory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from espnet2.asr.decoder.transformer_decoder import TransformerDecoder
from espnet2.legacy.nets.batch_beam_search import BatchBeamSearch
from espnet2.legacy.nets.scorers.length_bonus import LengthBonus
from torch import Tensor

from rbass.bass.backbones.conformer import Conformer
from rbass.bass.decoding.search import Search
from rbass.bass.encodings import frozen_encoder
from rbass.bench.measure import compare, measure
from rbass.bench.subjects import OUTPUT_TOKENS, PAPER, endless_conformer, noise_blocks
from rbass.nn.device import Runtime
from rbass.params import ConformerParams, SearchParams

_WARM_UP_TOKENS = 3


def run(beams: Sequence[int], repeats: int, size: ConformerParams = PAPER) -> dict[str, Any]:
    runtime = Runtime.choose("fp32")
    backbone = endless_conformer(size, runtime.device)
    blocks = frozen_encoder(backbone, runtime)(list(noise_blocks(0, 4)))
    search, stock = Search(backbone, runtime, 1), espnet_search(backbone)

    def ours(memory: Sequence[Tensor], params: SearchParams) -> list[int]:
        # Copies, so that their keys and values are computed inside the timing.
        return search([[part.clone() for part in memory]], params)[0].tokens

    def case(beam: int, count: int) -> dict[str, Any]:
        params, memory = SearchParams(beam=beam, max_tokens=OUTPUT_TOKENS), blocks[:count]
        found: dict[str, list[int]] = {}
        sides = {
            "espnet": lambda: found.update(espnet=stock(memory, params)),
            "rbass": lambda: found.update(rbass=ours(memory, params)),
        }
        short = params.model_copy(update={"max_tokens": _WARM_UP_TOKENS})
        seconds = measure(sides, repeats, {"espnet": partial(stock, memory, short)})
        return {
            "beam": beam,
            "blocks": count,
            **compare(seconds, "espnet", "rbass"),
            "tokens": len(found["rbass"]),
            "same_tokens": found["espnet"] == found["rbass"],
        }

    cases = [case(beam, count) for beam in sorted(beams, reverse=True) for count in (4, 1)]
    return {
        "ratio": cases[0]["ratio"],
        "spread": cases[0]["spread"],
        "precision": runtime.precision,
        "weights": "untrained",
        "cases": cases,
    }


def espnet_search(backbone: Conformer) -> Callable[[Sequence[Tensor], SearchParams], list[int]]:
    """Set up as `espnet2.bin.asr_inference` does it, without CTC or a language model."""
    size, vocabulary = backbone.size, backbone.tokenizer.get_vocab_size()
    decoder = TransformerDecoder(
        vocabulary, size.width, size.decoder_heads, size.feed_forward, size.decoder_layers
    )
    decoder.load_state_dict(backbone.decoder.state_dict())
    decoder.to(backbone.device).eval()

    @torch.no_grad()
    def search(memory: Sequence[Tensor], params: SearchParams) -> list[int]:
        stock = BatchBeamSearch(
            scorers={"decoder": decoder, "length_bonus": LengthBonus(vocabulary)},
            weights={"decoder": 1.0, "length_bonus": params.length_bonus},
            beam_size=params.beam,
            vocab_size=vocabulary,
            sos=backbone.start_token,
            eos=backbone.end_token,
            pre_beam_score_key="full",
        )
        best = stock(torch.cat(list(memory)), maxlenratio=-params.max_tokens)[0]
        return [token for token in best.yseq.tolist() if token != backbone.end_token]

    return search
