"""Gives each word its speaker. The words' times say where to listen, so speech is heard once."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from rbass.audio.buffer import FRAME_SECONDS, AudioBuffer
from rbass.audio.vad import VOICED
from rbass.options import RecognitionOptions
from rbass.runtime.progress import progress
from rbass.speakers.clustering import voices
from rbass.speakers.embedding import Embeddings, load
from rbass.text.tokens import STOP
from rbass.text.transcript import Word

_PAUSE_SECONDS, _LONGEST_SECONDS = 0.3, 3
# Voices are found in the longer pieces, and in no more than this many, as the cost is cubic.
_CLEAR_SECONDS, _MOST_CLUSTERED = 1, 1200
# What a change of speaker costs, in seconds of speech that is closer to the other voice by 1.
_AT_SENTENCE_END, _AT_PAUSE, _ELSEWHERE = 0.02, 0.1, 0.2


class Speakers:
    """Of one recording. A piece is a few words that one person is taken to say."""

    def __init__(self, buffer: AudioBuffer, options: RecognitionOptions) -> None:
        self._buffer, self._model, self._names = buffer, load(options.speaker_model), options.names
        self._count = None if isinstance(options.speakers, bool) else options.speakers
        self._heard: dict[tuple[float, float], tuple[Embeddings, float]] = {}
        self._voices: Embeddings | None = None

    def find(self, words: Sequence[Word]) -> list[Word]:
        """All the words so far, with their speakers, who are numbered as they first speak."""
        if not (pieces := list(_pieces(words))):
            return []
        embeddings, seconds = self._hear(pieces)
        clear = np.flatnonzero(seconds >= min(_CLEAR_SECONDS, np.median(seconds)))
        clear = clear[:: ceil(len(clear) / _MOST_CLUSTERED)]
        found = voices(embeddings[clear], seconds[clear], self._count)
        self._voices = found[list(dict.fromkeys(_path(pieces, embeddings @ found.T, seconds)))]
        return self.label(words)

    def label(self, words: Sequence[Word]) -> list[Word]:
        """Another transcription of some of the speech, with the speakers that were found."""
        if not (pieces := list(_pieces(words))) or self._voices is None:
            return list(words)
        embeddings, seconds = self._hear(pieces)
        numbered = (f"Speaker {n + 1}" for n in range(len(self._names), len(self._voices)))
        names, path = [*self._names, *numbered], _path(pieces, embeddings @ self._voices.T, seconds)
        pairs = zip(pieces, path, strict=True)
        return [word._replace(speaker=names[voice]) for piece, voice in pairs for word in piece]

    def _hear(self, pieces: Sequence[Sequence[Word]]) -> tuple[Embeddings, NDArray]:
        """Each piece's embedding, and its seconds of speech."""
        spans = [(piece[0].start, piece[-1].end) for piece in pieces]
        for span in progress([each for each in spans if each not in self._heard], "speakers"):
            frames = self._buffer.frames(*span)
            voiced = frames[self._buffer.voicing(frames) > VOICED]
            heard = voiced if 2 * len(voiced) > len(frames) else frames
            self._heard[span] = self._model(self._buffer.samples(heard)), len(heard) * FRAME_SECONDS
        embeddings, seconds = zip(*map(self._heard.__getitem__, spans), strict=True)
        return np.array(embeddings), np.array(seconds)


def _change_cost(before: Word, after: Word) -> float:
    if STOP.search(before.text):
        return _AT_SENTENCE_END
    return _AT_PAUSE if after.start - before.end >= _PAUSE_SECONDS else _ELSEWHERE


def _pieces(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    cuts = (n for n, pair in enumerate(pairwise(words), 1) if _change_cost(*pair) < _ELSEWHERE)
    runs = (words[first:last] for first, last in pairwise([0, *cuts, len(words)]))
    return chain.from_iterable(map(_shortened, runs)) if words else iter(())


def _shortened(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Cut near the middle, at a comma or a gap if one is close, until the pieces are short."""
    if len(words) == 1 or words[-1].end - words[0].start <= _LONGEST_SECONDS:
        yield words
        return
    middle = (words[0].start + words[-1].end) / 2

    def cost(cut: int) -> float:
        before, after = words[cut - 1 : cut + 1]
        return abs(after.start - middle) - 3 * (after.start - before.end) - ("," in before.text)

    cut = min(range(1, len(words)), key=cost)
    yield from _shortened(words[:cut])
    yield from _shortened(words[cut:])


def _path(pieces: Sequence[Sequence[Word]], cosines: NDArray, seconds: NDArray) -> list[int]:
    """The voices that fit best, less the cost of their changes (Viterbi's search)."""
    fits, changes = cosines * seconds[:, None], 1 - np.eye(cosines.shape[1])
    totals, parents = fits[0], []
    for (before, after), fit in zip(pairwise(pieces), fits[1:], strict=True):
        ways = totals - _change_cost(before[-1], after[0]) * changes
        parents.append(ways.argmax(1))
        totals = ways.max(1) + fit
    path = [int(totals.argmax())]
    for each in reversed(parents):
        path.append(int(each[path[-1]]))
    return path[::-1]
