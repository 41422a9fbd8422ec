"""A cheap recogniser drafts a whole recording, and an accurate one transcribes what is quoted.

The second pass takes the clips that `transcribe` would, so a quotation has the same words.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from rbass.asr.recogniser import SURE, Recogniser, Transcribed, check_recogniser, load_recogniser
from rbass.asr.transcribe import transcribe_clips, transcribe_onwards, workers_for
from rbass.audio.buffer import AudioBuffer, Clip
from rbass.options import ENGLISH_DRAFT, OTHER_DRAFT, Options
from rbass.runtime.progress import progress
from rbass.speakers.labels import Speakers
from rbass.text.transcript import Transcript, Word, main_language

# Up to this many clips, a draft would cost as much as it saves.
_WITHOUT_DRAFT = 2
# Fewer than a full batch, so that memory does not grow with the summary.
_BATCH = 4
# A sentence with fewer of its words in a passage only borders on it, unless they are half of it.
_LEAST_SHARED = 3

Group = Callable[[Transcript], list[list[Word]]]
"""Groups words into what may be quoted: whole sentences, or several that belong together."""


class TwoPass:
    def __init__(self, buffer: AudioBuffer, options: Options, live: bool) -> None:
        self._buffer, self._options, self._live = buffer, options, live
        check_recogniser(options)
        self._speakers = Speakers(buffer, options) if options.speakers else None
        self.drafts = not options.keep_all
        """Whether the first pass is only a draft."""
        self._first: Recogniser | None = None
        self._second: Recogniser | None = None
        self._draft: list[Transcribed] = []
        self._clips: list[Clip] = []
        self._accurate: dict[tuple[int, int], Transcribed] = {}

    def add(self, clips: Iterable[Clip]) -> bool:
        """Runs the first pass on more speech. Tells whether it held any words."""
        clips = iter(clips)
        if not (opening := list(islice(clips, _WITHOUT_DRAFT + 1))):
            return False
        self._first = self._first or self._begin(opening)
        parts = list(transcribe_onwards(self._first, chain(opening, clips)))
        self._draft += parts
        added = [part.clip for part in parts]
        if self._live:
            # A stream's clips end at every pause, which would leave the second pass no context.
            self._clips[-1:] = self._buffer.split(np.concatenate([*self._clips[-1:], *added]))
        else:
            self._clips += added
        return any(part.words for part in parts)

    def transcript(self) -> Transcript:
        """The first pass's, so far."""
        if not self._first:
            return Transcript([], None, recognised=True)
        words = self._first.join(self._draft)
        self._first.usual = main_language(words) or self._first.usual
        words = self._speakers.find(words) if self._speakers else words
        return Transcript(words, self._first.usual, recognised=True)

    def quote(self, passages: Sequence[Sequence[Word]], split: Group) -> list[list[Word]]:
        """For each passage of the draft, the whole sentences of accurate words that cover it."""
        starts = [self._buffer.time(clip[0]) for clip in self._clips]
        ranges = [
            [max(bisect_right(starts, word.middle) - 1, 0) for word in (each[0], each[-1])]
            for each in passages
        ]
        quoted: dict[int, list[Word]] = {}
        while waiting := [n for n in range(len(passages)) if n not in quoted]:
            self._transcribe({at for n in waiting for at in range(ranges[n][0], ranges[n][1] + 1)})
            for n in waiting:
                quoted[n], wanted = self._quotation(passages[n], ranges[n], split)
                if wanted != ranges[n]:
                    ranges[n] = wanted
                    del quoted[n]
        return [quoted[n] for n in range(len(passages))]

    def _quotation(
        self, passage: Sequence[Word], clips: list[int], split: Group
    ) -> tuple[list[Word], list[int]]:
        """What a range of clips holds of it, and the range that it may extend to."""
        first, last = clips
        parts = [self._accurate[_key(clip)] for clip in self._clips[first : last + 1]]
        words = self._recogniser().join(parts)
        words = self._speakers.label(words) if self._speakers else words
        units = split(Transcript(words, main_language(words), recognised=True))
        if not (found := _covering(units, passage)):
            return [], [first, last]
        # At a clip's edge, only the neighbouring clip tells where a sentence begins or ends.
        if first and found[0].start <= units[0][0].start:
            first -= found[0].text[0].islower() or not self._ends_in_draft(self._clips[first - 1])
        if last + 1 < len(self._clips) and found[-1].end >= units[-1][-1].end:
            last += not (self._ends_in_draft(parts[-1].clip) and _complete(parts[-1]))
        return found, [first, last]

    def _ends_in_draft(self, clip: Clip) -> bool:
        """Whether no sentence, and no question, carries over into the next clip."""
        return any(
            part.clip[-1] == clip[-1] and _complete(part) and not after.words[0].text[0].islower()
            for part, after in pairwise(self._draft)
            if after.words
        )

    def _begin(self, opening: list[Clip]) -> Recogniser:
        options, buffer = self._options, self._buffer
        if not self._live and len(opening) <= _WITHOUT_DRAFT:
            self.drafts = False
        workers = workers_for(len(opening) > 1 and not self._live)

        def drafter(name: str) -> Recogniser:
            # No terms: shown a prompt, a small model repeats it more often than it learns from it.
            return load_recogniser(
                buffer, replace(options, recogniser=name, terms=()), workers, False
            )

        if not self.drafts:
            first = load_recogniser(buffer, options, workers)
            first.identify(opening[0])
        else:
            language = options.language
            if language in (None, "en"):
                first = drafter(options.draft or ENGLISH_DRAFT)
                sure = first.identify(opening[0]) >= SURE
                language = first.usual
                if not sure:
                    self._recogniser().identify(opening[0])
                    language = self._recogniser().usual
            if language != "en" and (options.language or not options.draft):
                first = drafter(options.draft or OTHER_DRAFT)
            first.usual = language or first.usual
        return first

    def _recogniser(self) -> Recogniser:
        if not self._second:
            self._second = load_recogniser(self._buffer, self._options, workers_for(not self._live))
        return self._second

    def _transcribe(self, numbers: set[int]) -> None:
        clips = [self._clips[n] for n in sorted(numbers)]
        recogniser = self._recogniser()
        recogniser.usual = self._first.usual if self._first else recogniser.usual
        fresh = [clip for clip in clips if _key(clip) not in self._accurate]
        for part in progress(transcribe_clips(recogniser, fresh, _BATCH), "quoting", len(fresh)):
            self._accurate[_key(part.clip)] = part


def _covering(units: list[list[Word]], passage: Sequence[Word]) -> list[Word]:
    """The words of the units that were spoken when the passage was."""
    start, end = passage[0].start, passage[-1].end
    shared = [sum(start <= word.middle <= end for word in unit) for unit in units]
    enough = min(_LEAST_SHARED, max(shared, default=0)) or 1
    inside = [n for n, count in enumerate(shared) if count >= min(enough, len(units[n]) / 2)]
    return list(chain(*units[inside[0] : inside[-1] + 1])) if inside else []


def _complete(part: Transcribed) -> bool:
    return part.closed and "?" not in part.words[-1].text


def _key(clip: Clip) -> tuple[int, int]:
    return int(clip[0]), int(clip[-1])
