"""Cuts recordings into blocks for the summarizer, and into utterances for the recogniser."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from rbass.corpus.records import Query, Recording, Segment, TimedText
from rbass.params import BlockParams
from rbass.text.tokens import written_words
from rbass.text.transcript import Turns, turns_of, with_names

# The paper joins a tail of under 100 frames to the block of 1,000 before it.
_SHORTEST_TAIL = 0.1


class Piece(NamedTuple):
    text: str
    start: int
    end: int
    """In frames; in words where there is neither audio nor times."""
    turns: Turns = ()
    """Where blocks carry their speakers' names."""


def spans(length: int, size: int) -> list[tuple[int, int]]:
    starts = list(range(0, max(length, 1), size))
    if len(starts) > 1 and length - starts[-1] < _SHORTEST_TAIL * size:
        starts.pop()
    return list(pairwise([*starts, length]))


def cut_blocks(recording: Recording, frame_count: int | None, blocks: BlockParams) -> list[Piece]:
    if frame_count is None and not recording.timed:
        words = [(word, each.speaker) for each in recording.transcript for word in words_of(each)]
        return [
            _piece(words[start:end], start, end, blocks)
            for start, end in spans(len(words), blocks.words)
        ]
    rate = recording.frames_per_second
    last = round(rate * recording.last_second)
    if frame_count is None:
        frame_count = last
    # Frames from which the pauses were cut end before their transcript's times do.
    pace = frame_count / last if recording.rough_times and last > frame_count else 1
    edges = spans(frame_count, round(blocks.seconds * rate))
    whole = Segment(text=recording.text, start=0, end=frame_count / rate)
    texts: list[list[tuple[str, str | None]]] = [[] for _ in edges]
    starts = [start for start, _ in edges]
    for segment in recording.transcript if recording.timed else [whole]:
        for word, middle in _middles(segment):
            texts[bisect_right(starts, middle * rate * pace) - 1].append((word, segment.speaker))
    return [_piece(text, *edge, blocks) for text, edge in zip(texts, edges, strict=True)]


def marked_shares(recording: Recording, query: Query, pieces: Sequence[Piece]) -> np.ndarray:
    """Of each block, that lies in the query's spans."""
    covered = np.zeros(pieces[-1].end, bool)
    unit = recording.frames_per_second if recording.timed else 1
    for start, end in query.spans:
        covered[round(start * unit) : round(end * unit)] = True
    return np.array([covered[p.start : p.end].sum() / max(p.end - p.start, 1) for p in pieces])


def marked_blocks(recording: Recording, query: Query, pieces: Sequence[Piece]) -> list[int]:
    """Those that lie mostly in the query's spans; or, if none does, the one that comes closest."""
    shares = marked_shares(recording, query, pieces)
    return np.flatnonzero(shares > 0.5).tolist() or [int(shares.argmax())] * bool(shares.any())


def _piece(
    words: Iterable[tuple[str, str | None]], start: int, end: int, blocks: BlockParams
) -> Piece:
    if not blocks.speakers:
        return Piece("".join(word for word, _ in words).strip(), start, end)
    turns = turns_of(words)
    return Piece(with_names(turns), start, end, turns)


def cut_utterances(recording: Recording, frame_count: int, blocks: BlockParams) -> list[Piece]:
    """Stretches whose words are known: blocks, with edges moved so as to split no timed text.

    Without times, only the whole recording is such a stretch.
    """
    if recording.rough_times:
        return []
    if not recording.timed:
        return [Piece(recording.text, 0, frame_count)]

    def frame(seconds: float) -> int:
        return round(seconds * recording.frames_per_second)

    timed: list[TimedText] = []
    for segment in recording.transcript:
        timed += segment.word_times or [(f"{segment.text} ", *segment.span)]
    timed.sort(key=lambda each: each[1])
    size = frame(blocks.seconds)
    groups = [
        (index, list(group))
        for index, group in groupby(timed, lambda each: frame((each[1] + each[2]) / 2) // size)
    ]
    firsts = [frame(group[0][1]) for _, group in groups] + [frame_count]
    lasts = [0] + [frame(max(end for *_, end in group)) for _, group in groups]
    return [
        Piece(
            " ".join("".join(text for text, *_ in group).split()),
            min(firsts[position], max(index * size, lasts[position])),
            min(
                max(lasts[position + 1], min((index + 1) * size, firsts[position + 1])), frame_count
            ),
        )
        for position, (index, group) in enumerate(groups)
    ]


def words_of(segment: Segment) -> list[str]:
    """Each with any space after it. One always follows the last."""
    return written_words(" ".join(segment.text.split()) + " ")


def _middles(segment: Segment) -> Iterator[tuple[str, float]]:
    """Each word and its time. Words without times of their own are spread evenly."""
    if segment.word_times:
        return ((word, (start + end) / 2) for word, start, end in segment.word_times)
    words, (start, end) = words_of(segment), segment.span
    return ((word, start + (end - start) * (n + 0.5) / len(words)) for n, word in enumerate(words))
