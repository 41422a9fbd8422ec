"""Runs a recogniser over a whole recording, on every core, while the recording is still read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread

from rbass.asr import whisper as recogniser
from rbass.asr.whisper import Recogniser
from rbass.audio.buffer import AudioBuffer, Clip, frames_in
from rbass.audio.decode import Samples, Warn, excerpt, read_audio
from rbass.errors import InputError
from rbass.job import progress, say
from rbass.options import Listening
from rbass.runtime.engines import cores
from rbass.storage.inputs import Media, name_of
from rbass.text.clock import clock
from rbass.text.transcript import Transcript, Word

# Decoding is bound by reading the weights, which a batch does once for all its clips.
BATCH = 8
_MOST_WORKERS = 4
_FRAMES_TO_TELL_LANGUAGE = frames_in(4)
NO_SPEECH = "No speech found"


def for_many_clips(name: str) -> Recogniser:
    """Batches side by side are faster than threads within a batch."""
    workers = min(cores(), _MOST_WORKERS)
    return recogniser.load(name, workers, cores() // workers)


def for_few_clips(name: str) -> Recogniser:
    return recogniser.load(name, 1, cores())


def collecting(warnings: list[str]) -> Warn:
    def warn(message: str) -> None:
        warnings.append(message)
        say(message)

    return warn


def speech_clips(
    buffer: AudioBuffer, media: Media, options: Listening, warn: Warn, live: bool = False
) -> Iterator[Clip]:
    return buffer.fill(read_excerpt(media, options, warn, live), live)


def read_excerpt(media: Media, options: Listening, warn: Warn, live: bool) -> Iterator[Samples]:
    """The track and the stretch that were asked for."""
    chunks = read_audio(media, options.track, 1 if live else 10, warn)
    heard = False
    for chunk in excerpt(chunks, options.start, options.end):
        heard = True
        yield chunk
    if options.start and not heard:
        raise InputError(f"{name_of(media)}: the audio ends before {clock(options.start)}")


def transcribe_clips(
    model: Recogniser,
    buffer: AudioBuffer,
    clips: Iterable[Clip],
    language: str,
    terms: Sequence[str] = (),
) -> list[Word]:
    def work(batch: Sequence[Clip]) -> list[list[Word]]:
        return model.transcribe(buffer, batch, language, terms)

    heard = chain.from_iterable(_ahead(work, _batches(clips, model.workers), model.workers))
    return list(chain.from_iterable(progress(heard, "half-minutes of speech transcribed")))


def as_they_come(clips: Iterable[Clip]) -> Iterator[list[Clip]]:
    """Whatever has arrived since the last group, so that a slow reader catches up."""
    arrived: SimpleQueue[Clip | BaseException | None] = SimpleQueue()

    def read() -> None:
        try:
            for clip in clips:
                arrived.put(clip)
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    # A daemon, as it may be waiting on a pipe that never closes.
    Thread(target=read, daemon=True).start()
    group: list[Clip] = []
    wanted = _FRAMES_TO_TELL_LANGUAGE
    while (item := arrived.get()) is not None:
        if isinstance(item, BaseException):
            raise item
        group.append(item)
        if arrived.empty() and sum(map(len, group)) >= wanted:
            yield group
            group, wanted = [], 0
    if group:
        yield group


def recognise(
    buffer: AudioBuffer, clips: Iterable[Clip], options: Listening, language: str | None
) -> tuple[list[Word], str | None]:
    """The accurate recogniser's words, and their language."""
    clips = iter(clips)
    if not (opening := list(islice(clips, 2))):
        return [], language
    model = (for_many_clips if len(opening) > 1 else for_few_clips)(options.recogniser)
    language = language or model.language(buffer, opening[:1])[0]
    return transcribe_clips(model, buffer, chain(opening, clips), language, options.terms), language


def transcribe(media: Media, options: Listening) -> Transcript:
    warnings: list[str] = []
    warn = collecting(warnings)
    with AudioBuffer(options.start) as buffer:
        words, language = recognise(
            buffer, speech_clips(buffer, media, options, warn), options, options.language
        )
    if not words:
        warn(f"{name_of(media)}: {NO_SPEECH}")
    return Transcript(
        words, language if words else None, buffer.duration, warnings, recognised=True
    )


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
