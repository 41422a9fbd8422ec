"""Pretrains the conformer as a recogniser, and reports its word error rate."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import torch

from rbass.data.cutting import cut_utterances
from rbass.data.stored import Features, read_recordings, spread
from rbass.errors import InputError
from rbass.files import write_json
from rbass.job import Job, progress, say
from rbass.metrics.wer import word_error_rate
from rbass.model.bundle import Bundle
from rbass.model.conformer import Conformer, train_tokenizer
from rbass.model.runtime import Runtime
from rbass.model.search import Search
from rbass.params import AsrParams, BlockParams, ConformerParams, Precision, SearchParams
from rbass.records import FRAMES_PER_SECOND, SPLITS, Block, Split
from rbass.training.recognition import Recognition
from rbass.training.trainer import train

_BATCH_SIZE = 256
_TOKENS_PER_SECOND = 15


def run(
    job: Job,
    corpus: Path,
    features: Path,
    blocks: BlockParams,
    conformer: ConformerParams,
    asr: AsrParams,
    seed: int,
    precision: Precision,
) -> None:
    runtime = Runtime.choose(precision)
    utterances = {split: _utterances(corpus, features, split, blocks, asr) for split in SPLITS}
    torch.manual_seed(seed)
    tokenizer = train_tokenizer(_training_texts(corpus), conformer.vocabulary)
    backbone = Conformer(conformer, tokenizer, Features(features, "train").statistics)
    held_out = utterances["val"]
    validation = [held_out[each] for each in spread(len(held_out), asr.validation_size)]
    train(job, Recognition(backbone, asr, runtime), utterances["train"], validation, asr, seed)
    Bundle(backbone, blocks).save(job.out / "bundle")
    rates = {f"{split}_wer": _wer(backbone, utterances[split], runtime) for split in SPLITS[1:]}
    write_json(job.out / "wer.json", rates)
    job.log(rates, 0)
    say("WER: {val_wer:.2f}% on validation, {test_wer:.2f}% on test".format(**rates))


def _training_texts(corpus: Path) -> Iterator[str]:
    for recording in read_recordings(corpus, "train"):
        yield recording.text
        yield from recording.summaries


def _utterances(
    corpus: Path, features: Path, split: Split, blocks: BlockParams, asr: AsrParams
) -> list[Block]:
    stored = Features(features, split)
    usable, too_long = [], 0
    for recording in read_recordings(corpus, split):
        frames = stored[recording.id]
        for index, (text, start, end) in enumerate(cut_utterances(recording, len(frames), blocks)):
            if end - start > asr.max_seconds * FRAMES_PER_SECOND:
                too_long += 1
            elif text and end > start:
                usable.append(Block(recording.id, index, text, frames[start:end]))
    if not usable:
        raise InputError(
            f"corpus.path: no {split} utterance is within asr.max_seconds ({asr.max_seconds:g}); "
            "long recordings need times in their transcripts"
        )
    if too_long:
        say(f"{split}: left out {too_long} utterances longer than asr.max_seconds")
    return usable


@torch.no_grad()
def _wer(backbone: Conformer, utterances: list[Block], runtime: Runtime) -> float:
    search = Search(backbone, runtime, _BATCH_SIZE)
    longest = max(len(each.frames) for each in utterances if each.frames is not None)
    most_tokens = min(1000, 1 + longest * _TOKENS_PER_SECOND // FRAMES_PER_SECOND)
    heard = []
    for batch in progress(list(batched(utterances, _BATCH_SIZE)), "recognising"):
        with runtime.autocast():
            encoded = backbone.encode(batch)
        heard += search.texts(encoded, SearchParams(max_tokens=most_tokens))
    return word_error_rate(heard, [utterance.text for utterance in utterances])
