"""The kinds of section. Each chooses what the model reads for it, and asks for its items."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import regex

from rbass.notetaking.outline import Outline, Reading, runs
from rbass.notetaking.owners import owner_of
from rbass.notetaking.result import Item, Section
from rbass.notetaking.writing import Reader, declines
from rbass.summary.chapters import chapters as keyword_chapters
from rbass.text.language import stemmer
from rbass.text.tokens import words

# In bytes. The chapters are given this share of the input, and at least the least.
_CHAPTER_SHARE, _LEAST_FOR_CHAPTERS, _MOST_FOR_CHAPTERS = 0.14, 6_000, 40_000
_LEAST_FOR_CHAPTER, _BYTES_AN_ITEM = 900, 450
_QUESTION_SHARE, _LEAST_FOR_QUESTION, _MOST_FOR_QUESTION = 0.05, 3_000, 12_000
_BYTES_FOR_ANSWER = 2_400
_TITLE_FRAME = regex.compile(r"(?i)^(?:title: *)?(?:discussion (?:on|of|about) )?|[.:]+$")
_LONGEST_TITLE_WORDS = 12


class Part(NamedTuple):
    """What one section of the notes is written from."""

    readings: list[Reading]
    start: int | None = None
    """The first passage of a chapter."""


@dataclass(frozen=True, kw_only=True)
class SectionKind(ABC):
    title: str
    most: int = 6
    """The number of items that one reading may give."""

    @abstractmethod
    def select(self, outline: Outline, whole: bool) -> list[Part]:
        """`whole` tells that all of the input is read anyway."""

    @abstractmethod
    def write(self, reader: Reader) -> Section: ...

    def needs_whole(self, outline: Outline) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class Chapters(SectionKind):
    def select(self, outline: Outline, whole: bool) -> list[Part]:
        total = sum(outline.sizes)
        share = min(max(_CHAPTER_SHARE * total, _LEAST_FOR_CHAPTERS), _MOST_FOR_CHAPTERS) / total
        parts = []
        for chapter in outline.chapters:
            reading = chapter
            if not outline.keep_all and share < 1:
                # A chapter's opening tends to name its subject.
                ranked = (chapter[n] for each in ([0], outline.ranking(chapter)) for n in each)
                size = max(share * outline.size(chapter), _LEAST_FOR_CHAPTER)
                reading = outline.best(ranked, size)
            parts.append(Part(outline.parts(reading), chapter[0]))
        return parts

    def write(self, reader: Reader) -> Section:
        texts = [each.text for each in reader.sentences]
        most = min(max(len(" ".join(texts).encode()) // _BYTES_AN_ITEM, 3), self.most)
        title, *statements = reader.lines(
            f"Write a title of two to six words, then {most} bullet points with the main things "
            "that are said. Each is a specific fact of under 20 words. Do not mention the speaker "
            "or the transcript.",
            most + 1,
        ) or [""]
        title = regex.sub(r'^"(.*)"$', r"\1", _TITLE_FRAME.sub("", title))
        if len(title.split()) > _LONGEST_TITLE_WORDS or not reader.evidence.names_subject(title):
            title = keyword_chapters([" ".join(texts)], [0], reader.language)[0][0] or self.title
        return Section(title[:1].upper() + title[1:], reader.items(statements[:most]))


@dataclass(frozen=True, kw_only=True)
class Question(SectionKind):
    question: str
    cues: Sequence[str] = ()
    """English phrases, of which one must be in an item's sources."""
    unless: Sequence[str] = ()
    """A sentence with one of these holds no cue."""

    def needs_whole(self, outline: Outline) -> bool:
        return outline.fits and not self._has_cues(outline.language)

    def select(self, outline: Outline, whole: bool) -> list[Part]:
        cued = self._has_cues(outline.language)
        held = [self._cues_in(text) if cued else {""} for text in outline.texts]
        if whole:
            return [Part([each for each in outline.whole() if any(held[n] for n in each)])]
        size = max(_QUESTION_SHARE * sum(outline.sizes), _LEAST_FOR_QUESTION)
        size = min(size, _MOST_FOR_QUESTION)
        if not cued:
            return [Part(outline.parts(outline.about(self.question, size)))]
        # A phrase that this input is full of, such as "we'll", tells little.
        counts = Counter(chain.from_iterable(held))
        weights = {n: sum(counts[c] ** -0.5 for c in own) for n, own in enumerate(held) if own}
        ranked = sorted(weights, key=lambda n: -weights[n] * (0.3 + outline.relevance[n]))
        # Each place is read by itself: shown several, a small model mixes them up.
        places = runs(outline.best(ranked, size, (-2, -1, 1)))
        return [Part([part for place in places for part in outline.parts(place)])]

    def write(self, reader: Reader) -> Section:
        most = self._most_from(reader)
        form = f"Give up to {most} bullet points in note form, each of under 12 words."
        form = "Answer in one short sentence." if most == 1 else form
        return Section(self.title, self._items(reader, self._lines(reader, form, most)))

    def _most_from(self, reader: Reader) -> int:
        """A model fills the number that it is given, whether or not there is so much to say."""
        if not self._has_cues(reader.language):
            return self.most
        return min(self.most, sum(bool(self._cues_in(each.text)) for each in reader.sentences) or 1)

    def _lines(self, reader: Reader, form: str, most: int) -> list[str]:
        request = f"{self.question} {form} If the transcript does not say, write None."
        return reader.lines(request, most)[:most]

    def _items(self, reader: Reader, statements: list[str]) -> list[Item]:
        cued = self._has_cues(reader.language)
        return reader.items(statements, self._cues_in if cued else None)

    def _has_cues(self, language: str) -> bool:
        return bool(self.cues) and language == "en"

    def _cues_in(self, text: str) -> set[str]:
        said, (cues, exceptions) = _stems(text), self._phrases
        excepted = any(each in said for each in exceptions)
        return {each for each in cues if each in said and not excepted}

    @cached_property
    def _phrases(self) -> tuple[set[str], set[str]]:
        return set(map(_stems, self.cues)), set(map(_stems, self.unless))


@dataclass(frozen=True, kw_only=True)
class Actions(Question):
    def write(self, reader: Reader) -> Section:
        most = self._most_from(reader)
        form = f'List up to {most}, each on its own short line as "Who: the task".'
        items = []
        for line in self._lines(reader, form, most):
            who, _, task = line.removeprefix("Who: ").partition(": ")
            for item in self._items(reader, [task.removeprefix("to ") or who]):
                items.append(replace(item, owner=owner_of(item.sources, who if task else "")))
        return Section(self.title, items)


@dataclass(frozen=True, kw_only=True)
class Asked(SectionKind):
    """The answer to a user's question, which is its title."""

    def select(self, outline: Outline, whole: bool) -> list[Part]:
        if whole:
            return [Part(outline.whole())]
        return [Part(outline.parts(outline.about(self.title, _BYTES_FOR_ANSWER)))]

    def write(self, reader: Reader) -> Section:
        # Told that it may decline, a small model declines what it was plainly given.
        request = f"Question: {self.title}\nAnswer from the transcript, in one or two sentences."
        statements = reader.statements(reader.lines(request, 2))
        declined = any(map(declines, statements[:1]))
        return Section(self.title, [] if declined else reader.items(statements))


@dataclass(frozen=True, kw_only=True)
class Overview:
    """It is written last, from the other sections."""

    title: str

    def write(self, reader: Reader, others: Sequence[Section]) -> Section:
        points = [f"{each.title}: {item.text}" for each in others for item in each.items[:1]]
        request = "In two sentences of under 20 words each, say what was talked about."
        items = reader.items(reader.statements(reader.lines(request, 3, points))[:2], most=6)
        return Section(self.title, [each for each in items if not each.quoted])


def _stems(text: str) -> str:
    return f" {' '.join(map(stemmer('en'), words(text)))} "
