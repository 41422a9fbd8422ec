"""Signs that Whisper has gone wrong in a clip, and how a second attempt is used."""

import zlib
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
import regex

from rbass.asr.whisper.model import Placed
from rbass.asr.whisper.timing import PAUSE
from rbass.audio.buffer import AudioBuffer, Clip, frames_in
from rbass.text.tokens import words as tokens

# Whisper's own sign of a loop.
_LOOP_COMPRESSION = 2.4
# Speech that no word accounts for, and the number of words in a row that take no time.
_HOLE, _CRAMMED = frames_in(2.5), 5
_SHORTEST_RETRY = frames_in(1)
_LONGEST_CLAUSE = frames_in(12)
PLAUSIBLE = 0.1
"""The probability from which another word than the one decoded is worth a second attempt."""
# Before these, an auxiliary opens a question, which asks the same when negated.
_SUBJECTS = frozenset(("i", "you", "he", "she", "it", "we", "they", "there"))
_NEGATED = {"can": "can't", "will": "won't"} | {
    verb: f"{verb}n't"
    for verb in "do does did is are was were has have had would could should".split()  # noqa: SIM905
}
_PUNCTUATED = regex.compile(r"(?V1)[\p{Terminal_Punctuation}…]\W*$")
_ENDING = regex.compile(r"[^\p{L}\p{M}\p{N}%]*$")


def first_fault(words: Sequence[Placed], voiced: np.ndarray) -> int | None:
    """The position in the clip up to which the words can be trusted, if not to its end."""
    before = np.cumulative_sum(voiced, include_initial=True)
    edges = [0, *(word.start for word in words), words[-1].end if words else 0, len(voiced)]
    holes = np.flatnonzero(np.diff(before[edges]) > _HOLE)
    faults = [edges[hole] for hole in holes[:1]]
    faults += [
        first.start
        for first, last in zip(words, words[_CRAMMED - 1 :], strict=False)
        if last.end - first.start < _CRAMMED
    ]
    text = "".join(word.text for word in words).encode()
    if len(text) > _LOOP_COMPRESSION * len(zlib.compress(text)):
        faults.append(0)
    return min(faults, default=None)


def salvage(
    buffer: AudioBuffer, clip: Clip, words: list[Placed], fault: int
) -> tuple[list[Placed], list[Clip]]:
    """The words before the last pause ahead of a fault, and what to transcribe again."""
    if fault > 2 * _SHORTEST_RETRY:
        first = max(fault - frames_in(4), _SHORTEST_RETRY)
        cut = buffer.best_cut(clip, first, min(fault + PAUSE, len(clip) - 1))
        kept = [word for word in words if word.start < fault and word.start + word.end < 2 * cut]
        return kept, [clip[cut:]]
    if len(clip) < 3 * _SHORTEST_RETRY:
        return [], [clip]
    return [], np.split(clip, [buffer.best_cut(clip, len(clip) // 3, len(clip) * 2 // 3)])


def lacks_punctuation(words: Sequence[Placed]) -> bool:
    if not words:
        return False
    ends = [word.end for word in words if _PUNCTUATED.search(word.text)]
    return bool(np.diff([words[0].start, *ends, words[-1].end]).max() > _LONGEST_CLAUSE)


def maybe_negated(words: Sequence[Placed]) -> Iterator[tuple[int, str]]:
    """The position and the negation of each unsure English auxiliary: "n't" is easily missed."""
    for n, (word, following) in enumerate(pairwise(words)):
        negated = _NEGATED.get(word.text.strip())
        asks = following.text.strip().lower() in _SUBJECTS
        if negated and word.confidence < 1 - PLAUSIBLE and not asks:
            yield n, negated


def aligned(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    """For each word that two attempts share, its position in the second by that in the first."""
    plain = [["".join(tokens(text)) for text in each] for each in (first, second)]
    blocks = SequenceMatcher(None, plain[0], plain[1], autojunk=False).get_matching_blocks()
    return {a + n: b + n for a, b, size in blocks for n in range(size)}


def punctuated_like(text: str, other: str) -> str:
    return text[: _ENDING.search(text).start()] + _ENDING.search(other)[0]
