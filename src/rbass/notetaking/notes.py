"""The second step: a language model writes each section, or an answer, from its passages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

from rbass.llm.chat import ChatModel
from rbass.notetaking.instructions import instructions_in
from rbass.notetaking.result import Answer, Notes, Section
from rbass.notetaking.sections import Overview
from rbass.notetaking.selection import Planned, Selection
from rbass.notetaking.templates import Template
from rbass.notetaking.writing import Reader, Repeats
from rbass.runtime.progress import progress
from rbass.summary.result import Chapter, Summary
from rbass.text.transcript import Sentence

Readers = Callable[[Sequence[Sentence]], Reader]
# Notes with fewer items than this are their own overview.
_LEAST_FOR_OVERVIEW = 6


def write_notes(read: Summary, template: Template, model: ChatModel) -> Notes:
    planned = read.planned if isinstance(read, Selection) else []
    reader = readers(read, model)
    written = _sections(planned, reader, read.language or "en")
    sections: list[Section] = []
    for kind in template:
        if not isinstance(kind, Overview):
            pairs = zip(planned, written, strict=True)
            sections += [section for each, section in pairs if each.kind is kind]
        elif sum(len(each.items) for each in written) >= _LEAST_FOR_OVERVIEW:
            sections.append(kind.write(reader(read.sentences), written))
    places = {sentence: n for n, sentence in enumerate(read.sentences)}
    chapters = [
        Chapter(section.title, each.start, [places[s] for s in chain(*each.readings)])
        for each, section in zip(planned, written, strict=True)
        if each.is_chapter and each.readings
    ]
    return Notes.of(read, sections, chapters=chapters)


def answer_in(notes: Notes) -> Answer:
    # By identity, as without times one "No." equals another.
    cited = {
        id(source) for each in notes.sections for item in each.items for source in item.sources
    }
    sources = [each for each in notes.sentences if id(each) in cited]
    return Answer(**vars(notes), answer=notes.summary or None, sources=sources)


def readers(read: Summary, model: ChatModel) -> Readers:
    withheld = instructions_in(line.sentence for line in read.transcript)
    language = read.language or "en"
    return lambda said: Reader(model, [each for each in said if each not in withheld], language)


def _sections(planned: Sequence[Planned], reader: Readers, language: str) -> list[Section]:
    # The sections that share a reading follow each other, so that the model reads it once.
    users: defaultdict[tuple[Sentence, ...], list[int]] = defaultdict(list)
    for number, each in enumerate(planned):
        for reading in each.readings:
            users[reading].append(number)
    found: list[list[Section]] = [[] for _ in planned]
    tasks = [(reading, number) for reading, numbers in users.items() for number in numbers]
    for reading, number in progress(tasks, "writing"):
        found[number].append(planned[number].kind.write(reader(reading)))
    # A chapter may repeat a decision, as it tells how that came about. Of two questions, a fact
    # stays with the narrower.
    repeats, sections = {True: Repeats(language), False: Repeats(language)}, {}
    for number in sorted(range(len(planned)), key=lambda n: planned[n].kind.most):
        each, parts = planned[number], found[number]
        items = filter(repeats[each.is_chapter].is_new, chain(*(part.items for part in parts)))
        sections[number] = Section((parts[0] if parts else each.kind).title, [*items], each.start)
    return [sections[number] for number in range(len(planned))]
