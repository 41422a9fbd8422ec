"""Gathers the punctuator's training and validation text."""

from dataclasses import asdict
from itertools import batched
from pathlib import Path
from random import Random

from rbass.errors import InputError
from rbass.experiments.study.corpus import extra_text, training_text
from rbass.experiments.study.params import LEAST_TRAINING_WORDS, StudyCorpusParams, TextParams
from rbass.punctuation.labels import PunctuatedText
from rbass.storage.files import write_json
from rbass.workflow.job import Job

_PASSAGE_SENTENCES = 40
_MOST_VALIDATION_SHARE = 0.1


def run(job: Job, corpus: StudyCorpusParams, text: TextParams, seed: int) -> None:
    own = PunctuatedText.join(source.gold for source in training_text(corpus))
    passages = [
        PunctuatedText.join(sentences)
        for path in text.extra
        for source in extra_text(Path(path))
        for sentences in batched(source.gold.sentences(), _PASSAGE_SENTENCES)
    ]
    Random(seed).shuffle(passages)
    # The corpus's own text comes last, so that validation is on text like the studied one.
    whole = PunctuatedText.join([PunctuatedText.join(passages)[: text.extra_words], own])
    if len(whole) < LEAST_TRAINING_WORDS:
        raise InputError(
            f"{corpus.path}: {len(whole):,} punctuated words to train on, of the "
            f"{LEAST_TRAINING_WORDS:,} needed; set text.extra, corpus.train_share or "
            "punctuation.bundle"
        )
    held_out = min(text.validation_words, int(_MOST_VALIDATION_SHARE * len(whole)))
    write_json(job.out / "train.json", asdict(whole[:-held_out]))
    write_json(job.out / "val.json", asdict(whole[-held_out:]))
    job.log({"train_words": len(whole) - held_out, "val_words": held_out}, 0)
