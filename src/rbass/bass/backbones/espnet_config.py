"""The part of an ESPnet2 recogniser's config.yaml that our conformer can represent.

The defaults are ESPnet's, as its config holds only the settings that a recipe changed.
"""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from rbass.errors import InputError, describe
from rbass.storage.files import read_lines

# What ESPnet's asr.sh decodes with, unless told otherwise.
_USUAL_WEIGHTS = "valid.acc.ave.pth"
_TRAINER_STATE = "checkpoint.pth"
# These change how a model trains, or how fast it runs, and never what it computes.
_TRAINING_ONLY = (
    "dropout_rate",
    "layer_drop_rate",
    "stochastic_depth_rate",
    "interctc_layer_idx",
    "gradient_checkpoint_layers",
    "use_flash_attn",
    "use_sdpa",
    "padding_idx",
    "positionwise_conv_kernel_size",
)


class _Stack(BaseModel):
    model_config = ConfigDict(extra="forbid")

    attention_heads: PositiveInt = 4
    linear_units: PositiveInt = 2048
    num_blocks: PositiveInt = 6
    normalize_before: Literal[True] = True
    concat_after: Literal[False] = False
    qk_norm: Literal[False] = False

    @model_validator(mode="before")
    @classmethod
    def _without_training(cls, settings: Any) -> Any:
        if not isinstance(settings, dict):
            return settings
        return {
            key: each for key, each in settings.items() if not str(key).endswith(_TRAINING_ONLY)
        }


class _Encoder(_Stack):
    output_size: PositiveInt = 256
    cnn_module_kernel: PositiveInt = 31
    macaron_style: bool = False
    rel_pos_type: Literal["legacy", "latest"] = "legacy"
    input_layer: Literal["conv2d"] = "conv2d"
    positionwise_layer_type: Literal["linear"] = "linear"
    pos_enc_layer_type: Literal["rel_pos", "legacy_rel_pos"] = "rel_pos"
    selfattention_layer_type: Literal["rel_selfattn", "legacy_rel_selfattn"] = "rel_selfattn"
    activation_type: Literal["swish"] = "swish"
    use_cnn_module: Literal[True] = True
    zero_triu: Literal[False] = False
    interctc_use_conditioning: Literal[False] = False
    ctc_trim: Literal[False] = False
    max_pos_emb_len: Literal[5000] = 5000


class _Decoder(_Stack):
    input_layer: Literal["embed"] = "embed"
    use_output_layer: Literal[True] = True


class _Normalization(BaseModel):
    norm_means: Literal[True] = True
    norm_vars: Literal[True] = True


class _Frontend(BaseModel):
    fs: PositiveInt = 16_000
    hop_length: PositiveInt = 128

    @field_validator("fs", mode="before")
    @classmethod
    def _in_hertz(cls, rate: Any) -> Any:
        """asr.sh writes 16k."""
        thousands = isinstance(rate, str) and rate.lower().endswith("k")
        return round(float(rate[:-1]) * 1000) if thousands else rate


class _Model(BaseModel):
    # At 1, ESPnet keeps no decoder.
    ctc_weight: Annotated[float, Field(lt=1)] = 0.5
    sym_sos: Literal["<sos/eos>"] = "<sos/eos>"
    sym_eos: Literal["<sos/eos>"] = "<sos/eos>"
    lang_token_id: Literal[-1] = -1


class _Parts(BaseModel):
    model: Literal["espnet"] = "espnet"
    frontend: Literal["default"] | None = None
    normalize: Literal["global_mvn"]
    preencoder: None = None
    encoder: Literal["conformer"]
    postencoder: None = None
    decoder: Literal["transformer"]
    token_type: Literal["bpe"]
    use_adapter: Literal[False] = False


class EspnetConfig(_Parts):
    encoder_conf: _Encoder
    decoder_conf: _Decoder
    normalize_conf: _Normalization
    model_conf: _Model
    token_list: list[str]
    bpemodel: str
    frontend_conf: _Frontend | None = None

    @property
    def frame_shift(self) -> float | None:
        """In seconds. Without a frontend, the model does not say."""
        frontend = self.frontend_conf or _Frontend()
        return frontend.hop_length / frontend.fs if self.frontend else None


def find_files(folder: Path) -> tuple[Path, Path]:
    """The config and the weights, of a packed model or of an experiment."""
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder; asr.checkpoint names the one with config.yaml")
    if (meta := folder / "meta.yaml").is_file():
        match read_espnet_yaml(meta):
            case {
                "yaml_files": {"asr_train_config": str(config)},
                "files": {"asr_model_file": str(weights)},
            }:
                return folder / config, folder / weights
        raise InputError(f"{meta}: names no asr_train_config and asr_model_file")
    names = {path.name for path in folder.glob("*.pth")} - {_TRAINER_STATE}
    if _USUAL_WEIGHTS not in names and len(names) != 1:
        raise InputError(
            f"{folder}: has {len(names)} .pth files of weights; leave one, or link "
            f"{_USUAL_WEIGHTS} to the one to use"
        )
    return folder / "config.yaml", folder / (names.pop() if len(names) == 1 else _USUAL_WEIGHTS)


def read_config(path: Path) -> EspnetConfig:
    settings = read_espnet_yaml(path)
    try:
        # First alone: the settings of another kind of encoder would be a page of faults.
        _Parts.model_validate(settings)
        return EspnetConfig.model_validate(settings)
    except ValidationError as error:
        problems = describe(error, "not supported").replace("Input should", "must")
        raise InputError(
            f"{path}: not a model that rbass's conformer can hold ({problems})"
        ) from None


def read_espnet_yaml(path: Path) -> dict[str, Any]:
    try:
        # YAML 1.1, as ESPnet writes it: under 1.2, a token such as 09 would be a number.
        settings = yaml.safe_load("\n".join(read_lines(path)))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not plain YAML ({' '.join(str(error).split())})") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: holds no settings")
    return settings
