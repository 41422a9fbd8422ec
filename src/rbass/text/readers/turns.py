"""Finds who speaks, in lines that say so themselves: `Name: text`, `>>` and dialogue dashes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from rbass.text.language import identify
from rbass.text.readers.cues import Cue, divided
from rbass.text.readers.markup import without_sounds
from rbass.text.readers.names import is_heading, is_known, is_shaped, speakers_among
from rbass.text.tokens import ends_with_mark

_LABEL = regex.compile(
    r"(?:>>+ ?|- ?)?(?|\[([^\[\]:]{1,60})\](?::\s*|\s+|$)"
    r"|([^\s:：][^:：]{0,59}?) ?(?::(?:\s+|$|(?=\p{Lu}))|：\s*))"
)
_CHEVRONS = regex.compile(r"^>>+\s*")
_INNER_CHEVRONS = regex.compile(r"(?<=[.?!]) +(?=>>+ \p{Lu})")
# Not a minus sign or an option: `-$500`, `- 5`, `-f`.
_DASH = regex.compile(r"^[-–—](?:\s+(?=[\p{L}¿¡\"“])|(?=\p{Lu}[\p{Ll}'’]|I |[¿¡]))")
_EVERY_CUE, _CUES_A_NAME = 0.9, 5


def with_speakers(cues: Sequence[Cue]) -> list[Cue]:
    """Without notes on sounds. A cue that has a speaker already keeps all its words."""
    cues = _with_name_rows([cue._replace(text=without_sounds(cue.text)) for cue in cues])
    # Broadcast and YouTube captions mark a new speaker with ">>", also in mid-row.
    marks_turns = any(cue.text.lstrip().startswith(">>") and not _label(cue.text) for cue in cues)
    texts = (_INNER_CHEVRONS.sub("\n", cue.text) if marks_turns else cue.text for cue in cues)
    rows = [text.split("\n") for text in texts]
    unnamed = [each for cue, each in zip(cues, rows, strict=True) if not cue.speaker]
    found = [label for each in unnamed for row in each if (label := _label(row))]
    labels = [label[1] for label in found]
    timed = any(cue.start is not None for cue in cues)
    # In wrapped text, a line that opens in lower case goes on from the last.
    openings = (each[0] for each in unnamed if each[0] and (timed or not each[0][0].islower()))
    unlabelled = [row for row in openings if not _label(row)]
    language = identify(cue.text for cue in cues) if labels else None
    speakers = speakers_among(labels, lines := len(labels) + len(unlabelled), language)
    if len(labels) < _EVERY_CUE * lines and any(row[0].isupper() for row in unlabelled):
        # In "GAS: leave at once", the sentence goes on after the colon. A turn would start anew.
        anew = {label[1] for label in found if not label.string[label.end() :][:1].islower()}
        nouns = {
            each for each in speakers if len(each) > 1 and each.isalpha() and not is_known(each)
        }
        speakers -= nouns - anew
    named = [label for label in labels if label in speakers]
    # Where a name is repeated on every cue, a cue without one is someone else's.
    lasting = len(named) < _EVERY_CUE * len(unnamed) or all(a != b for a, b in pairwise(named))
    turns = _Turns(speakers, lasting or not timed)
    return [part for cue, each in zip(cues, rows, strict=True) for part in turns.split(cue, each)]


def _with_name_rows(cues: list[Cue]) -> list[Cue]:
    """Gives a colon to each name that stands on a line of its own above the speech."""
    rows = (cue.text.partition("\n") for cue in cues)
    firsts = [
        first if len(first) < 40 and first[-1:].isalnum() and (rest or cue.start is None) else ""
        for cue, (first, _, rest) in zip(cues, rows, strict=True)
    ]
    counts = Counter(first for first in firsts if first and is_shaped(first))
    if _CUES_A_NAME * counts.total() < len(cues):
        return cues
    names = {
        name
        for name, count in counts.items()
        if is_known(name) or (count > 1 and " " in name and not is_heading(name))
    }
    named = sum(counts[name] for name in names)
    # A list of those present names everyone once.
    if len(names) < 2 or named == len(names) or _CUES_A_NAME * named < len(cues):
        return cues
    return [
        cue._replace(text=f"{first}:{cue.text[len(first) :]}") if first in names else cue
        for cue, first in zip(cues, firsts, strict=True)
    ]


def _label(row: str) -> regex.Match | None:
    return _LABEL.match(row) if ":" in row or "[" in row or "：" in row else None


class _Turns:
    def __init__(self, speakers: set[str], lasting: bool) -> None:
        self._speakers, self._lasting = speakers, lasting
        self._spellings: dict[str, str] = {}
        self._speaker: str | None = None
        self._last_row = "."

    def split(self, cue: Cue, rows: Sequence[str]) -> Iterator[Cue]:
        if cue.speaker or not self._lasting:
            self._speaker = cue.speaker
        dialogue = sum(bool(_DASH.match(row)) for row in rows) > 1
        parts: list[Cue] = []
        for row in rows:
            text, opens = self._said(row, cue, dialogue)
            if parts and not opens and parts[-1].speaker == self._speaker:
                parts[-1] = parts[-1]._replace(text=f"{parts[-1].text}\n{text}")
            else:
                opens = opens or (cue.opens and not parts)
                parts.append(cue._replace(text=text, speaker=self._speaker, opens=opens))
            self._last_row = text.strip() or self._last_row
        if cue.start is not None and len(parts) > 1:
            times = divided(cue, [part.text for part in parts])
            parts = [p._replace(start=a, end=b) for p, (a, b) in zip(parts, times, strict=True)]
        if cue.speaker:
            self._speaker = None
        return iter(parts)

    def _said(self, row: str, cue: Cue, dialogue: bool) -> tuple[str, bool]:
        """The row's speech, and whether someone unnamed takes over there."""
        if cue.speaker:
            return row, False
        label = _label(row)
        if label and label[1] in self._speakers:
            self._speaker = self._spellings.setdefault(label[1].casefold(), label[1])
            return row[label.end() :], False
        finished = ends_with_mark(self._last_row)
        captioned = cue.start is not None
        change = _CHEVRONS.match(row.lstrip())
        if change and not finished and not row.lstrip()[change.end() :][:1].isalpha():
            change = None  # A shift, as in `x >> 2`.
        if captioned and (dialogue or finished):
            change = change or _DASH.match(row.lstrip())
        doubtful = label and finished and is_shaped(label[1]) and not is_heading(label[1])
        if change or doubtful:
            self._speaker = None
        return row.lstrip()[change.end() :] if change else row, bool(change)
