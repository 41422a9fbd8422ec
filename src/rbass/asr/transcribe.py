"""Runs a recogniser over a whole recording, on every core, while the recording is still read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread

from rbass.asr.recogniser import BATCH, Recogniser, Transcribed, check_recogniser, load_recogniser
from rbass.audio.buffer import FRAME_SECONDS, AudioBuffer, Clip, frames_in
from rbass.audio.decode import SAMPLE_RATE, Samples, Warn, excerpt, read_audio, stated_length
from rbass.errors import InputError
from rbass.options import RecognitionOptions
from rbass.runtime.engines import cores
from rbass.runtime.progress import progress_in_time, say
from rbass.speakers.labels import Speakers
from rbass.storage.inputs import Media, name_of
from rbass.text.clock import clock
from rbass.text.transcript import NO_SPEECH, Transcript, Word, main_language

_MOST_WORKERS = 4
_FRAMES_TO_TELL_LANGUAGE = frames_in(4)


def workers_for(several_clips: bool) -> int:
    """Batches side by side are faster than threads within a batch."""
    return min(cores(), _MOST_WORKERS) if several_clips else 1


def collecting(warnings: list[str]) -> Warn:
    def warn(message: str) -> None:
        warnings.append(message)
        say(message)

    return warn


def buffer_for(media: Media, options: RecognitionOptions) -> AudioBuffer:
    ends = filter(None, (options.end, stated_length(media)))
    return AudioBuffer(options.start, min(ends, default=None))


def read_excerpt(
    media: Media, options: RecognitionOptions, warn: Warn, live: bool, reaching: float = 0
) -> Iterator[Samples]:
    """The track and the stretch that were asked for. It must go past its start, and `reaching`."""
    chunks = read_audio(media, options.track, 1 if live else 10, warn)
    count, needed = 0, max(options.start, reaching)
    for chunk in excerpt(chunks, options.start, options.end):
        count += len(chunk)
        yield chunk
    if needed and options.start + count / SAMPLE_RATE <= needed:
        raise InputError(f"{name_of(media)}: the audio ends before {clock(needed)}")


def transcribe_clips(
    recogniser: Recogniser, clips: Iterable[Clip], batch: int = BATCH
) -> Iterator[Transcribed]:
    batches = _batches(clips, batch, recogniser.workers)
    return chain.from_iterable(_ahead(recogniser.transcribe, batches, recogniser.workers))


def transcribe_onwards(recogniser: Recogniser, clips: Iterable[Clip]) -> Iterator[Transcribed]:
    """Consecutive clips, with the progress through the recording."""
    return progress_in_time(
        transcribe_clips(recogniser, clips),
        "transcribing" if recogniser.careful else "drafting",
        lambda part: part.clip[-1] * FRAME_SECONDS,
        recogniser.buffer.expected_seconds,
    )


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


def words_so_far(
    buffer: AudioBuffer,
    media: Media,
    options: RecognitionOptions,
    warn: Warn,
    live: bool = False,
    careful: bool = True,
) -> Iterator[list[Word]]:
    """All the accurate recogniser's words; if `live`, again whenever more speech has arrived."""
    check_recogniser(options)
    speakers = Speakers(buffer, options) if options.speakers else None
    clips = buffer.fill(read_excerpt(media, options, warn, live), live)
    recogniser, parts = None, list[Transcribed]()
    for group in map(iter, as_they_come(clips) if live else [clips]):
        if not (opening := list(islice(group, 2))):
            continue
        if not recogniser:
            workers = workers_for(len(opening) > 1)
            recogniser = load_recogniser(buffer, options, workers, careful)
            recogniser.identify(opening[0])
        parts += transcribe_onwards(recogniser, chain(opening, group))
        words = recogniser.join(parts)
        recogniser.usual = main_language(words) or recogniser.usual
        yield speakers.find(words) if speakers else words


def transcribe(media: Media, options: RecognitionOptions, careful: bool = True) -> Transcript:
    """Unless `careful`, doubtful passages get no second look."""
    warnings: list[str] = []
    warn = collecting(warnings)
    with buffer_for(media, options) as buffer:
        words = next(words_so_far(buffer, media, options, warn, careful=careful), [])
    if not words:
        warn(f"{name_of(media)}: {NO_SPEECH}")
    return Transcript(words, main_language(words), buffer.duration, warnings, recognised=True)


def _batches(clips: Iterable[Clip], batch: int, workers: int) -> Iterator[Sequence[Clip]]:
    """Full batches, then the rest shared evenly so that the workers finish together."""
    clips = iter(clips)
    while group := list(islice(clips, batch * workers)):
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
