"""How much each of the summarizer pipeline's stages reads and stores, and the slice for a pilot."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from rbass.corpus.demo import scripts
from rbass.corpus.read import read_corpus
from rbass.corpus.records import SPLITS, Recording, Split
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.stored import spread
from rbass.workflow.extents import (
    WORDS_PER_SECOND,
    Extent,
    Limits,
    longest,
    seconds_read,
    slice_sizes,
)
from rbass.workflow.stage import Stage

# Of 16-bit audio at 16 kHz, for a recording that has no transcript yet.
_BYTES_PER_SECOND = 32_000
_TOKENS_PER_WORD = 1.3
_CONFORMER_STATES_PER_SECOND, _WHISPER_STATES_PER_SECOND = 25, 50
# That of BART-large, as a pretrained model is not loaded to ask it.
_PRETRAINED_WIDTH = 1024
# A word with its times in the manifest, and again in its block.
_TEXT_BYTES_PER_SECOND = 200


def extents(params: Params) -> list[Extent]:
    corpus = params.corpus
    if corpus.path is None:
        return [each for split in SPLITS for each in _demo(split, getattr(corpus, split), params)]
    whole = list(map(_extent, read_corpus(Path(corpus.path), params.features is not None)))
    return _chosen(whole, {split: getattr(corpus, split) for split in SPLITS}, corpus.include)


def sliced(params: Params, whole: Sequence[Extent]) -> dict[str, Any]:
    """The settings of a pilot, but for training's steps."""
    settings, search = params.model_dump(), params.search
    settings["corpus"] |= slice_sizes(whole)
    if params.corpus.path:
        settings["corpus"]["include"] = longest(whole)
    # A model of a few steps does not know when to stop, and a trained one follows the references.
    words = fmean([each.summary_words for each in whole if each.summary_words] or [1])
    tokens = min(max(round(words * _TOKENS_PER_WORD), search.min_tokens, 1), search.max_tokens)
    settings["search"] |= {"min_tokens": tokens, "max_tokens": tokens}
    if params.gate:
        settings["gate"]["draft_tokens"] = min(params.gate.draft_tokens, tokens)
    return settings


def limits(params: Params, stage: Stage) -> Limits:
    found: dict[Split, list[int | None]] = {"train": [], "val": []}
    if "labels.train_recordings" in stage.params or "labels" in stage.inputs:
        found["train"].append(params.labels.train_recordings)
    # The recogniser's WER is of the whole split.
    for section in stage.settings(params).values() if stage.name != "asr" else ():
        found["train"].append(getattr(section, "train_recordings", None))
        found["val"].append(getattr(section, "validation_size", None))
    return {split: min(filter(None, each), default=None) for split, each in found.items()}


def scratch_bytes(params: Params, stage: Stage, whole: Sequence[Extent]) -> float:
    """Transcripts, and the encoder's states that a process sets aside."""
    read = seconds_read(whole, limits(params, stage))
    per_second = WORDS_PER_SECOND * _TOKENS_PER_WORD
    if params.features:
        per_second = _CONFORMER_STATES_PER_SECOND if params.asr else _WHISPER_STATES_PER_SECOND
    kind, seconds = stage.module.rpartition(".")[2], 0.0
    if kind in ("gate", "adapt", "retrieval") or (kind == "bass" and params.bass.freeze_encoder):
        seconds = read["train"] + read["val"]
    elif kind in ("calibrate", "decode"):
        seconds = params.part_size * fmean(each.seconds for each in whole)
    if kind == "gate" and params.gate:
        per_second += params.gate.draft_tokens / params.blocks.seconds
    width = params.conformer.width if params.conformer else _PRETRAINED_WIDTH
    states = seconds * per_second * width * (4 if params.precision == "fp32" else 2)
    return states + _TEXT_BYTES_PER_SECOND * sum(each.seconds for each in whole)


def _chosen(whole: Sequence[Extent], sizes: Limits, include: Sequence[str]) -> list[Extent]:
    counts = Counter(each.split for each in whole)
    wanted = {(split, n) for split in SPLITS for n in spread(counts[split], sizes[split])}
    chosen, seen = [], Counter[Split]()
    for each in whole:
        if (each.split, seen[each.split]) in wanted or each.id in include:
            chosen.append(each)
        seen[each.split] += 1
    return chosen


def _extent(recording: Recording) -> Extent:
    seconds = (
        recording.duration
        or recording.last_second
        or len(recording.text.split()) / WORDS_PER_SECOND
        or (os.path.getsize(recording.audio) / _BYTES_PER_SECOND if recording.audio else 0)
    )
    answers = [text for query in recording.queries or () for text in query.summaries]
    words = fmean([len(text.split()) for text in answers or recording.summaries] or [0])
    return Extent(recording.id, recording.split, seconds, len(recording.queries or "1"), words)


def _demo(split: Split, count: int, params: Params) -> Iterator[Extent]:
    for number in range(count):
        name, random = scripts.recording_of(split, number, params.seed)
        sentences, summary = scripts.write_script(random)
        yield Extent(name, split, scripts.SECONDS * len(sentences), 1, len(summary.split()))
