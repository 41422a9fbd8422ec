"""Turns transcripts, in files or in a corpus's own text, into the segments that it stores.

The readers are imported when needed, as most stages' images lack their libraries.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from rbass.corpus.readers.entries import fetched
from rbass.corpus.records import Segment
from rbass.text.transcript import Transcript, Word, join

# A corpus needs no language, so none is identified.
_UNDETERMINED = "und"
# Reading a text takes far longer than seeing that no line opens with a name or a time.
_MAY_BE_LABELLED = re.compile(r"(?m)^(?:[ \t]*\[|[^\n:：]{1,70}[:：])")
_OPENS_WITH_LABEL = re.compile(r"[^\s:]+(?: [^\s:]+){0,2}: ")
_BEFORE_LABEL = re.compile(rf"(?<=[.?!…])(?<!\b[DM]r\.)(?<!\bMs\.) (?={_OPENS_WITH_LABEL.pattern})")


def read_segments(path: Path) -> list[Segment]:
    from rbass.text.readers import read_transcript

    return segments_of(read_transcript(fetched(path), _UNDETERMINED))


def with_labels_read(segments: list[Segment], name: str) -> list[Segment]:
    """With any names and times taken out of their text. Text that has none stays as it is."""
    whole = "\n".join(each.text for each in segments)
    if not (any(mark in whole for mark in ":：[") and _MAY_BE_LABELLED.search(whole)):
        return segments
    if any(each.speaker or each.word_times or each.open_end for each in segments):
        return segments
    from rbass.text.readers import parse_transcript
    from rbass.text.readers.cues import Cue, Parsed, transcript_of
    from rbass.text.readers.turns import with_speakers

    texts = [_a_turn_a_line(each.text) for each in segments]
    if timed := segments[0].start is not None:
        cues = [Cue(text, *each.span) for text, each in zip(texts, segments, strict=True)]
        read = transcript_of(Parsed(with_speakers(cues)), name, _UNDETERMINED)
    else:
        read = parse_transcript("\n".join(texts), name, _UNDETERMINED)
    labelled = read.timed != timed or any(word.speaker for word in read.words)
    return segments_of(read) if labelled else segments


def segments_of(transcript: Transcript) -> list[Segment]:
    """A segment for each caption or timed turn, or else for each run of one speaker's words."""
    words = transcript.words
    if transcript.timed and not transcript.recognised:
        edges = pairwise([*transcript.cue_starts, len(words)])
        return [_spanning(words[first:last]) for first, last in edges]
    turns = [list(run) for _, run in groupby(words, lambda word: word.speaker)]
    if transcript.timed:
        return list(map(timed_segment, turns))
    return [Segment(text=join(turn), speaker=turn[0].speaker) for turn in turns]


def timed_segment(words: Sequence[Word]) -> Segment:
    """Of one speaker's words that each have their own times."""
    times = [(word.text, word.start, word.end) for word in words]
    # Segments are joined by spaces.
    times[-1] = (words[-1].text.rstrip() + " ", *times[-1][1:])
    return _spanning(words).model_copy(update={"word_times": times})


def _spanning(words: Sequence[Word]) -> Segment:
    start, end = min(word.start for word in words), max(word.end for word in words)
    return Segment(text=join(words), start=start, end=end, speaker=words[0].speaker)


def _a_turn_a_line(text: str) -> str:
    """A cell or a string often holds a whole dialogue on one line."""
    one_line = "\n" not in text.strip() and _OPENS_WITH_LABEL.match(text)
    return _BEFORE_LABEL.sub("\n", text) if one_line else text
