"""Text with times among its lines, as Otter, Teams, Zoom, YouTube and Whisper give it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from rbass.text.clock import seconds_in
from rbass.text.readers.cues import Cue, Parsed, speaking_time
from rbass.text.readers.names import is_heading, is_known, is_shaped, speakers_among
from rbass.text.readers.turns import with_speakers
from rbass.text.tokens import ends_with_mark

_TIME = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,3})?"
_RANGE = rf"(?P<start>{_TIME})(?:\s*(?:-+>?|[–—→])\s*(?P<end>{_TIME}))?"
_BRACKETS = rf"[\[(]{_RANGE}[\])]"
_SPELT = r"(?=\d)(?:(?P<h>\d+) hours?,? ?)?(?:(?P<m>\d+) minutes?,? ?)?(?:(?P<s>\d+) seconds?)?"
_BRACKETED = regex.compile(rf"{_BRACKETS}(?::|\s+[-–](?=\s+\p{{L}}))?\s*(?P<text>.*)")
_LEADING = regex.compile(rf"{_RANGE}(?::|\s+[-–|](?=\s+\p{{L}}))?\s+(?P<text>.+)")
_ALONE = regex.compile(rf"{_RANGE}(?:{_SPELT}(?<=[a-z])(?P<text>.*))?")
_NAMED = regex.compile(
    rf"\[?(?P<name>[^\s\[][^:\]]{{0,59}}?)\]?(?::?\s+{_BRACKETS}:?\s*(?P<text>.*)"
    rf"|(?:\s+[-–|·•])?(?P<gap>\s+){_RANGE}:?)"
)
_TEAMS = regex.compile(rf"(?:(?P<name>\D.{{0,59}}?) )??{_SPELT}(?<=[a-z])\s?(?:{_TIME})?")
_DURATION = regex.compile(_SPELT)
_INSIDE_A_LINE = regex.compile(r"(?<=[.?!,]|\b\p{Ll}+) +(?=\[\d\d:\d\d:\d\d(?:\.\d+)?\] +\S)")
_ANY_TIME = regex.compile(r"\d:\d\d|\d (?:minute|second)")
_NOTICE = regex.compile(r".{1,60} (?:started|stopped) transcription|Transcribed by \S*otter\.ai")
_NOBODY = ("unknown speaker", "unknown")
_MOSTLY, _LONGEST_TITLE, _LONGEST_HEADER = 0.8, 15, 500


class _Stamp(NamedTuple):
    lines: range
    """Those that it takes up."""
    start: float
    end: float | None = None
    speaker: str | None = None
    text: str = ""
    """What follows it on its line."""


def read(lines: Sequence[str]) -> Parsed | None:
    """None if it is plain text, which may well mention times."""
    if not any(map(_ANY_TIME.search, lines)):
        return None
    parts = (part.strip() for line in lines for part in _INSIDE_A_LINE.split(line))
    lines = [line for line in parts if line and not _NOTICE.fullmatch(line)]
    stamps = max((layout(lines) for layout in _LAYOUTS), key=len)
    if not stamps or (
        len(stamps) == 1 and stamps[0].lines[0] and not is_known(stamps[0].speaker or "")
    ):
        return None
    preamble = lines[: stamps[0].lines[0]]
    # Where every turn has a name, what comes before the first is a title, even with a full stop.
    titled = all(stamp.speaker for stamp in stamps) and len(" ".join(preamble)) < _LONGEST_HEADER
    if len(preamble) <= _LONGEST_TITLE and (titled or not any(map(ends_with_mark, preamble))):
        preamble = []
    elif 2 * len(preamble) > len(lines) or len(stamps) == 1:
        return None
    cues = [Cue("\n".join(preamble), 0, stamps[0].start)]
    for stamp, following in pairwise([*stamps, _Stamp(range(len(lines), 0), -1)]):
        text = "\n".join([stamp.text, *lines[stamp.lines.stop : following.lines.start]]).strip()
        end = stamp.start + speaking_time(text)
        if following.start >= stamp.start:
            # Only starts are given, so a long silence would pass for slow speech.
            end = min(following.start, 2 * end - stamp.start + 2)
        speaker = None if (stamp.speaker or "").lower() in _NOBODY else stamp.speaker
        cues.append(Cue(text, stamp.start, end if stamp.end is None else stamp.end, speaker))
    return Parsed(with_speakers(cues))


def _matches(pattern: regex.Pattern, lines: Sequence[str]) -> Iterator[tuple[regex.Match, _Stamp]]:
    for number, line in enumerate(lines):
        if ":" in line[:80] and (match := pattern.fullmatch(line)):
            fields = match.groupdict()
            times = seconds_in(match["start"]), match["end"] and seconds_in(match["end"])
            rest = fields.get("name"), fields["text"] or ""
            yield match, _Stamp(range(number, number + 1), *times, *rest)


def _bracketed(lines: Sequence[str]) -> list[_Stamp]:
    """`[0:03] text`"""
    return [stamp for _, stamp in _matches(_BRACKETED, lines)]


def _named(lines: Sequence[str]) -> list[_Stamp]:
    """`Name  0:03` above the text, or `Name (0:03): text`"""
    found = list(_matches(_NAMED, lines))
    # Otter and Teams set the time apart. Any other line may just be a sentence that ends in one.
    if any(match["gap"] not in (None, " ") and not is_heading(match["name"]) for match, _ in found):
        return [
            stamp
            for match, stamp in found
            if match["gap"] not in (None, " ") or (match["gap"] and is_shaped(match["name"]))
        ]
    # Zoom puts the name in brackets, and others the time.
    marked = [s for m, s in found if m[0][0] == "[" or not m["gap"] or is_shaped(m["name"])]
    speakers = speakers_among([stamp.speaker or "" for stamp in marked], len(marked), None)
    stamps = [stamp for stamp in marked if stamp.speaker in speakers]
    followed = sum(
        a.start < b.start and (bool(a.text) or a.lines.stop < b.lines.start)
        for a, b in pairwise(stamps)
    )
    return stamps if 2 * followed >= max(len(stamps), 2) else []


def _spelt_out(lines: Sequence[str]) -> list[_Stamp]:
    """Teams' page: `0 minutes 3 seconds`, after the name or under it."""
    stamps, taken = [], 0
    for number, line in enumerate(lines):
        if not (match := _TEAMS.fullmatch(line)) or not (match["name"] or number > taken):
            continue
        first = number if match["name"] else number - 1
        name = match["name"] or lines[first]
        # The page shows initials for someone without a picture.
        first -= first > taken and lines[first - 1] == "".join(part[0] for part in name.split())
        stamps.append(_Stamp(range(first, taken := number + 1), _seconds(match), None, name))
    if not _are_names([stamp.speaker or "" for stamp in stamps], 0.5):
        return []
    speakers = speakers_among([stamp.speaker or "" for stamp in stamps], len(stamps), None)
    return _in_order([s for s in stamps if s.speaker in speakers or is_shaped(s.speaker or "")])


def _alone(lines: Sequence[str]) -> list[_Stamp]:
    """`0:03` on a line of its own, perhaps with a name above or below it."""
    stamps = []
    for _, stamp in _matches(_ALONE, lines):
        first, stop = stamp.lines.start, stamp.lines.stop
        # YouTube repeats each time in words, for screen readers.
        spelt = stop < len(lines) - 1 and _DURATION.fullmatch(lines[stop])
        repeats = spelt and _seconds(spelt) == stamp.start and not _ALONE.fullmatch(lines[stop + 1])
        stamps.append(stamp._replace(lines=range(first, stop + bool(repeats))))
    if _is_timetable(stamps := _in_order(stamps)):
        return []
    ends = [stamp.lines.start for stamp in stamps[1:]] + [len(lines)]
    if all(end - s.lines.stop > 1 for s, end in zip(stamps[:-1], ends, strict=False)):
        for above in (True, False):
            places = [s.lines.start - 1 if above else s.lines.stop for s in stamps]
            if 0 <= places[0] <= places[-1] < len(lines) and _are_names([lines[n] for n in places]):
                return [
                    s._replace(
                        lines=range(min(s.lines.start, n), max(s.lines.stop, n + 1)),
                        speaker=lines[n],
                    )
                    for s, n in zip(stamps, places, strict=True)
                ]
    return stamps


def _leading(lines: Sequence[str]) -> list[_Stamp]:
    """`0:03 text`, which is also how verses and timetables are written."""
    found = list(_matches(_LEADING, lines))
    stamps = _in_order([stamp for _, stamp in found])
    if _is_timetable(stamps) or 2 * len(stamps) < len(lines):
        return []
    return stamps if stamps[0].start < 60 or len(found[0][0]["start"]) > 5 else []


_LAYOUTS: tuple[Callable[[Sequence[str]], list[_Stamp]], ...] = (
    _bracketed,
    _named,
    _alone,
    _spelt_out,
    _leading,
)


def _seconds(spelt: regex.Match) -> int:
    return sum(int(spelt[unit] or 0) * size for unit, size in {"h": 3600, "m": 60, "s": 1}.items())


def _are_names(labels: Sequence[str], share: float = _MOSTLY) -> bool:
    labels = [label if len(label) <= 60 and not ends_with_mark(label) else "" for label in labels]
    if sum(bool(label) and not is_heading(label) for label in labels) < share * len(labels):
        return False
    speakers = speakers_among(list(filter(None, labels)), len(labels), None)
    return sum(label in speakers for label in labels) >= share * len(labels) > 0


def _in_order(stamps: Sequence[_Stamp]) -> list[_Stamp]:
    """A time that is out of sequence was said."""
    kept: list[_Stamp] = []
    for stamp, following in zip(stamps, [*stamps[1:], *stamps[-1:]], strict=True):
        last = kept[-1].start if kept else 0
        if last <= stamp.start and not last <= following.start < stamp.start:
            kept.append(stamp)
    return kept


def _is_timetable(stamps: Sequence[_Stamp]) -> bool:
    """Times of day are round, and start in the morning."""
    if len(stamps) < 2:
        return True
    daytime = all(6 * 60 <= stamp.start < 24 * 60 for stamp in stamps)
    return daytime and all(stamp.start % 5 == 0 for stamp in stamps)
