"""Text as words, each with the punctuation mark that follows it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import regex

from rbass.corpus.records import Segment

MARKS = ("", ",", ".", "?", "!")
"""From the weakest to the strongest."""
SENTENCE_ENDS = MARKS[2:]
_MEANINGS = {
    **dict.fromkeys(",:-–—", ","),
    **dict.fromkeys(".;…", "."),
    **{"?": "?", "!": "!", "،": ",", "؟": "?", "।": "."},
}
_WITHOUT_MARKS = str.maketrans(dict.fromkeys(_MEANINGS))
# Titles, initials, and forms such as "U.S.". The longer lists of sentence splitters take "no." and
# "me." for abbreviations too, and so miss one sentence end in fifty in meetings.
_ABBREVIATION = regex.compile(
    r"(?i:mrs?|ms|dr|prof|hon|rev|st|vs|ifj|özv)|(?!I)\p{Lu}|(?:\p{L}\.)+\p{L}"
)
# Matched backwards from the end, which takes linear time on any token.
_TAIL = regex.compile(r"(?r)\p{P}*")


@dataclass(frozen=True)
class PunctuatedText:
    words: list[str]
    marks: list[str]
    spans: list[tuple[float, float]] = field(default_factory=list)
    """For each word, the times of the segment that holds it. Empty without times."""

    @classmethod
    def parse(cls, segments: Iterable[Segment]) -> Self:
        tokens = [(token, segment) for segment in segments for token in segment.text.split()]
        cased = not "".join(token for token, _ in tokens).islower()
        parsed = cls([], [])
        for position, (token, segment) in enumerate(tokens, 1):
            word, mark = _split(token)
            if word and token == f"{word}." and position < len(tokens):
                goes_on = cased and tokens[position][0][0].islower()
                if goes_on or _ABBREVIATION.fullmatch(word):
                    word, mark = token, ""
            parsed.append(word, mark)
            if word and segment.start is not None:
                parsed.spans.append(segment.span)
        return parsed

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        whole = cls([], [])
        for part in parts:
            whole.words.extend(part.words)
            whole.marks.extend(part.marks)
            whole.spans.extend(part.spans)
        return whole if len(whole.spans) == len(whole) else replace(whole, spans=[])

    def append(self, word: str, mark: str) -> None:
        """Without a word, the mark goes to the word before."""
        if word:
            self.words.append(word)
            self.marks.append(mark)
        elif self.words:
            self.marks[-1] = stronger(self.marks[-1], mark)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(self.words[part], self.marks[part], self.spans[part])

    def marked(self, marks: Sequence[str]) -> Self:
        return replace(self, marks=list(marks))

    @property
    def text(self) -> str:
        return " ".join(map(str.__add__, self.words, self.marks, strict=True))

    @property
    def pauses(self) -> list[float]:
        """The seconds of silence after each word. Empty without times."""
        gaps = [max(0.0, after[0] - before[1]) for before, after in pairwise(self.spans)]
        return [*gaps, 0.0] if self.spans else []

    @property
    def sentence_ends(self) -> list[int]:
        """How many words have gone by at the end of each sentence."""
        inner = [end for end, mark in enumerate(self.marks[:-1], 1) if mark in SENTENCE_ENDS]
        return [*inner, len(self)] if self.words else []

    def cut(self, ends: Iterable[int]) -> list[Self]:
        return [self[start:end] for start, end in pairwise([0, *ends])]

    def sentences(self) -> list[Self]:
        return self.cut(self.sentence_ends)


def sentences_of(text: str) -> list[PunctuatedText]:
    return PunctuatedText.parse([Segment(text=text)]).sentences()


def stronger(mark: str, other: str) -> str:
    return max(mark, other, key=MARKS.index)


def _split(token: str) -> tuple[str, str]:
    start = _TAIL.match(token).start()
    # A hyphen on a word is part of it, as in "pre- and post-war".
    if start and token[start:] == "-":
        return token, ""
    mark = max((_MEANINGS.get(each, "") for each in token[start:]), key=MARKS.index, default="")
    return token[:start] + token[start:].translate(_WITHOUT_MARKS), mark
