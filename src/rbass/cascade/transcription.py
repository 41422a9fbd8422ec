"""Runs a recogniser over a whole recording, on every core, while the recording is still read."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from rbass.cascade import recogniser
from rbass.cascade.options import Listening
from rbass.cascade.recogniser import Recogniser
from rbass.cascade.tape import Clip, Tape
from rbass.cascade.words import Word, join
from rbass.data.audio import Media, Warn, clock, excerpt, name_of, read_audio
from rbass.errors import InputError
from rbass.job import progress, say

# Decoding is bound by reading the weights, which a batch does once for all its clips.
BATCH = 8
OPENING_CLIPS = 2
_MOST_WORKERS = 4


@dataclass(frozen=True)
class Transcript:
    words: list[Word]
    language: str | None
    """None if there is no speech."""
    duration: float
    warnings: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return join(self.words)

    def to_dict(self) -> dict[str, Any]:
        words = [{"word": w.text.strip(), "start": w.start, "end": w.end} for w in self.words]
        return {"text": self.text, **vars(self), "words": words}


def cores() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def for_many_clips(name: str) -> Recogniser:
    """Batches side by side are faster than threads within a batch."""
    workers = min(cores(), _MOST_WORKERS)
    return recogniser.load(name, workers, cores() // workers)


def for_few_clips(name: str) -> Recogniser:
    return recogniser.load(name, 1, cores())


def collecting(warnings: list[str]) -> Warn:
    def warn(message: str) -> None:
        warnings.append(message)
        say(f"warning: {message}")

    return warn


def record(
    tape: Tape, media: Media, options: Listening, warn: Warn, live: bool = False
) -> Iterator[Clip]:
    chunks = read_audio(media, options.track, 1 if live else 10, warn)
    yield from tape.record(excerpt(chunks, options.start, options.end), live)
    if options.start and tape.end == tape.origin:
        raise InputError(f"{name_of(media)}: the audio ends before {clock(options.start)}")


def hear_all(
    model: Recogniser, tape: Tape, clips: Iterable[Clip], language: str, terms: Sequence[str] = ()
) -> list[Word]:
    def hear(batch: Sequence[Clip]) -> list[list[Word]]:
        return model.hear(tape, batch, language, terms)

    heard = chain.from_iterable(_ahead(hear, _batches(clips, model.workers), model.workers))
    return list(chain.from_iterable(progress(heard, "half-minutes of speech heard")))


def transcribe(media: Media, options: Listening) -> Transcript:
    warnings: list[str] = []
    with Tape(options.start) as tape:
        clips = record(tape, media, options, collecting(warnings))
        opening = list(islice(clips, OPENING_CLIPS))
        words, language = [], options.language
        if opening:
            model = (for_many_clips if len(opening) > 1 else for_few_clips)(options.recogniser)
            language = language or model.language(tape, opening[:1])[0]
            words = hear_all(model, tape, chain(opening, clips), language, options.terms)
        return Transcript(words, language if words else None, tape.end - tape.origin, warnings)


def _batches(clips: Iterable[Clip], workers: int) -> Iterator[Sequence[Clip]]:
    """Full batches, then the rest shared evenly so that the workers finish together."""
    clips = iter(clips)
    while group := list(islice(clips, BATCH * workers)):
        size = -(-len(group) // workers)
        yield from (group[start : start + size] for start in range(0, len(group), size))


def _ahead[In, Out](work: Callable[[In], Out], items: Iterable[In], workers: int) -> Iterator[Out]:
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Out]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            while running and (running[0].done() or len(running) > 2 * workers):
                yield running.popleft().result()
        yield from (each.result() for each in running)
    finally:
        pool.shutdown(cancel_futures=True)
