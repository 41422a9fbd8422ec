"""Summaries of a recording: sentences are chosen from a draft, and quoted from a second pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rbass.asr import transcribe as transcription
from rbass.asr.two_pass import TwoPass
from rbass.audio.buffer import AudioBuffer
from rbass.storage.inputs import Media, name_of
from rbass.summary.blocks import blocks_of
from rbass.summary.extraction import Extractor
from rbass.summary.passages import passages
from rbass.summary.result import Summary
from rbass.text.sentences import split
from rbass.text.transcript import Transcript, Word


def summaries(media: Media, extract: Extractor, live: bool) -> Iterator[Summary]:
    """The final summary; if `live`, after one for each stretch of speech that arrives."""
    warnings: list[str] = []
    warn = transcription.collecting(warnings)
    with AudioBuffer(extract.options.start) as buffer:
        passes = TwoPass(buffer, extract.options, live, extract.check)
        clips = transcription.speech_clips(buffer, media, extract.options, warn, live)
        for group in transcription.as_they_come(clips) if live else [clips]:
            if passes.add(group) and live:
                update = _summary(buffer, passes, extract, final=False)
                yield replace(update, warnings=list(warnings))
        summary = _summary(buffer, passes, extract, final=True)
        if not summary.summary:
            warn(f"{name_of(media)}: {transcription.NO_SPEECH}")
        yield replace(summary, warnings=warnings)


def _summary(buffer: AudioBuffer, passes: TwoPass, extract: Extractor, final: bool) -> Summary:
    span, transcript = (buffer.origin, buffer.end), passes.transcript()
    if not transcript.words:
        blocks = blocks_of([], [], set(), span)
        return Summary("", None, buffer.duration, blocks=blocks if span[1] else [])

    def refine(draft: Sequence[Sequence[Word]], chosen: Sequence[int]) -> list[list[Word]]:
        return passes.quote([draft[n] for n in chosen], _passages)

    return extract(transcript, span, refine if passes.gated else None, final)


def _passages(transcript: Transcript) -> list[list[Word]]:
    sentences = split(transcript)
    return [
        [word for n in passage.sentences for word in sentences[n]]
        for passage in passages(sentences, transcript)
    ]
