"""Summaries of a recording: sentences are chosen from a draft, and quoted from a second pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rbass.asr import transcribe as transcription
from rbass.asr.two_pass import TwoPass
from rbass.audio.buffer import AudioBuffer
from rbass.storage.inputs import Media, name_of
from rbass.summary.blocks import blocks_of
from rbass.summary.passages import passages
from rbass.summary.result import Summary
from rbass.summary.writers.extract import ExtractWriter, Material
from rbass.text.sentences import excerpt, split
from rbass.text.transcript import Transcript, Word

# So much is read on each side of a time range, so that the range cuts no sentence.
_MARGIN_SECONDS = 15


def summaries(media: Media, writer: ExtractWriter, live: bool) -> Iterator[Summary]:
    warnings: list[str] = []
    warn, options = transcription.collecting(warnings), writer.options
    wider = replace(
        options,
        start=max(options.start - _MARGIN_SECONDS, 0),
        end=options.end and options.end + _MARGIN_SECONDS,
    )
    with transcription.buffer_for(media, wider) as buffer:
        passes = TwoPass(buffer, options, live)
        samples = transcription.read_excerpt(media, wider, warn, live, reaching=options.start)
        clips = buffer.fill(samples, live)
        for group in transcription.as_they_come(clips) if live else [clips]:
            if passes.add(group) and live:
                update = _summary(buffer, passes, writer, final=False)
                if update.summary:
                    yield replace(update, warnings=list(warnings))
        summary = _summary(buffer, passes, writer, final=True)
        if not summary.summary:
            warn(f"{name_of(media)}: {summary.why_empty}")
        yield replace(summary, warnings=warnings)


def _summary(buffer: AudioBuffer, passes: TwoPass, writer: ExtractWriter, final: bool) -> Summary:
    start, end, transcript = writer.options.start, writer.options.end, passes.transcript()
    span = start, min(end or buffer.end, buffer.end)
    if transcript.words and (start or end):
        transcript = excerpt(transcript, start, end)
    if not transcript.words:
        blocks = blocks_of([], [], set(), span) if span[1] else []
        return Summary("", None, round(span[1] - start, 3), blocks=blocks)

    def refine(draft: Sequence[Sequence[Word]], chosen: Sequence[int]) -> list[list[Word]]:
        return passes.quote([draft[n] for n in chosen], _passages)

    return writer.write(
        Material(
            transcript, writer.split(transcript), span, refine if passes.drafts else None, final
        )
    )


def _passages(transcript: Transcript) -> list[list[Word]]:
    sentences = split(transcript)
    return [passage.said(sentences) for passage in passages(sentences, transcript)]
