"""Makes a GGUF file of a hub model: its own, or its weights in four bits. It needs no torch."""

import shutil
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf.utility import LocalTensor, SafetensorsLocal
from huggingface_hub import hf_hub_download, list_repo_files, snapshot_download
from tokenizers import Tokenizer

from rbass.errors import InputError
from rbass.runtime.models import run_converter
from rbass.storage.files import read_json

_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
    "granite": gguf.MODEL_ARCH.GRANITE,
}
_SETTINGS = {
    "max_position_embeddings": "context_length",
    "hidden_size": "embedding_length",
    "intermediate_size": "feed_forward_length",
    "num_hidden_layers": "block_count",
    "num_attention_heads": "head_count",
    "num_key_value_heads": "head_count_kv",
    "rms_norm_eps": "layer_norm_rms_eps",
    "rope_theta": "rope_freq_base",
    "attention_multiplier": "attention_scale",
    "embedding_multiplier": "embedding_scale",
    "residual_multiplier": "residual_scale",
    "logits_scaling": "logit_scale",
}
# llama.cpp knows the ways of cutting text into words by name. Here they go by their first step.
_PRE_TOKENIZERS = {"Digits": "smollm", "ByteLevel": "gpt-2", "Split": "llama-bpe"}
# A template that tells the model the date would make each day's notes differ.
_NO_DATE = "{%- macro strftime_now(form) -%}unknown{%- endmacro -%}"
_ROWS_AT_ONCE = 1024


def convert(name: str, out: Path) -> None:
    if not Path(name).is_dir() and (ready := _four_bit_file(name)):
        shutil.move(hf_hub_download(name, ready, local_dir=out.parent), out)
        return
    folder = _files(name, "*.json", "*.jinja")
    config, cutting = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    step = cutting["pre_tokenizer"] or {}
    pre_tokenizer = _PRE_TOKENIZERS.get(step.get("pretokenizers", [step])[0].get("type"))
    architecture = _ARCHITECTURES.get(config["model_type"])
    if not (architecture and pre_tokenizer and "rope_theta" in config) or config.get(
        "rope_scaling"
    ):
        raise InputError(f"{name}: cannot convert this kind of model; name a GGUF file of it")
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[architecture])
    for theirs in _SETTINGS.keys() & config.keys():
        getattr(writer, f"add_{_SETTINGS[theirs]}")(config[theirs])
    writer.add_tokenizer_pre(pre_tokenizer)
    _add_vocabulary(writer, folder, config["vocab_size"])
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for file in sorted(_files(name, "model*.safetensors").glob("model*.safetensors")):
        for key, tensor in SafetensorsLocal(file).tensors.items():
            weights, kind = _converted(key, tensor, config)
            if not (known := names.get_name(key, (".weight", ".bias"))):
                raise ValueError(f"llama.cpp has no use for its {key}")
            writer.add_tensor(known, weights, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _four_bit_file(name: str) -> str | None:
    files = list_repo_files(name)
    endings = ("q4_0.gguf", "q4_k_m.gguf")
    return next((each for end in endings for each in files if each.lower().endswith(end)), None)


def _files(name: str, *patterns: str) -> Path:
    return Path(
        name if Path(name).is_dir() else snapshot_download(name, allow_patterns=[*patterns])
    )


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    kinds = [gguf.TokenType.NORMAL] * size
    for number, added in tokenizer.get_added_tokens_decoder().items():
        kinds[number] = gguf.TokenType.CONTROL if added.special else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([tokenizer.id_to_token(n) or f"[PAD{n}]" for n in range(size)])
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True)
    if not isinstance(special.chat_template, str):
        raise ValueError("it has no chat template")
    special.chat_template = _NO_DATE + special.chat_template
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)


def _converted(key: str, tensor: LocalTensor, config: Any) -> tuple[np.ndarray, Kind]:
    stored, data = Kind[tensor.dtype], np.asarray(tensor.mmap_bytes())
    if len(tensor.shape) == 1:
        return gguf.dequantize(data, stored), Kind.F32
    rows = data.reshape(tensor.shape[0], -1)
    if key.endswith(("q_proj.weight", "k_proj.weight")):
        # llama.cpp rotates a head's neighbouring values, and transformers its two halves.
        half = config["hidden_size"] // config["num_attention_heads"] // 2
        rows = rows.reshape(-1, 2, half, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
    kind = Kind.Q4_0 if ".layers." in key else Kind.Q8_0
    parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    return np.concatenate([gguf.quantize(gguf.dequantize(p, stored), kind) for p in parts]), kind


if __name__ == "__main__":
    run_converter(convert)
