"""The gated cascade: a cheap recogniser drafts it all, and an accurate one hears the summary."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain, islice

import numpy as np

from rbass.asr import transcribe as transcription
from rbass.asr.transcribe import NO_SPEECH, for_few_clips, for_many_clips
from rbass.asr.whisper import Recogniser
from rbass.audio.buffer import LONGEST_CLIP, SILENT, AudioBuffer, Clip, frames_in
from rbass.options import ENGLISH_DRAFT, OTHER_DRAFT
from rbass.storage.inputs import Media, name_of
from rbass.summary.blocks import blocks_of
from rbass.summary.extraction import Extractor
from rbass.summary.result import Summary
from rbass.text.transcript import Transcript, Word

# Up to this many clips, a draft would cost as much as it saves.
_HEARD_DIRECTLY = 2
_SURE_OF_LANGUAGE = 0.9
_BEAM = 4
# Each holds over 100 MB while it is decoded, so more would make memory grow with the summary.
_CLIPS_AT_ONCE = 2
_GAP = np.full(frames_in(0.4), SILENT)
Frames = tuple[int, int]


def summaries(media: Media, extract: Extractor, live: bool) -> Iterator[Summary]:
    """The final summary; if `live`, after one for each stretch of speech that arrives."""
    warnings: list[str] = []
    warn = transcription.collecting(warnings)
    with AudioBuffer(extract.options.start) as buffer:
        cascade = _Cascade(buffer, extract, live)
        clips = transcription.speech_clips(buffer, media, extract.options, warn, live)
        for group in transcription.as_they_come(clips) if live else [clips]:
            if cascade.draft(group) and live:
                yield replace(cascade.summary(final=False), warnings=list(warnings))
        summary = cascade.summary(final=True)
        if not summary.summary:
            warn(f"{name_of(media)}: {NO_SPEECH}")
        yield replace(summary, warnings=warnings)


class _Cascade:
    def __init__(self, buffer: AudioBuffer, extract: Extractor, live: bool) -> None:
        self._buffer, self._extract, self._live = buffer, extract, live
        self._options = extract.options
        self._language = self._options.language or ""
        self._gated = not self._options.keep_all
        self._drafter: Recogniser | None = None
        self._words: list[Word] = []
        self._accurate: dict[Frames, list[Word]] = {}

    def draft(self, clips: Iterable[Clip]) -> bool:
        """Whether any words were added."""
        clips = iter(clips)
        if not (opening := list(islice(clips, _HEARD_DIRECTLY + 1))):
            return False
        self._drafter = self._drafter or self._begin(opening)
        # Shown a prompt, a small model repeats it more often than it learns from it.
        terms = () if self._gated else self._options.terms
        words = transcription.transcribe_clips(
            self._drafter, self._buffer, chain(opening, clips), self._language, terms
        )
        self._words += words
        return bool(words)

    def summary(self, final: bool) -> Summary:
        span = self._buffer.origin, self._buffer.end
        if not self._words:
            blocks = blocks_of([], [], set(), span)
            return Summary("", None, self._buffer.duration, blocks=blocks if span[1] else [])
        document = Transcript(self._words, self._language, recognised=True)
        return self._extract(document, span, self._refine if self._gated else None, final)

    def _begin(self, opening: list[Clip]) -> Recogniser:
        options, buffer = self._options, self._buffer
        if not self._live and len(opening) <= _HEARD_DIRECTLY:
            self._gated = False
        load = for_few_clips if self._live or len(opening) == 1 else for_many_clips
        first = load(options.draft or ENGLISH_DRAFT if self._gated else options.recogniser)
        if not self._language:
            self._language, probability = first.language(buffer, opening[:1])
            if self._gated and probability < _SURE_OF_LANGUAGE:
                self._language, _ = for_few_clips(options.recogniser).language(buffer, opening)
        first.check(self._language)
        self._extract.check(self._language)
        if self._gated and not options.draft and self._language != "en":
            return load(OTHER_DRAFT)
        return first

    def _refine(
        self, sentences: Sequence[Sequence[Word]], chosen: Sequence[int]
    ) -> list[list[Word]]:
        buffer = self._buffer

        def edge(position: int) -> int:
            before = sentences[position - 1][-1].end if position else buffer.origin
            if position == len(sentences):
                return buffer.pause_between(before + 0.3, before + 1)
            return buffer.pause_between(before, sentences[position][0].start) if position else 0

        spans = [(edge(position), edge(position + 1)) for position in chosen]
        fresh = sorted(set(spans) - self._accurate.keys())
        words: list[Word] = []
        for batch in batched(_pack(buffer, fresh), _CLIPS_AT_ONCE):
            model = for_few_clips(self._options.recogniser)
            words += chain(
                *model.transcribe(buffer, batch, self._language, self._options.terms, _BEAM)
            )
        middles = [(word.start + word.end) / 2 for word in words]
        for span in fresh:
            first, last = (bisect_left(middles, buffer.time(frame)) for frame in span)
            self._accurate[span] = words[first:last]
        return [self._accurate[span] for span in spans]


def _pack(buffer: AudioBuffer, spans: Sequence[Frames]) -> Iterator[Clip]:
    """Whisper's cost is by the half-minute, however little it holds, so sentences share clips."""
    clip = _GAP[:0]
    for span in spans:
        speech = buffer.speech_in(*span)
        if len(clip) and len(speech) and speech[0] != clip[-1] + 1:
            joined = np.concatenate([clip, _GAP, speech])
        else:
            joined = np.concatenate([clip, speech])
        if len(joined) > LONGEST_CLIP and len(clip):
            yield clip
            joined = speech
        while len(joined) > LONGEST_CLIP:
            cut = buffer.best_cut(joined, LONGEST_CLIP // 2, LONGEST_CLIP)
            yield joined[:cut]
            joined = joined[cut:]
        clip = joined
    if len(clip):
        yield clip
