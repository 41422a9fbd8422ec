"""Cuts recordings into blocks for the summarizer, and into utterances for the recogniser."""

from bisect import bisect_right
from itertools import groupby, pairwise
from typing import NamedTuple

from rbass.frames import FRAMES_PER_SECOND
from rbass.params import BlockParams
from rbass.records import Recording, Segment
from rbass.text.tokens import written_words

# The paper joins a tail of under 100 frames to the block of 1,000 before it.
_SHORTEST_TAIL = 0.1


class Piece(NamedTuple):
    text: str
    start: int
    end: int
    """In frames; in words where there is neither audio nor times."""


def spans(length: int, size: int) -> list[tuple[int, int]]:
    starts = list(range(0, max(length, 1), size))
    if len(starts) > 1 and length - starts[-1] < _SHORTEST_TAIL * size:
        starts.pop()
    return list(pairwise([*starts, length]))


def cut_blocks(recording: Recording, frame_count: int | None, blocks: BlockParams) -> list[Piece]:
    if frame_count is None and not recording.timed:
        words = written_words(recording.text)
        return [
            Piece("".join(words[start:end]).strip(), start, end)
            for start, end in spans(len(words), blocks.words)
        ]
    last = _frame(max((segment.span[1] for segment in recording.transcript), default=0))
    if frame_count is None:
        frame_count = last
    # Frames from which the pauses were cut end before their transcript's times do.
    pace = frame_count / last if recording.rough_times and last > frame_count else 1
    edges = spans(frame_count, _frame(blocks.seconds))
    whole = Segment(text=recording.text, start=0, end=frame_count / FRAMES_PER_SECOND)
    texts: list[list[str]] = [[] for _ in edges]
    starts = [start for start, _ in edges]
    for segment in recording.transcript if recording.timed else [whole]:
        words = written_words(" ".join(segment.text.split()) + " ")
        start, end = segment.span
        for position, word in enumerate(words):
            middle = start + (end - start) * (position + 0.5) / len(words)
            texts[bisect_right(starts, middle * FRAMES_PER_SECOND * pace) - 1].append(word)
    return [Piece("".join(text).strip(), *edge) for text, edge in zip(texts, edges, strict=True)]


def cut_utterances(recording: Recording, frame_count: int, blocks: BlockParams) -> list[Piece]:
    """Stretches whose words are known exactly: blocks, with edges moved so as to split no segment.

    Without times, only the whole recording is such a stretch.
    """
    if recording.rough_times:
        return []
    if not recording.timed:
        return [Piece(recording.text, 0, frame_count)]
    size = _frame(blocks.seconds)
    groups = [
        (index, list(segments))
        for index, segments in groupby(
            recording.transcript, lambda segment: _frame(sum(segment.span) / 2) // size
        )
    ]
    firsts = [_frame(segments[0].span[0]) for _, segments in groups] + [frame_count]
    lasts = [0] + [_frame(max(segment.span[1] for segment in segments)) for _, segments in groups]
    return [
        Piece(
            " ".join(" ".join(segment.text for segment in segments).split()),
            min(firsts[position], max(index * size, lasts[position])),
            min(
                max(lasts[position + 1], min((index + 1) * size, firsts[position + 1])), frame_count
            ),
        )
        for position, (index, segments) in enumerate(groups)
    ]


def _frame(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)
