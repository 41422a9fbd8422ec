"""Pretrains the conformer as a recogniser, or imports one, and reports its word error rate."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import torch

from rbass.bass.backbones.conformer import Conformer, train_tokenizer
from rbass.bass.backbones.espnet_import import check_vocabulary, import_recogniser
from rbass.bass.blocks import Example
from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.encodings import frozen_encoder
from rbass.corpus.cutting import cut_utterances
from rbass.corpus.records import SPLITS, Split
from rbass.errors import InputError
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.stored import (
    Examples,
    read_recordings,
    read_with_frames,
    split_file,
)
from rbass.features.frames import FRAMES_PER_SECOND
from rbass.metrics.wer import word_error_rate
from rbass.nn.device import Runtime
from rbass.params import AsrParams, BlockParams, ConformerParams, Precision, SearchParams
from rbass.runtime.progress import progress, say
from rbass.runtime.timing import timed
from rbass.storage.files import read_json, write_json, write_jsonl
from rbass.training.ranks import Ranks
from rbass.training.recognition import Recognition
from rbass.training.trainer import train
from rbass.workflow.job import Finished, Job

_BATCH_SIZE = 64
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
    project: Params | None = None,
) -> None:
    runtime = Runtime.choose(precision)
    torch.manual_seed(seed)
    statistics = read_json(features / "statistics.json")
    if asr.checkpoint:
        backbone = _imported(Path(asr.checkpoint), corpus, conformer, statistics).to(runtime.device)
    else:
        with timed("train"):
            tokenizer = train_tokenizer(_training_texts(corpus), conformer.vocabulary)
        backbone = Conformer(conformer, tokenizer, statistics)
    if project and not Ranks().index:
        splits = {split: preflight.cut(corpus, features, split, blocks) for split in SPLITS}
        with timed("corpus"):
            preflight.check(backbone, splits, project)
    with tempfile.TemporaryDirectory(dir=job.scratch) as name:
        cut = Path(name)
        for split in SPLITS[1:] if asr.checkpoint else SPLITS:
            with timed(split):
                lines = _utterances(corpus, features, split, blocks, asr)
                write_jsonl(split_file(cut, split), lines)
        if not asr.checkpoint:
            training = Examples(cut, "train", features)
            validation = Examples(cut, "val", features, asr.validation_size)
            train(job, Recognition(backbone, asr, runtime), training, validation, asr, seed)
        Bundle(backbone, blocks).save(job.out / "bundle")
        rates = {}
        for split in SPLITS[1:]:
            if utterances := Examples(cut, split, features):
                with timed(split):
                    rate = word_error_rate(_recognise(backbone, utterances, runtime))
                rates[f"{split}_wer"] = rate
                say(f"WER: {rate:.2f}% on {split}")
    write_json(job.out / "wer.json", rates)
    job.log(rates, 0)


def _imported(
    folder: Path, corpus: Path, conformer: ConformerParams, statistics: dict[str, Any]
) -> Conformer:
    if Ranks().index:
        raise Finished
    backbone = import_recogniser(folder, conformer, statistics)
    summaries = (
        each for recording in read_recordings(corpus, "train") for each in recording.summaries
    )
    check_vocabulary(folder, backbone, summaries)
    return backbone


def _training_texts(corpus: Path) -> Iterator[str]:
    for recording in read_recordings(corpus, "train"):
        yield recording.text
        yield from recording.summaries


def _utterances(
    corpus: Path, features: Path, split: Split, blocks: BlockParams, asr: AsrParams
) -> Iterator[dict[str, Any]]:
    """Each as an example of one block."""
    usable, too_long = 0, Counter[str]()
    for recording, frames in read_with_frames(corpus, features, split):
        assert frames is not None
        for piece in cut_utterances(recording, frames["count"], blocks):
            if piece.end - piece.start > asr.max_seconds * recording.frames_per_second:
                too_long[recording.id] += 1
            elif piece.text and piece.end > piece.start:
                usable += 1
                yield {"id": recording.id, "frames": frames, "pieces": [piece], "summaries": []}
    # An imported recogniser needs them only for its WER.
    if not usable and not asr.checkpoint:
        raise InputError(
            f"corpus.path: no {split} utterance is within asr.max_seconds ({asr.max_seconds:g}); "
            "long recordings need times in their transcripts"
        )
    if too_long:
        say(
            f"{split}: left out {too_long.total():,} utterances longer than asr.max_seconds, of "
            + ", ".join(too_long)
        )


def _recognise(
    backbone: Conformer, utterances: Sequence[Example], runtime: Runtime
) -> Iterator[tuple[str, str]]:
    """What the model recognised in each utterance, and what was said."""
    encode, search = frozen_encoder(backbone, runtime), Search(backbone, runtime, _BATCH_SIZE)
    rate = backbone.statistics.get("frames_per_second", FRAMES_PER_SECOND)
    for batch in batched(progress(utterances, "recognising"), _BATCH_SIZE):
        blocks = [example.blocks[0] for example in batch]
        longest = max(len(block.audio) for block in blocks)
        most_tokens = min(1000, 1 + int(longest * _TOKENS_PER_SECOND / rate))
        memories = [[states] for states in encode(blocks)]
        recognised = search.texts(memories, SearchParams(max_tokens=most_tokens))
        yield from zip(recognised, (block.text for block in blocks), strict=True)
