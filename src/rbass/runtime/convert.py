"""Converts a hub model for CTranslate2. Whisper and BERT need only NumPy for that."""

import shutil
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars
from safetensors import safe_open
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from rbass.runtime.extras import require_extra
from rbass.runtime.models import run_converter
from rbass.storage.files import read_json

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# A layer's query, key, value, output and their norm; then its feed-forward part and its norm.
_WHISPER_ATTENTION = "{0}.q_proj {0}.k_proj {0}.v_proj {0}.out_proj {0}_layer_norm"
_WHISPER_LAYER = _WHISPER_ATTENTION.format("self_attn") + " fc1 fc2 final_layer_norm"
_DISTILBERT_LAYER = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm "
    "ffn.lin1 ffn.lin2 output_layer_norm"
)
_BERT_LAYER = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)


class _Weights(dict[str, np.ndarray]):
    """Fills in the parts of CTranslate2's model specs."""

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers on one input become one."""
        spec.weight = np.concatenate([self[f"{name}.weight"] for name in names])
        zeros = np.zeros(len(spec.weight) // len(names), spec.weight.dtype)
        spec.bias = np.concatenate([self.get(f"{name}.bias", zeros) for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def layers(self, stack: Any, prefix: str, parts: str) -> None:
        for number, layer in enumerate(stack.layer):
            named = partial(_named, f"{prefix}.{number}")
            *inputs, output, norm, first, second, last_norm = named(parts)
            self._attention(layer.self_attention, norm, inputs, [output])
            self.linear(layer.ffn.linear_0, first)
            self.linear(layer.ffn.linear_1, second)
            self.norm(layer.ffn.layer_norm, last_norm)
            if hasattr(layer, "attention"):
                query, key, value, output, norm = named(_WHISPER_ATTENTION.format("encoder_attn"))
                self._attention(layer.attention, norm, [query], [key, value], [output])

    def _attention(self, spec: Any, norm: str, *groups: list[str]) -> None:
        self.norm(spec.layer_norm, norm)
        for linear, names in zip(spec.linear, groups, strict=True):
            self.linear(linear, *names)


def _named(prefix: str, names: str) -> list[str]:
    return [f"{prefix}.{name}" for name in names.split()]


def _whisper(specs: Any, config: Any, weights: _Weights, tokens: list[str], out: Path) -> Any:
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = specs.WhisperSpec(
        config["encoder_layers"], config["encoder_attention_heads"], layers, heads
    )
    for name, stack in ("encoder", spec.encoder), ("decoder", spec.decoder):
        weights.layers(stack, f"{name}.layers", _WHISPER_LAYER)
        weights.norm(stack.layer_norm, f"{name}.layer_norm")
        stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = words = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", words)
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    # The languages' tokens lie between these two.
    spec.config.lang_ids = [
        *range(tokens.index("<|startoftranscript|>") + 1, tokens.index("<|translate|>"))
    ]
    later_heads = [*product(range(layers // 2, layers), range(heads))]
    spec.config.alignment_heads = config.get("alignment_heads") or later_heads
    spec.register_vocabulary(
        tokens + [f"<|{n / 50:.2f}|>" for n in range(len(words) - len(tokens))]
    )
    return spec


def _bert(specs: Any, config: Any, weights: _Weights, tokens: list[str], out: Path) -> Any:
    """Or DistilBERT. The head that predicts a masked word is saved beside it."""
    if config["model_type"] == "bert":
        size, layers = (
            (config["num_hidden_layers"], config["num_attention_heads"]),
            ("encoder.layer", _BERT_LAYER),
        )
        dense, norm, bias = _named("cls.predictions", "transform.dense transform.LayerNorm bias")
    else:
        size, layers = (
            (config["n_layers"], config["n_heads"]),
            ("transformer.layer", _DISTILBERT_LAYER),
        )
        dense, norm, bias = "vocab_transform", "vocab_layer_norm", "vocab_projector.bias"
    stack = specs.TransformerEncoderSpec(
        *size, pre_norm=False, activation=specs.Activation.GELU, layernorm_embedding=True
    )
    weights.layers(stack, *layers)
    weights.norm(stack.layernorm_embedding, "embeddings.LayerNorm")
    stack.embeddings[0].weight = words = weights["embeddings.word_embeddings.weight"]
    # All our tokens are of the first type.
    first_type = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))[0]
    stack.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"] + first_type
    )
    stack.scale_embeddings = False
    head = {"words": words, "bias": weights[bias]}
    for (ours, theirs), part in product([("dense", dense), ("norm", norm)], ["weight", "bias"]):
        head[f"{ours}.{part}"] = weights[f"{theirs}.{part}"]
    (out / "head.safetensors").write_bytes(save(head))
    spec = specs.TransformerEncoderModelSpec(stack)
    spec.config.unk_token, spec.config.layer_norm_epsilon = "[UNK]", 1e-12
    spec.register_vocabulary(tokens)
    return spec


_SPECS: dict[str, Callable[..., Any]] = {
    "whisper": _whisper,
    "bert": _bert,
    "distilbert": _bert,
}


def convert(name: str, out: Path) -> None:
    disable_progress_bars()
    wanted = [*_FILES, "generation_config.json"]
    folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=wanted))
    config = read_json(folder / "config.json")
    if not _is_plain(folder, config):
        return _convert_with_torch(name, out)
    if (generation := folder / "generation_config.json").exists():
        config |= read_json(generation)
    from ctranslate2 import specs

    weights = _Weights()
    for key, array in load_file(folder / "model.safetensors").items():
        key = key.removeprefix("model.").removeprefix(f"{config['model_type']}.")
        weights[key.replace(".gamma", ".weight").replace(".beta", ".bias")] = array
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    out.mkdir()
    spec = _SPECS[config["model_type"]](
        specs, config, weights, sorted(vocabulary, key=vocabulary.__getitem__), out
    )
    spec.validate()
    spec.optimize("int8")
    spec.save(str(out))
    shutil.copyfile(folder / "tokenizer.json", out / "tokenizer.json")


def _is_plain(folder: Path, config: dict[str, Any]) -> bool:
    """Whether the specs above describe it, and NumPy can hold its weights."""
    if config.get("model_type") not in _SPECS or not all((folder / f).is_file() for f in _FILES):
        return False
    with safe_open(folder / "model.safetensors", "numpy") as file:
        halved = any(file.get_slice(key).get_dtype() == "BF16" for key in file.keys())  # noqa: SIM118
    return not halved and config.get("activation_function", "gelu") == "gelu"


def _convert_with_torch(name: str, out: Path) -> None:
    require_extra("score", f"{name}: converting this kind of model")
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer, logging

    logging.set_verbosity_error()
    TransformersConverter(name).convert(str(out), quantization="int8")
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(out / "tokenizer.json"))


if __name__ == "__main__":
    run_converter(convert)
