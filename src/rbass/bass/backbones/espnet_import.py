"""Turns an ESPnet2 recogniser's folder into our conformer."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from rbass.bass.backbones.conformer import SPECIAL_TOKENS, Conformer, Layout
from rbass.bass.backbones.espnet_config import EspnetConfig, find_files, read_config
from rbass.bass.backbones.sentence_pieces import UNKNOWN, SentencePieces
from rbass.errors import InputError
from rbass.params import ConformerParams, parse_as
from rbass.runtime.progress import say

# In the checkpoint's deviations. Another scale of samples or of logarithm moves a mean by more.
_LARGEST_SHIFT = 2.0
_MOST_UNKNOWN = 0.2


def import_recogniser(folder: Path, training: ConformerParams, corpus: dict[str, Any]) -> Conformer:
    """Only dropout and SpecAugment are `training`'s. `corpus` has its features' statistics."""
    config_file, weights_file = find_files(folder)
    config = read_config(config_file)
    weights = _read_weights(weights_file)
    # ESPnet too replaces what feats_stats.npz gives by these.
    statistics = {name: weights[f"normalize.{name}"].tolist() for name in ("mean", "std")}
    _check_features(config_file, config, statistics, corpus)
    encoder, decoder = config.encoder_conf, config.decoder_conf
    size = training.model_dump() | {
        "width": encoder.output_size,
        "encoder_layers": encoder.num_blocks,
        "encoder_heads": encoder.attention_heads,
        "decoder_layers": decoder.num_blocks,
        "decoder_heads": decoder.attention_heads,
        "feed_forward": encoder.linear_units,
        "kernel": encoder.cnn_module_kernel,
        "vocabulary": len(config.token_list),
    }
    backbone = Conformer(
        parse_as(ConformerParams, size, config_file),
        _read_vocabulary(folder, config_file, config),
        corpus | statistics,
        Layout(encoder.macaron_style, encoder.rel_pos_type == "legacy", decoder.linear_units),
    )
    try:
        # ESPnet's modules rename the weights of its older versions as they load.
        backbone.load_state_dict(
            {
                name: each
                for name, each in weights.items()
                if name.startswith(("encoder.", "decoder."))
            }
        )
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()[:160]
        raise InputError(f"{weights_file}: does not fit {config_file.name} ({cause})") from None
    return backbone.eval()


def check_vocabulary(folder: Path, backbone: Conformer, summaries: Iterable[str]) -> None:
    """The model could never learn to write what its vocabulary lacks."""
    unknown_token = backbone.tokenizer.token_to_id(UNKNOWN)
    unknown = total = 0
    for tokens in map(backbone.tokenize, summaries):
        unknown += sum(token == unknown_token for token in tokens)
        total += len(tokens)
    if unknown:
        message = f"{folder}: its vocabulary lacks {unknown / total:.1%} of the summaries' tokens"
        if unknown > _MOST_UNKNOWN * total:
            raise InputError(message)
        say(message)


def _read_weights(path: Path) -> dict[str, Tensor]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # A damaged file can raise nearly anything in the unpickler.
        raise InputError(f"{path}: damaged, or holds more than weights") from None
    needed = ("normalize.mean", "normalize.std")
    if not (isinstance(weights, dict) and all(torch.is_tensor(weights.get(key)) for key in needed)):
        raise InputError(f"{path}: not the weights of an ESPnet2 recogniser with global_mvn")
    return weights


def _read_vocabulary(folder: Path, config_file: Path, config: EspnetConfig) -> SentencePieces:
    # By name, and only in the folder: the config's path is the recipe's, and DVC would miss it.
    name = Path(config.bpemodel).name
    found = [path for path in folder.rglob("*") if path.name == name and path.is_file()]
    if len(found) != 1:
        raise InputError(
            f"{folder}: has {len(found)} files named {name}; it needs a copy of {config.bpemodel}"
        )
    if missing := set(SPECIAL_TOKENS) - set(config.token_list):
        raise InputError(f"{config_file}: token_list lacks {', '.join(sorted(missing))}")
    try:
        pieces = SentencePieces(found[0].read_bytes(), config.token_list)
    except RuntimeError:
        raise InputError(f"{found[0]}: not a SentencePiece model") from None
    for token in config.token_list:
        if token not in SPECIAL_TOKENS and not pieces.is_piece(token):
            raise InputError(
                f"{found[0]}: not the model of {config_file.name}, as it lacks {token!r}"
            )
    return pieces


def _check_features(
    config_file: Path, config: EspnetConfig, trained: dict[str, Any], corpus: dict[str, Any]
) -> None:
    if config.frontend and corpus.get("computed"):
        raise InputError(
            f"{config_file}: trained on ESPnet's own frontend, which rbass does not compute; "
            "give the corpus as that frontend's features"
        )
    if len(trained["mean"]) != len(corpus["mean"]):
        raise InputError(
            f"{config_file}: trained on {len(trained['mean'])} values a frame, where the corpus's "
            f"features have {len(corpus['mean'])}"
        )
    shifts = torch.tensor(corpus["mean"]) - torch.tensor(trained["mean"])
    if (shift := float((shifts / torch.tensor(trained["std"])).abs().median())) > _LARGEST_SHIFT:
        raise InputError(
            f"{config_file}: trained on another kind of features; the corpus's means lie "
            f"{shift:.1f} deviations from its own"
        )
