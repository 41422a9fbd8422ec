"""The first step of notes: which passages each section reads, in their accurate words."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from rbass.errors import InputError
from rbass.notetaking.outline import Outline
from rbass.notetaking.sections import SectionKind
from rbass.notetaking.templates import Template
from rbass.options import SPEAKER_MODEL, Options
from rbass.runtime.progress import say
from rbass.storage.inputs import Media
from rbass.summary.passages import passages
from rbass.summary.result import Summary
from rbass.summary.writers.extract import ExtractWriter, Material, Split, quotations_of
from rbass.text.transcript import Sentence, Transcript


class Planned(NamedTuple):
    """A section that is still to be written."""

    kind: SectionKind
    readings: list[tuple[Sentence, ...]]
    is_chapter: bool
    start: float | None


@dataclass(frozen=True)
class Selection(Summary):
    planned: list[Planned] = field(default_factory=list)


class Selector(ExtractWriter):
    def __init__(self, options: Options, split: Split, template: Template) -> None:
        super().__init__(options, split)
        self._template = template

    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        """Unless the user chose, a recording's speakers are labelled if their model is in reach."""
        if isinstance(source, Transcript) or self.options.speakers is not None:
            return super().summaries(source, live)
        from rbass.speakers.embedding import load

        warnings = []
        try:
            load(self.options.speaker_model)
        except InputError as error:
            if self.options.speaker_model != SPEAKER_MODEL:
                raise
            warnings.append(f"Going on without speakers: {error}")
            say(warnings[0])
        settled = Selector(replace(self.options, speakers=not warnings), self.split, self._template)
        found = settled.summaries(source, live)
        return (replace(each, warnings=warnings + each.warnings) for each in found)

    def write(self, material: Material) -> Summary:
        options, sentences, transcript = self.options, material.sentences, material.transcript
        units = passages(sentences, transcript)
        said = [unit.said(sentences) for unit in units]
        outline = Outline(said, material.language, options.terms, options.keep_all)
        kinds = [each for each in self._template if isinstance(each, SectionKind)]
        whole = options.keep_all or any(each.needs_whole(outline) for each in kinds)
        parts = [(kind, part) for kind in kinds for part in kind.select(outline, whole)]
        chosen = sorted({n for _, part in parts for reading in part.readings for n in reading})
        quotations = quotations_of(material, units, said, chosen, whole=True)[0]
        by_passage = dict(zip(chosen, quotations, strict=True))

        def accurate(reading: list[int]) -> tuple[Sentence, ...]:
            return tuple(dict(sorted(chain(*(by_passage[n].items() for n in reading)))).values())

        planned = [
            Planned(
                kind,
                list(filter(None, map(accurate, readings))),
                first is not None,
                said[first][0].start if first is not None and transcript.timed else None,
            )
            for kind, (readings, first) in parts
        ]
        read = self.summary(material, units, chosen, outline.relevance, quotations)
        # A template may want nothing of an input, and that is no silence.
        read = replace(read, summary=transcript.text, sentences=list(accurate(chosen)))
        return Selection(**vars(read), planned=planned)
