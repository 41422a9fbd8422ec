"""Trains the punctuator."""

from pathlib import Path

import torch

from rbass.experiments.study.params import PunctuatorParams
from rbass.metrics.punctuation import punctuation_scores
from rbass.nn.device import Runtime
from rbass.params import Precision
from rbass.punctuation.labels import PunctuatedText
from rbass.punctuation.punctuator import Punctuator
from rbass.runtime.progress import say
from rbass.storage.files import read_json, write_json
from rbass.training.punctuation import Punctuation, freeze
from rbass.training.trainer import train
from rbass.workflow.job import Job


def run(
    job: Job,
    training_text: Path,
    punctuator: PunctuatorParams,
    language: str,
    seed: int,
    precision: Precision,
) -> None:
    training = PunctuatedText(**read_json(training_text / "train.json"))
    validation = PunctuatedText(**read_json(training_text / "val.json"))
    name = punctuator.encoder_for(language)
    torch.manual_seed(seed)
    runtime = Runtime.choose(precision)
    if punctuator.start_from:
        model = Punctuator.load(Path(punctuator.start_from), runtime).float()
    else:
        model = Punctuator.from_encoder(name, punctuator.layers, runtime)
    freeze(model, punctuator.frozen_layers)
    objective = Punctuation(model, training, validation, punctuator.word_noise)
    train(job, objective, objective.training_items, objective.validation_items, punctuator, seed)
    model.save(job.out / "bundle")
    scores = punctuation_scores(model.punctuate(validation).marks, validation.marks)
    write_json(job.out / "validation.json", scores)
    job.log({f"val_f1_{mark}": each["f1"] for mark, each in scores.items()}, 0)
    say(f"validation F1 {scores['all']['f1']:.1f}")
