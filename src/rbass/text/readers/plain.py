"""Text without times. A line break ends a sentence only where no wrapping can have made it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean, pstdev

import regex

from rbass.text.language import is_unfinished
from rbass.text.readers.cues import Cue, Parsed
from rbass.text.readers.turns import with_speakers
from rbass.text.tokens import count_marks, ends_with_mark

# A bullet is dropped, but a number, or a dash that may be a minus sign, is kept.
_ITEM = regex.compile(
    r"(?P<indent>\s*)(?:(?:[•◦▪‣●]\s*|\*\s+|[-–]\s+(?=\p{L}))(?=\S)|(?=(?:\d{1,2}[.)]|[a-z]\)|-)\s))"
)
# Wrapped lines differ in length by less than this share; sentences and paragraphs, by more.
_RAGGED, _FEWEST_WORDS_A_LINE, _LINES_A_MARK = 0.3, 3, 4


def read(lines: Sequence[str]) -> Parsed:
    return Parsed(with_speakers(list(_cues(lines))))


def _cues(lines: Sequence[str]) -> Iterator[Cue]:
    by_line = _has_a_sentence_a_line(lines)
    indents: list[int] = []
    last, blank = "", True
    for line, following in pairwise([*lines, ""]):
        if not (text := line.strip()):
            blank = True
            continue
        finished = not last or ends_with_mark(last)
        item = _ITEM.match(line)
        # Wrapping may bring a dash or a number to the start of a line.
        lists = not is_unfinished(last) and (blank or _ITEM.match(following))
        if item and (indents or finished or last[-1] in ":：" or lists):
            indent = len(item["indent"].expandtabs())
            indents = [*(each for each in indents if each < indent), indent]
            yield Cue(line[item.end() :].strip(), opens=True, depth=len(indents))
        else:
            goes_on = text[0].islower() or (line[0].isspace() and not finished)
            leaves_list = bool(indents) and (blank or not (goes_on or is_unfinished(last)))
            indents = [] if leaves_list else indents
            apart = by_line or (blank and not (finished or text[0].islower() or last[-1] in ":："))
            opens = leaves_list or (apart and not is_unfinished(last))
            yield Cue(text, opens=opens, depth=len(indents))
        last, blank = text, False


def _has_a_sentence_a_line(lines: Sequence[str]) -> bool:
    """As text without punctuation often has."""
    filled = [line.strip() for line in lines if line.strip()]
    lengths = [float(len(line)) for line in filled[:-1]]
    return (
        len(lengths) > 1
        and _LINES_A_MARK * sum(map(count_marks, filled)) < len(filled)
        and pstdev(lengths) > _RAGGED * fmean(lengths)
        and fmean(len(line.split()) for line in filled) >= _FEWEST_WORDS_A_LINE
    )
