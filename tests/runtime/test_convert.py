"""Our conversion without torch, against CTranslate2's own and transformers' results."""

import ctranslate2
import numpy as np
import pytest
import torch
import transformers
from ctranslate2.converters import TransformersConverter
from support.recordings import TINY
from support.studies import WORDS, tiny_encoder

from rbass.errors import InputError
from rbass.runtime.convert import convert
from rbass.runtime.models import converted
from rbass.storage.files import read_json
from rbass.text import masked_lm


def test_the_weights_are_those_of_ctranslate2s_converter(tmp_path):
    convert(TINY, ours := tmp_path / "ours")
    TransformersConverter(TINY).convert(str(theirs := tmp_path / "theirs"), quantization="int8")
    assert read_json(ours / "config.json").items() <= read_json(theirs / "config.json").items()
    assert (ours / "model.bin").read_bytes() == (theirs / "model.bin").read_bytes()
    assert read_json(ours / "vocabulary.json") == read_json(theirs / "vocabulary.json")


@pytest.mark.parametrize("family", ["Bert", "DistilBert"])
@torch.no_grad()
def test_a_masked_model_gives_transformers_logits(family, tmp_path, monkeypatch):
    monkeypatch.setenv("RBASS_CACHE", str(tmp_path / "cache"))
    name = tiny_encoder(tmp_path / "model")
    size = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(WORDS) + 9, initializer_range=0.2, **size
    )
    model = getattr(transformers, f"{family}ForMaskedLM")(config).eval()
    model.save_pretrained(name)
    *_, head = masked_lm._load(name)
    # In fp32, as int8 sums of weights this large overflow on a CPU without VNNI.
    encoder = ctranslate2.Encoder(str(converted(name)), compute_type="float32")
    ids = [[1, 5, 6, 7, 2]]
    found = masked_lm._logits(np.array(encoder.forward_batch(ids).last_hidden_state)[0], head)
    expected = model(torch.tensor(ids)).logits[0].numpy()
    assert np.abs(found - expected).mean() < 0.05 * expected.std()


@pytest.mark.parametrize("changes", [{"activation_function": "relu"}, {"dtype": torch.bfloat16}])
def test_another_kind_of_model_is_converted_with_torch(tmp_path, changes):
    transformers.AutoModelForSpeechSeq2Seq.from_pretrained(TINY, **changes).save_pretrained(
        tmp_path
    )
    transformers.AutoTokenizer.from_pretrained(TINY).save_pretrained(tmp_path)
    convert(str(tmp_path), tmp_path / "out")
    assert read_json(tmp_path / "out/config.json")["loader"].endswith("Loader")
    assert ctranslate2.models.Whisper(str(tmp_path / "out")).is_multilingual


def test_a_folder_without_a_model_is_refused_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setenv("RBASS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=r"empty: cannot load the model"):
        converted(str(tmp_path / "empty"))
