"""What was said: the one form that readers and recognisers give, and that outputs take."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Self

NO_SPEECH = "No speech found"


class Word(NamedTuple):
    text: str
    """As written, with its punctuation and, in scripts that have them, the space after it."""
    start: float
    end: float
    """In seconds, as a player shows them. 0 in a transcript without times."""
    speaker: str | None = None
    confidence: float | None = None
    """From 0 to 1, where a recogniser gave one."""
    language: str | None = None
    """Where a recogniser identified it. A recording may hold several."""

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def join(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


Turns = Sequence[tuple[str | None, str]]
"""Who speaks, and what they say."""


def turns_of(words: Iterable[tuple[str, str | None]]) -> Turns:
    """From each word's text and speaker."""
    runs = groupby(words, lambda word: word[1])
    return [(speaker, "".join(text for text, _ in run).strip()) for speaker, run in runs]


def with_names(turns: Turns) -> str:
    return " ".join(f"{speaker}: {text}" if speaker else text for speaker, text in turns)


@dataclass(frozen=True)
class Sentence:
    text: str
    start: float | None
    end: float | None
    """In seconds. None for text without times."""
    speaker: str | None = None

    @classmethod
    def of(cls, words: Sequence[Word], timed: bool = True) -> Self:
        start, end = (words[0].start, max(word.end for word in words)) if timed else (None, None)
        return cls(join(words), start, end, words[0].speaker)


@dataclass(frozen=True)
class Transcript:
    words: list[Word]
    language: str | None
    """That of most of the speech. None if there is none, or if it cannot be told."""
    duration: float | None = None
    warnings: list[str] = field(default_factory=list)
    timed: bool = True
    recognised: bool = False
    """Whether a recogniser timed each word, so that the gaps between words are real pauses."""
    breaks: frozenset[int] = frozenset()
    """Counts of words after which the layout ends a sentence."""
    lists: tuple[range, ...] = ()
    """The words of each list, whose heading is the sentence before them."""
    cue_starts: tuple[int, ...] = ()
    """The first word of each caption, line or turn in a file. Times inside one are estimates."""

    @property
    def text(self) -> str:
        return join(self.words)

    @property
    def cues(self) -> list[Sentence]:
        """The shortest stretches whose times are known: a file's cues, or a recogniser's words."""
        edges = [*(self.cue_starts or range(len(self.words))), len(self.words)]
        return [Sentence.of(self.words[first:last], self.timed) for first, last in pairwise(edges)]

    @cached_property
    def sentences(self) -> list[Sentence]:
        from rbass.text.sentences import split

        return [Sentence.of(words, self.timed) for words in split(self)]

    def to_dict(self) -> dict[str, Any]:
        words = [
            {"word": word.text.strip()} | dict(zip(Word._fields[1:], word[1:], strict=True))
            for word in self.words
        ]
        sentences = list(map(asdict, self.sentences))
        fields = {name: getattr(self, name) for name in ("language", "duration", "warnings")}
        return {"text": self.text, "words": words, "sentences": sentences, **fields}


def main_language(words: Iterable[Word]) -> str | None:
    """That of most of the speech."""
    seconds: defaultdict[str | None, float] = defaultdict(float)
    for word in words:
        seconds[word.language] += word.end - word.start
    return max(seconds, key=seconds.__getitem__, default=None)
