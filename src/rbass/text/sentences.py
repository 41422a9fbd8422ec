"""Splits a transcript into sentences: by its speakers and marks, or else by estimate."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rbass.text.estimated_ends import clause_ends, estimated_cuts
from rbass.text.full_stops import FullStops
from rbass.text.language import is_unfinished
from rbass.text.tokens import has_letters
from rbass.text.transcript import Transcript, Word

# In words. In text that has its marks, even a long run is taken to be one sentence.
_LONGEST_BARE, _LONGEST_MARKED, _WORDS_A_CLAUSE = 60, 250, 20
# A speaker may take up a sentence again after others have said this many words.
_LONGEST_INTERRUPTION = 40


def split(transcript: Transcript) -> list[list[Word]]:
    """No word is changed or lost. An interrupted sentence comes whole, before the interruption."""
    said = transcript.words
    stops = FullStops([word.text for word in said], transcript.language)
    ends = _certain_ends(transcript, stops)
    marked = not transcript.recognised and len(said) < _LONGEST_BARE * (len(ends) - 2)
    sentences: list[list[Word]] = []
    latest: dict[str | None, tuple[list[Word], int]] = {}
    for start, end in pairwise(ends):
        run, speaker = said[start:end], said[start].speaker
        cuts = [0, len(run)]
        if len(run) > _LONGEST_MARKED or (len(run) > _LONGEST_BARE and not marked and _bare(run)):
            cuts = estimated_cuts(run, transcript.language, transcript.recognised)
        pieces = [run[first:last] for first, last in pairwise(cuts)]
        head, stopped = latest.get(speaker, ([], start))
        interrupted = 0 < start - stopped <= _LONGEST_INTERRUPTION and speaker
        resumes = interrupted and (stops.goes_on(start) or is_unfinished(head[-1].text))
        if head and (resumes or not (_is_spoken(run) and _is_spoken(head))):
            head += pieces.pop(0)
        sentences += pieces
        latest[speaker] = pieces[-1] if pieces else head, end
    return sentences


def excerpt(transcript: Transcript, start: float, end: float | None) -> Transcript:
    """What is said between two times. A sentence that either cuts goes whole with its middle."""
    said, last = transcript.words, float("inf") if end is None else end
    stops = FullStops([word.text for word in said], transcript.language)
    kept: list[int] = []
    for first, stop in pairwise(_certain_ends(transcript, stops)):
        if stop - first > _LONGEST_BARE and _bare(said[first:stop]):
            kept += [n for n in range(first, stop) if start <= _middle(said[n : n + 1]) < last]
        elif start <= _middle(said[first:stop]) < last:
            kept += range(first, stop)
    breaks = frozenset(new for new, old in enumerate(kept) if old in transcript.breaks)
    return replace(transcript, words=[said[n] for n in kept], breaks=breaks, cue_starts=())


def _certain_ends(transcript: Transcript, stops: FullStops) -> list[int]:
    said = transcript.words
    turns = (n for n, (a, b) in enumerate(pairwise(said), 1) if a.speaker != b.speaker)
    return sorted({0, len(said), *turns, *transcript.breaks, *stops.ends(transcript.breaks)})


def _bare(run: Sequence[Word]) -> bool:
    return _WORDS_A_CLAUSE * clause_ends(run).sum() < len(run)


def _is_spoken(run: Sequence[Word]) -> bool:
    return any(has_letters(word.text) for word in run)


def _middle(run: Sequence[Word]) -> float:
    return (run[0].start + run[-1].end) / 2
