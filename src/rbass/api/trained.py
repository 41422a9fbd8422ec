"""Runs a trained bundle on a recording or a transcript."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from rbass.asr import transcribe as transcription
from rbass.audio.buffer import has_speech
from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.online import Online, Verdict
from rbass.corpus.cutting import cut_blocks, spans
from rbass.corpus.records import Recording
from rbass.corpus.transcripts import segments_of
from rbass.errors import InputError
from rbass.features.frames import FEATURE_TYPE, FRAMES_PER_SECOND
from rbass.nn.device import Runtime, has_int8
from rbass.options import Options
from rbass.storage.inputs import Media, name_of
from rbass.summary.result import JudgedBlock, Summary
from rbass.text.transcript import NO_SPEECH, Sentence, Transcript, Turns, Word, main_language


class BundleWriter:
    def __init__(self, folder: Path, options: Options) -> None:
        bundle = Bundle.load(folder, Runtime.choose("auto"))
        if options.about and not bundle.query:
            raise InputError(f"{options.model}: was not trained on queries, so it takes no --about")
        if options.speakers and not bundle.blocks.speakers:
            raise InputError(f"{options.model}: was trained without speakers, so it takes none")
        if options.translate and not bundle.backbone.reads_text:
            raise InputError(f"{options.model}: takes audio, so nothing is translated for it")
        # A bundle opens on any machine, and few of them multiply in int8.
        runs_here = bundle.precision != "int8" or has_int8()
        runtime = Runtime.choose(bundle.precision if runs_here else "auto")
        self._bundle = replace(bundle, policy=None) if options.keep_all else bundle
        self._online, self._options = Online(self._bundle, runtime), options
        self._takes_audio = not bundle.backbone.reads_text

    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        feed = _Feed(self._bundle, self._options, live)
        if not isinstance(source, Transcript):
            blocks = feed.frames(source) if self._takes_audio else feed.recognised(source)
        elif self._takes_audio:
            raise InputError(f"{self._options.model}: this model takes audio, not a transcript")
        else:
            blocks = feed.written(source)
        verdicts: dict[int, Verdict] = {}
        text = ""
        for event in self._online.read(blocks, streaming=live, query=self._options.about):
            if isinstance(event, Verdict):
                verdicts[event.block] = event
            elif feed.spoken:
                text = event.summary
                if not event.final:
                    yield feed.summary(text, verdicts, final=False)
        if not (feed.spoken or isinstance(source, Transcript)):
            feed.warn(f"{name_of(source)}: {NO_SPEECH}")
        yield feed.summary(text, verdicts, final=True)


class _Feed:
    """Cuts an input into blocks as training did, and notes what a summary tells of them."""

    def __init__(self, bundle: Bundle, options: Options, live: bool) -> None:
        self._bundle, self._options, self._live = bundle, options, live
        self._edges: list[tuple[float | None, float | None]] = []
        self._language, self._warnings = options.language, list[str]()
        self._duration: float | None = None
        self.warn, self.spoken = transcription.collecting(self._warnings), False

    def frames(self, media: Media) -> Iterator[Block]:
        try:
            arriving = self._bundle.backbone.frames_of(self._samples(media))
        except InputError as error:
            raise InputError(f"{self._options.model}: {error}") from None
        size = self._bundle.backbone.block_frames(self._bundle.blocks.seconds)
        held = np.empty(0, FEATURE_TYPE)
        for frames in arriving:
            held = np.concatenate([held, frames] if len(held) else [frames], dtype=FEATURE_TYPE)
            # The last block waits, since a short tail would join it.
            for _ in spans(len(held), size)[:-1]:
                yield self._block("", size, held[:size])
                held = held[size:]
        if len(held):
            yield self._block("", len(held), held)

    def recognised(self, media: Media) -> Iterator[Block]:
        options, words = self._options, list[Word]()
        with transcription.buffer_for(media, options) as buffer:
            for words in transcription.words_so_far(buffer, media, options, self.warn, self._live):
                self._language = main_language(words)
                self._duration = buffer.duration
                if self._live:
                    yield from self._cut(Transcript(words, None), finished=False)
            self._duration = buffer.duration
        yield from self._cut(Transcript(words, None), finished=True)

    def written(self, document: Transcript) -> Iterator[Block]:
        self._language = document.language
        if document.timed:
            self._duration = max(word.end for word in document.words) - self._options.start
        return self._cut(document, finished=True)

    def summary(self, text: str, verdicts: dict[int, Verdict], final: bool) -> Summary:
        blocks = [
            JudgedBlock(*self._edges[index], verdict.kept and self.spoken, verdict.relevance)
            for index, verdict in sorted(verdicts.items())
        ]
        kept = [block for block in blocks if block.kept]
        return Summary(
            text,
            self._language,
            self._duration and round(self._duration, 3),
            [Sentence(text, kept[0].start, kept[-1].end)] if text else [],
            blocks,
            extractive=False,
            warnings=list(self._warnings),
            final=final,
        )

    def _samples(self, media: Media) -> Iterable[Samples]:
        self._duration = 0.0
        for chunk in transcription.read_excerpt(media, self._options, self.warn, self._live):
            self.spoken = self.spoken or has_speech(chunk)
            self._duration += len(chunk) / SAMPLE_RATE
            yield chunk

    def _cut(self, transcript: Transcript, finished: bool) -> Iterator[Block]:
        """The blocks that have not been given yet."""
        if not transcript.words:
            return
        self.spoken, origin, timed = True, self._options.start, transcript.timed
        moved = [
            word._replace(start=max(word.start - origin, 0), end=max(word.end - origin, 0))
            for word in transcript.words
        ]
        # Without cues, as in an excerpt, each word goes by its own time.
        by_word = transcript.recognised or not transcript.cue_starts
        segments = segments_of(replace(transcript, words=moved, recognised=by_word))
        recording = Recording(id="", split="test", transcript=segments)
        pieces = cut_blocks(recording, None, self._bundle.blocks)
        for piece in pieces[len(self._edges) : None if finished else -1]:
            yield self._block(
                piece.text, piece.end - piece.start if timed else None, turns=piece.turns
            )

    def _block(
        self, text: str, length: int | None, frames: np.ndarray | None = None, turns: Turns = ()
    ) -> Block:
        if length is None:
            self._edges.append((None, None))
        else:
            start = self._options.start + len(self._edges) * self._bundle.blocks.seconds
            self._edges.append((round(start, 3), round(start + length / FRAMES_PER_SECOND, 3)))
        return Block("", len(self._edges) - 1, text, frames, turns)
