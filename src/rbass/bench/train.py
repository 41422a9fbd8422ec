"""Our recogniser training against ESPnet's model and trainer at their defaults."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched, count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from espnet2.tasks.asr import ASRTask
from espnet2.train.distributed_utils import DistributedOption
from espnet2.train.reporter import Reporter
from espnet2.train.trainer import Trainer

from rbass.bass.backbones.conformer import SPECIAL_TOKENS
from rbass.bass.blocks import Block, Example
from rbass.bench.measure import compare, measure
from rbass.bench.subjects import BLOCK_FRAMES, FEATURES, PAPER, conformer
from rbass.features.frames import FEATURE_TYPE, FRAMES_PER_SECOND, StoredFrames, load_all
from rbass.nn.device import Runtime
from rbass.nn.padding import pad
from rbass.params import AsrParams, ConformerParams, Precision
from rbass.training.recognition import Recognition
from rbass.training.trainer import Stepper

_BATCH_SIZE = 4
# One pool of `Batches`, so that a round of steps is exactly one epoch.
_STEPS = 8
_FRAMES_PER_TOKEN = 20
_PARAMS = AsrParams(steps=100_000, batch_size=_BATCH_SIZE)


def run(repeats: int, precision: Precision, size: ConformerParams = PAPER) -> dict[str, Any]:
    runtime = Runtime.choose(precision)
    with TemporaryDirectory() as folder:
        utterances = _utterances(Path(folder, "frames"), size.vocabulary)
        sides = {
            "espnet": _espnet_steps(utterances, size, runtime, Path(folder)),
            "rbass": _our_steps(utterances, size, runtime),
        }
        seconds = measure(
            {name: partial(take, _STEPS) for name, take in sides.items()},
            repeats,
            {"espnet": lambda: sides["espnet"](1)},
        )
        frames = sum(len(each) for each in _frames(utterances))
    result = compare(seconds, "espnet", "rbass")
    rates = {name: frames / FRAMES_PER_SECOND / time for name, time in result["seconds"].items()}
    return result | {
        "audio_seconds_per_second": {name: round(rate, 2) for name, rate in rates.items()},
        "precision": {"espnet": "fp32", "rbass": runtime.precision},
    }


def _utterances(path: Path, vocabulary: int) -> list[Example]:
    """Of 2 to 10 seconds."""
    random, start, utterances = Random(0), 0, []
    for number in range(_STEPS * _BATCH_SIZE):
        length = random.randint(BLOCK_FRAMES // 5, BLOCK_FRAMES)
        tokens = random.choices(
            range(len(SPECIAL_TOKENS), vocabulary), k=length // _FRAMES_PER_TOKEN
        )
        frames = StoredFrames(str(path), FEATURES, start, length)
        block = Block(str(number), 0, " ".join(map(str, tokens)), frames)
        utterances.append(Example(str(number), [block], []))
        start += length
    np.random.default_rng(0).standard_normal((start, FEATURES)).astype(FEATURE_TYPE).tofile(path)
    return utterances


def _frames(utterances: Sequence[Example]) -> list[np.ndarray]:
    return load_all([each.blocks[0].audio for each in utterances])


def _our_steps(
    utterances: Sequence[Example], size: ConformerParams, runtime: Runtime
) -> Callable[[int], None]:
    objective = Recognition(conformer(size), _PARAMS, runtime)
    objective.set_training(True)
    stepper, numbers = Stepper(objective, utterances, _PARAMS, seed=0), count(1)

    def take(steps: int) -> None:
        for _ in range(steps):
            stepper.step(next(numbers))
        runtime.synchronize()

    return take


def _espnet_steps(
    utterances: Sequence[Example], size: ConformerParams, runtime: Runtime, folder: Path
) -> Callable[[int], None]:
    """ESPnet sorts by length, as its default sampler does, and gets its batches ready in memory."""
    settings = _espnet_settings(size, runtime, folder)
    model = ASRTask.build_model(settings).to(runtime.device)
    optimizers = ASRTask.build_optimizers(settings, model)
    ordered = sorted(utterances, key=lambda each: len(_frames([each])[0]))
    batches = [_espnet_batch(some) for some in batched(ordered, _BATCH_SIZE)]

    def take(steps: int) -> None:
        with Reporter(epoch=1).observe("train") as reporter:
            Trainer.train_one_epoch(
                model=model,
                iterator=batches[-steps:],
                optimizers=optimizers,
                schedulers=[None],
                scaler=None,
                reporter=reporter,
                summary_writer=None,
                options=Trainer.build_options(settings),
                distributed_option=DistributedOption(),
            )
        runtime.synchronize()

    return take


def _espnet_batch(utterances: Sequence[Example]) -> tuple[list[str], dict[str, torch.Tensor]]:
    speech, speech_mask = pad([torch.tensor(each).float() for each in _frames(utterances)])
    texts = [torch.tensor([*map(int, each.blocks[0].text.split())]) for each in utterances]
    text, text_mask = pad(texts, -1)
    lengths = {"speech_lengths": speech_mask.sum(1), "text_lengths": text_mask.sum(1)}
    return [each.id for each in utterances], {"speech": speech, "text": text, **lengths}


def _espnet_settings(size: ConformerParams, runtime: Runtime, folder: Path) -> argparse.Namespace:
    """The same architecture, loss and augmentation, with the paper's Adam."""
    settings = ASRTask.get_parser().parse_args([])
    shared = {
        "linear_units": size.feed_forward,
        "dropout_rate": size.dropout,
        "positional_dropout_rate": size.dropout,
    }
    vars(settings).update(
        output_dir=folder,
        ngpu=int(runtime.device.type == "cuda"),
        token_list=["<blank>", *map(str, range(1, size.vocabulary - 1)), "<sos/eos>"],
        input_size=FEATURES,
        optim="adam",
        specaug="specaug",
        specaug_conf={
            "apply_time_warp": False,
            "freq_mask_width_range": (0, FEATURES // 4),
            "time_mask_width_ratio_range": (0.0, 0.05),
        },
        encoder="conformer",
        encoder_conf={
            **shared,
            "output_size": size.width,
            "attention_heads": size.encoder_heads,
            "num_blocks": size.encoder_layers,
            "macaron_style": True,
            "rel_pos_type": "latest",
            "cnn_module_kernel": size.kernel,
        },
        decoder="transformer",
        decoder_conf={
            **shared,
            "attention_heads": size.decoder_heads,
            "num_blocks": size.decoder_layers,
        },
        model_conf={"ctc_weight": _PARAMS.ctc_weight, "lsm_weight": _PARAMS.label_smoothing},
    )
    return settings
