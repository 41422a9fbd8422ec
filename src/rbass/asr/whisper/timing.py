"""From Whisper's rough positions in a clip to times in the recording, by where there is speech."""

from collections.abc import Iterator, Sequence

import numpy as np

from rbass.asr.whisper.model import Placed
from rbass.audio.buffer import AudioBuffer, Clip, frames_in
from rbass.audio.vad import VOICED
from rbass.text.transcript import Word

PAUSE, _WIDENING = frames_in(0.15), frames_in(0.7)


def timed(buffer: AudioBuffer, clip: Clip, words: Sequence[Placed], language: str) -> list[Word]:
    voiced = buffer.voicing(clip) > VOICED
    runs = ((word, _frames(clip, voiced, word)) for word in _widened(words, voiced))
    return [
        Word(
            word.text,
            buffer.time(run[0]),
            buffer.time(run[-1] + 1),
            confidence=round(word.confidence, 3),
            language=language,
        )
        for word, run in runs
    ]


def _widened(words: Sequence[Placed], voiced: np.ndarray) -> Iterator[Placed]:
    """Alignment gives punctuation some of the speech beside its pause: this takes it back."""
    for n, word in enumerate(words):
        floor = max(words[n - 1].end if n else 0, word.start - _WIDENING)
        ceiling = min(
            words[n + 1].start if n + 1 < len(words) else len(voiced), word.end + _WIDENING
        )
        before = np.flatnonzero(~voiced[floor : word.start])
        after = np.flatnonzero(~voiced[word.end : ceiling])
        start = floor + before[-1] + 1 if len(before) else word.start
        yield word._replace(start=int(start), end=word.end + (int(after[0]) if len(after) else 0))


def _frames(clip: Clip, voiced: np.ndarray, word: Placed) -> Clip:
    """Alignment stretches a word over any pause beside it: keep its longest run of speech."""
    positions = np.arange(word.start, max(word.end, word.start + 1))
    frames = clip[positions[voiced[positions]]]
    if not len(frames):
        # Just beside speech, it is misplaced. Far from any, the detector has missed it.
        near = np.flatnonzero(voiced & (np.abs(np.arange(len(clip)) - positions[-1]) <= 2 * PAUSE))
        return clip[
            near[np.abs(near - positions[-1]).argsort()[:1]] if len(near) else positions[-1:]
        ]
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > PAUSE) + 1)
    return max(reversed(runs), key=len)
