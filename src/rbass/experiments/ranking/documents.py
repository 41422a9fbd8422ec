"""A recording as the ranking sees it: sentences, grouped into passages."""

from itertools import accumulate
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from rbass.corpus.cutting import words_of
from rbass.corpus.records import Recording, Split
from rbass.storage.files import read_jsonl
from rbass.summary.passages import Passage, passages
from rbass.text.sentences import split
from rbass.text.transcript import Transcript, Word, join


class Document(BaseModel):
    corpus: str
    sentences: list[str]
    passages: list[tuple[int, int, bool]]
    """Each one's first sentence, the one after its last, and whether it can be quoted."""
    texts: list[str]
    """That the passages are judged by."""
    summaries: list[str]
    answers: list[str]
    """To its queries."""

    @classmethod
    def of(cls, recording: Recording, corpus: str) -> Self:
        segments = [
            [Word(word, *each.span, each.speaker) for word in words_of(each)]
            for each in recording.transcript
        ]
        # Without times, a segment is a turn or a sentence. With them, it may be a caption.
        breaks = frozenset(() if recording.timed else accumulate(map(len, segments)))
        words = [word for segment in segments for word in segment]
        transcript = Transcript(words, "en", timed=recording.timed, breaks=breaks)
        units = passages(sentences := split(transcript), transcript)
        return cls(
            corpus=corpus,
            sentences=list(map(join, sentences)),
            passages=[(u.sentences.start, u.sentences.stop, u.quotable) for u in units],
            texts=[unit.ranked(sentences) for unit in units],
            summaries=recording.summaries,
            answers=[text for query in recording.queries or () for text in query.summaries],
        )

    @property
    def units(self) -> list[Passage]:
        return [Passage(range(first, end), [], quotable) for first, end, quotable in self.passages]


def read_documents(folder: Path, split: Split) -> dict[str, list[Document]]:
    """By corpus."""
    found: dict[str, list[Document]] = {}
    for each in map(Document.model_validate, read_jsonl(folder / f"{split}.jsonl")):
        found.setdefault(each.corpus, []).append(each)
    return found
