"""Recognisers that ESPnet's own task trains and saves, against what we make of them."""

import os
import shutil
from contextlib import chdir
from random import Random
from unittest import mock

import numpy as np
import pytest
import sentencepiece
import torch
import yaml
from support.helpers import ROOT, make_job, write_manifest
from support.models import BINS, FP32
from typeguard import suppress_type_checks

from rbass.bass.backbones.espnet_import import check_vocabulary, import_recogniser
from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.corpus.cutting import Piece, cut_blocks
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.projects import parse_pipeline
from rbass.experiments.summarizer.params import BassParams
from rbass.experiments.summarizer.stages import asr, bass, blocks, features
from rbass.experiments.summarizer.stages.corpus import run as run_corpus
from rbass.experiments.summarizer.stored import read_recordings
from rbass.params import AsrParams, BlockParams, ConformerParams, FeatureParams, SearchParams
from rbass.storage.files import read_json
from rbass.storage.yaml_files import read_yaml
from rbass.workflow import to_dvc

# Under YAML 1.2, 09 is a number.
WORDS = ["PAINT", "THE", "FENCE", "09", "NO"]
CORPUS = {"mean": [10.0] * BINS, "std": [1.0] * BINS, "computed": None}
SMALL = {"attention_heads": 2, "linear_units": 48, "num_blocks": 2, "dropout_rate": 0.0}
ENCODERS = {
    "latest": {"macaron_style": True, "rel_pos_type": "latest"},
    "espnet's defaults": {},
}


def spoken(number):
    """Each word raises its own bin for a while."""
    random = Random(number)
    said = random.sample(range(len(WORDS)), random.randint(2, 4))
    levels = np.repeat(np.eye(BINS)[said], random.randint(23, 30), axis=0)
    frames = 10 + 4 * levels + np.random.default_rng(number).normal(0, 0.5, levels.shape)
    return " ".join(WORDS[each] for each in said), frames.astype(np.float32)


def train_with_espnet(encoder):
    """The steps of asr.sh, in the working directory."""
    from espnet2.tasks.asr import ASRTask

    texts = []
    with open("text", "w") as text, open("feats.scp", "w") as listed, open("shape", "w") as shape:
        for number in range(32):
            words, frames = spoken(number)
            texts.append(words)
            np.save(f"{number}.npy", frames)
            print(number, words, file=text)
            print(number, f"{number}.npy", file=listed)
            print(number, len(frames), file=shape)
    frames = np.concatenate([spoken(number)[1] for number in range(32)])
    np.savez("feats_stats.npz", count=len(frames), sum=frames.sum(0), sum_square=(frames**2).sum(0))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_prefix="bpe",
        vocab_size=22,
        minloglevel=2,
        hard_vocab_limit=False,
        user_defined_symbols="09",
    )
    with open("bpe.vocab") as vocabulary:
        pieces = [line.split()[0] for line in vocabulary][3:]
    with open("tokens.txt", "w") as tokens:
        print("<blank>", "<unk>", *pieces, "<sos/eos>", sep="\n", file=tokens)
    config = {
        "encoder": "conformer",
        "encoder_conf": SMALL | {"output_size": 32, "cnn_module_kernel": 7} | encoder,
        "decoder": "transformer",
        "decoder_conf": SMALL | {"linear_units": 40, "num_blocks": 1},
        "normalize": "global_mvn",
        "normalize_conf": {"stats_file": "feats_stats.npz"},
        "model_conf": {"report_cer": False, "report_wer": False},
        "optim": "adam",
        "optim_conf": {"lr": 0.01},
        "best_model_criterion": [["valid", "acc", "max"]],
    }
    with open("train.yaml", "w") as file:
        yaml.safe_dump(config, file)
    command = (
        f"--config train.yaml --output_dir exp --input_size {BINS} --token_list tokens.txt "
        "--token_type bpe --bpemodel bpe.model --max_epoch 2 --num_iters_per_epoch 20 "
        "--keep_nbest_models 2 --batch_type sorted --batch_size 8 --num_workers 0 "
        "--use_matplotlib false --use_tensorboard false --num_att_plot 0 --log_level ERROR"
    )
    for split in ("train", "valid"):
        command += f" --{split}_shape_file shape"
        for data in ("feats.scp,speech,npy", "text,text,text"):
            command += f" --{split}_data_path_and_name_and_type {data}"
    # ESPnet's collation reuses a name for another type, which newer typeguards refuse.
    with suppress_type_checks():
        ASRTask.main(cmd=command.split())
    shutil.copy("bpe.model", "exp")


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp("recipe") for name in ENCODERS}
    for name, folder in folders.items():
        with chdir(folder):
            train_with_espnet(ENCODERS[name])
    return folders


@pytest.fixture
def experiment(recipes, tmp_path):
    return shutil.copytree(recipes["latest"] / "exp", tmp_path / "exp", symlinks=True)


def imported(folder, corpus=CORPUS):
    return import_recogniser(folder, ConformerParams(), corpus)


def edit_config(folder, changes):
    config = yaml.safe_load((folder / "config.yaml").read_text())
    for key, value in changes.items():
        config[key] = config[key] | value if isinstance(value, dict) else value
    (folder / "config.yaml").write_text(yaml.safe_dump(config))


@pytest.mark.parametrize("name", ENCODERS)
@torch.no_grad()
def test_the_bundle_gives_espnets_states_tokens_and_text(recipes, name, tmp_path):
    from espnet2.bin.asr_inference import Speech2Text

    with chdir(recipes[name]):
        theirs = Speech2Text(
            "exp/config.yaml",
            "exp/valid.acc.ave.pth",
            ctc_weight=0.0,
            beam_size=4,
            penalty=0.1,
            maxlenratio=-30,
        )
        theirs.tokenizer.text2tokens("")  # It opens its file on first use.
    Bundle(imported(recipes[name] / "exp"), BlockParams()).save(tmp_path)
    ours = Bundle.load(tmp_path, FP32).backbone
    utterances = [spoken(number) for number in range(100, 106)]
    encoded = ours.encode([Block("a", 0, *each) for each in utterances])
    found = Search(ours, FP32, 8)([[each] for each in encoded], SearchParams(max_tokens=30))
    for (words, frames), states, best in zip(utterances, encoded, found, strict=True):
        expected, _ = theirs.asr_model.encode(
            torch.tensor(frames)[None], torch.tensor([len(frames)])
        )
        torch.testing.assert_close(states, expected[0], atol=1e-4, rtol=0)
        text, _, tokens, _ = theirs(frames.copy())[0]
        assert (list(best.tokens), ours.detokenize(best.tokens)) == (tokens, text)
        pieces = theirs.tokenizer.text2tokens(f"{words} Ж")
        assert ours.tokenize(f"{words} ж".lower()) == theirs.converter.tokens2ids(pieces)
    assert len({tuple(best.tokens) for best in found}) > 2


def test_a_packed_model_and_older_names_of_weights_load(recipes, tmp_path):
    from espnet2.main_funcs.pack_funcs import pack

    weights = torch.load(recipes["latest"] / "exp/valid.acc.ave.pth")
    with chdir(recipes["latest"]):
        older = {name.replace("embed.out.", "embed.out.0."): each for name, each in weights.items()}
        torch.save(older, "older.pth")
        named = {"asr_model_file": "older.pth"}, {"asr_train_config": "exp/config.yaml"}
        pack(*named, tmp_path / "model.zip", ["bpe.model"])
    shutil.unpack_archive(tmp_path / "model.zip", tmp_path / "model")
    for name, tensor in imported(tmp_path / "model").state_dict().items():
        assert torch.equal(tensor, weights[name])


@pytest.mark.parametrize("max_seconds", [30.0, 0.1])
def test_the_stage_imports_and_bass_trains_on_from_it(experiment, tmp_path, max_seconds):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for number, split in enumerate(SPLITS):
        words, frames = spoken(number)
        np.save(corpus / f"{split}.npy", frames)
        record = {"id": split, "split": split, "features": f"{split}.npy", "summaries": [words]}
        write_manifest(corpus / f"{split}.jsonl", [record | {"transcript": [{"text": words}]}])
    jobs = {name: make_job(tmp_path / name) for name in ("features", "asr", "blocks", "bass")}
    out = {name: job.out for name, job in jobs.items()}
    with mock.patch.dict(os.environ, LOKY_MAX_CPU_COUNT="1"):
        features.run(jobs["features"], corpus, FeatureParams(), 4)
    features.merge(jobs["features"], FeatureParams())
    params = AsrParams(checkpoint=str(experiment), max_seconds=max_seconds)
    common = {"seed": 0, "precision": "fp32", "features": out["features"]}
    asr.run(
        jobs["asr"], corpus, blocks=BlockParams(), conformer=ConformerParams(), asr=params, **common
    )
    rates = read_json(out["asr"] / "wer.json")
    assert set(rates) == ({"val_wer", "test_wer"} if max_seconds > 1 else set())

    blocks.run(jobs["blocks"], corpus, BlockParams(), out["features"])
    bass.run(
        jobs["bass"], out["blocks"], BassParams(steps=2, batch_size=1), asr=out["asr"], **common
    )
    before, after = (Bundle.load(out[name] / "bundle", FP32).backbone for name in ("asr", "bass"))
    assert after.detokenize(after.tokenize("paint the fence")) == "PAINT THE FENCE"
    moved = (after.decoder.output_layer.weight - before.decoder.output_layer.weight).abs().max()
    assert 0 < moved < 0.01


def test_dvc_watches_the_folder():
    settings = read_yaml(ROOT / "params.yaml")
    settings["asr"]["checkpoint"] = "exp"
    stages = to_dvc.contents(parse_pipeline(settings, "params.yaml"))["stages"]
    assert [name for name in stages if "${asr.checkpoint}" in stages[name].get("deps", [])] == [
        "asr"
    ]


@pytest.mark.parametrize(
    ("frontend", "size"), [({"fs": "16k"}, 1250), ({"fs": 8000, "hop_length": 80}, 1000)]
)
def test_features_are_cut_at_the_frame_shift_of_the_models_frontend(
    experiment, tmp_path, frontend, size
):
    config = yaml.safe_load((experiment / "config.yaml").read_text())
    config |= {"frontend": "default", "frontend_conf": frontend}
    (experiment / "config.yaml").write_text(yaml.safe_dump(config))
    np.save(tmp_path / "a.npy", np.zeros((2500, BINS), np.float32))
    line = {"features": "a.npy", "text": [{"text": "a", "start": 0, "end": 1}], "summary": "s"}
    path = write_manifest(tmp_path / "m.jsonl", [line | {"id": s, "split": s} for s in SPLITS])
    settings = read_yaml(ROOT / "params.yaml")
    settings["corpus"], settings["asr"]["checkpoint"] = {"path": str(path)}, str(experiment)
    params, job = parse_pipeline(settings, "params.yaml"), make_job(tmp_path)
    run_corpus(job, **params.graph["corpus"].settings(params))
    recording = next(read_recordings(job.out, "test"))
    assert cut_blocks(recording, 2500, BlockParams())[0] == Piece("a", 0, size)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"encoder": "longformer"}, r"config.yaml: .*\(encoder: must be 'conformer'\)"),
        ({"encoder_conf": {"activation_type": "relu"}}, "activation_type: must be 'swish'"),
        ({"encoder_conf": {"novel": 1}}, "encoder_conf.novel: not supported"),
        ({"normalize": "utterance_mvn"}, "normalize: must be 'global_mvn'"),
        ({"model_conf": {"ctc_weight": 1.0}}, "ctc_weight: must be less than 1"),
        ({"token_type": "char"}, "token_type: must be 'bpe'"),
        ({"encoder_conf": {"attention_heads": 5}}, "config.yaml: width must be"),
        ({"encoder_conf": {"num_blocks": 3}}, "ave.pth: does not fit config.yaml .Missing"),
        ({"decoder_conf": {"linear_units": 8}}, "ave.pth: does not fit config.yaml .size"),
        ({"bpemodel": "data/other.model"}, "needs a copy of data/other.model"),
        ({"bpemodel": "config.yaml"}, "not a SentencePiece model"),
        ({"token_list": ["<blank>", "<unk>", "Ж", "<sos/eos>"]}, "bpe.model: .* lacks 'Ж'"),
        ({"token_list": ["<blank>", "<unk>"]}, "token_list lacks <sos/eos>"),
    ],
)
def test_a_model_that_we_cannot_hold_is_refused_in_one_line(experiment, changes, message):
    edit_config(experiment, changes)
    with pytest.raises(InputError, match=message) as refusal:
        imported(experiment)
    assert "\n" not in str(refusal.value)


def test_other_features_and_another_alphabet_are_refused(experiment):
    with pytest.raises(InputError, match="12 values a frame, where the corpus's features have 43"):
        imported(experiment, CORPUS | {"mean": [10.0] * 43})
    with pytest.raises(InputError, match="another kind of features"):
        imported(experiment, CORPUS | {"mean": [-8.0] * BINS})
    with pytest.raises(InputError, match=r"lacks 50.0% of the summaries' tokens"):
        check_vocabulary(experiment, imported(experiment), ["привет мир"])
    edit_config(experiment, {"frontend": "default"})
    with pytest.raises(InputError, match="ESPnet's own frontend"):
        imported(experiment, CORPUS | {"computed": FeatureParams().model_dump()})


def test_weights_are_never_guessed_and_no_code_runs(experiment, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (experiment / "valid.acc.ave.pth").unlink()
    with pytest.raises(InputError, match=r"leave one, or link valid\.acc\.ave\.pth"):
        imported(experiment)
    torch.save({"weight": MakesFolder()}, experiment / "valid.acc.ave.pth")
    with pytest.raises(InputError, match="holds more than weights"):
        imported(experiment)
    (experiment / "config.yaml").write_text(f"a: !!python/object/apply:os.mkdir [{tmp_path}/ran]")
    with pytest.raises(InputError, match=r"config\.yaml: not plain YAML"):
        imported(experiment)
    assert not (tmp_path / "ran").exists()
