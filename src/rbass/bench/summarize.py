"""The default `summarize` against faster-whisper's transcript, with the same accurate model."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel

from rbass.api import Summary, summarize
from rbass.audio.decode import excerpt, read_audio
from rbass.bench.measure import compare, measure
from rbass.errors import InputError
from rbass.metrics.wer import word_error_rate
from rbass.options import RECOGNISER
from rbass.runtime import engines
from rbass.runtime.models import converted
from rbass.storage.files import read_lines
from rbass.text.tokens import words

_BATCH, _WARM_UP_SECONDS = 8, 90


def run(
    audio: Path, repeats: int, reference: Path | None = None, recogniser: str = RECOGNISER
) -> dict[str, Any]:
    said = " ".join(read_lines(reference)) if reference else None
    if said is not None and not words(said):
        raise InputError(f"{reference}: holds no text")
    # Both sides gain from these.
    engines.take_over_allocator()
    engines.configure()
    started = time.perf_counter()
    summary = summarize(audio, recogniser=recogniser)
    first_run = time.perf_counter() - started
    if not summary.summary or audio.suffix.lower() in (".txt", ".srt", ".vtt"):
        raise InputError(f"{audio}: not a recording of speech")
    model = WhisperModel(
        str(converted(recogniser)), "cpu", compute_type="int8", cpu_threads=engines.cores()
    )
    if model.model.n_mels != len(model.feature_extractor.mel_filters):
        model.feature_extractor = type(model.feature_extractor)(model.model.n_mels)
    peer, transcripts = BatchedInferencePipeline(model), []

    def transcribe(end: float | None) -> None:
        # Its own reader does not run on this version of PyAV.
        samples = np.concatenate([*excerpt(read_audio(audio), 0, end)])
        # Greedy, with no word times, and told the language: its fastest settings.
        segments, _ = peer.transcribe(samples, summary.language, beam_size=1, batch_size=_BATCH)
        transcripts.append("".join(segment.text for segment in segments))

    seconds = measure(
        {
            "faster-whisper": lambda: transcribe(None),
            "rbass": lambda: summarize(audio, recogniser=recogniser),
        },
        repeats,
        {"faster-whisper": lambda: transcribe(_WARM_UP_SECONDS), "rbass": lambda: None},
    )
    return {
        **compare(seconds, "faster-whisper", "rbass"),
        "first_run_seconds": round(first_run, 2),
        "audio_seconds": summary.duration,
        "recogniser": recogniser,
        "peer": f"int8, batches of {_BATCH}, VAD, greedy",
        "kept_pct": round(100 * np.mean([block.kept for block in summary.blocks]).item(), 1),
        "summary_words": len(words(summary.summary)),
        "wer": error_rates(summary, transcripts[-1], said),
    }


def error_rates(summary: Summary, transcript: str, said: str | None) -> dict[str, float | None]:
    """In percent. Each sentence is scored against the passage that it matches best."""
    recognised = [words(sentence.text) for sentence in summary.sentences]
    rates = dict.fromkeys(("summary", "transcript", "transcript_on_same_passages"))
    rates["summary_against_transcript"] = _rate(recognised, _passages(recognised, transcript))
    if said:
        passages = _passages(recognised, said)
        rates["summary"] = _rate(recognised, passages)
        rates["transcript"] = round(word_error_rate([(transcript, said)]), 2)
        rates["transcript_on_same_passages"] = _rate(_passages(passages, transcript), passages)
    return rates


def _rate(recognised: Sequence[list[str]], said: Sequence[list[str]]) -> float:
    return round(
        word_error_rate(zip(map(" ".join, recognised), map(" ".join, said), strict=True)), 2
    )


def _passages(sentences: Sequence[list[str]], text: str) -> list[list[str]]:
    whole, found = np.array(words(text)), []
    for sentence in sentences:
        end = _best_end(sentence, whole)
        before = whole[max(end - 2 * len(sentence), 0) : end][::-1]
        found.append(before[: _best_end(sentence[::-1], before)][::-1].tolist())
    return found


def _best_end(sentence: list[str], whole: np.ndarray) -> int:
    """Where the stretch of `whole` with the least edit distance ends."""
    steps = np.arange(len(whole) + 1)
    row = np.zeros_like(steps)
    for word in sentence:
        row = np.concatenate([row[:1] + 1, np.minimum(row[1:] + 1, row[:-1] + (whole != word))])
        row = np.minimum.accumulate(row - steps) + steps
    # Of neighbours that tie, the last: a wrong final word is then a substitution.
    end = int(row.argmin())
    while end < len(whole) and row[end + 1] == row[end]:
        end += 1
    return end
