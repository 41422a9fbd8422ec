"""A transcript as words, from plain text or captions."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean, pstdev

import regex
import stopwordsiso

from rbass.errors import InputError
from rbass.options import Listening
from rbass.storage.files import read_lines
from rbass.storage.inputs import name_of
from rbass.text.captions import Cue, are_captions, read_cues
from rbass.text.tokens import STOP_WORDS, words, written_words
from rbass.text.transcript import Transcript, Word, join

MAX_BYTES = 20_000_000
_MARKDOWN = regex.compile(r"^\s*(?:#+|[*>-])\s|\*\*|\[\d+:\d\d(?::\d\d)?\]")
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_END_MARK = regex.compile(r"[.?!。？！؟।]\W*$")
_ENDS_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff5e]$")
# Wrapped lines differ in length by less than this share; sentences and paragraphs, by more.
_RAGGED, _FEWEST_WORDS_A_LINE = 0.3, 3
# A word that is on screen longer than it takes to say is followed by a pause.
_SECONDS_A_WORD, _SECONDS_A_LETTER = 0.2, 0.07
_WORDS_TO_TELL_LANGUAGE, _ENGLISH_STOP_SHARE = 2000, 0.3


def read_document(path: Path, options: Listening) -> Transcript:
    name = name_of(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name}: a transcript may be up to {MAX_BYTES // 10**6} MB")
    if path.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl"):
        raise InputError(f"{name}: a table or JSON; give one transcript, as text, SRT or WebVTT")
    try:
        lines = list(read_lines(path))
    except InputError as error:
        raise InputError(str(error).replace(str(path), name, 1)) from None
    if path.suffix.lower() == ".md":
        lines = [_MARKDOWN.sub("", line) for line in lines]
    return parse(lines, name, options, path.suffix.lower() in (".srt", ".vtt"))


def parse(lines: Sequence[str], name: str, options: Listening, timed: bool = False) -> Transcript:
    ends: set[int] = set()
    if timed := timed or are_captions(lines):
        last = float("inf") if options.end is None else options.end
        said = [word for cue in read_cues(lines, name) for word in _spread(cue)]
        said = [word for word in said if options.start <= (word.start + word.end) / 2 < last]
    elif options.start or options.end:
        raise InputError(f"{name}: has no times, so no time range can be taken from it")
    else:
        said, ends = _unwrap(lines)
    if not any(_LETTER.search(word.text) for word in said):
        ranged = " in that time range" if options.start or options.end else ""
        raise InputError(f"{name}: holds no text{ranged}")
    language = options.language or _language(words(join(said[:_WORDS_TO_TELL_LANGUAGE])))
    return Transcript(said, language, timed=timed, breaks=frozenset(ends))


def _split(line: str) -> list[str]:
    line = " ".join(line.split())
    return written_words(line if _ENDS_UNSPACED.search(line[-1:]) else line + " ")


def _spread(cue: Cue) -> list[Word]:
    texts = _split(cue.text)
    letters = list(accumulate(map(len, texts), initial=0))
    seconds = cue.end - cue.start
    if len(texts) == 1:
        seconds = min(seconds, _SECONDS_A_WORD + _SECONDS_A_LETTER * letters[-1])
    times = [round(cue.start + seconds * count / letters[-1], 3) for count in letters]
    return [Word(text, *span) for text, span in zip(texts, pairwise(times), strict=True)]


def _unwrap(lines: Sequence[str]) -> tuple[list[Word], set[int]]:
    """Line breaks count only where no wrapping can have made them."""
    rows = [_split(line) for line in lines]
    lengths = [len("".join(row)) for row, following in pairwise(rows) if row and following]
    ragged = len(lengths) > 1 and pstdev(map(float, lengths)) > _RAGGED * fmean(lengths)
    ragged = ragged and fmean(map(len, filter(None, rows))) >= _FEWEST_WORDS_A_LINE
    unpunctuated = not any(_END_MARK.search(row[-1]) for row in rows if row)
    said: list[Word] = []
    ends = set()
    for before, row in pairwise([[], *rows]):
        if (
            row
            and (ragged or not before)
            and (not row[0][0].islower() or (ragged and unpunctuated))
        ):
            ends.add(len(said))
        said += [Word(text, 0, 0) for text in row]
    return said, ends


def _language(said: Sequence[str]) -> str | None:
    """By stop words, each shared out among the languages that have it."""
    counts = Counter(said)
    if sum(counts[word] for word in STOP_WORDS) >= _ENGLISH_STOP_SHARE * len(said):
        return "en"
    found = {code: stopwordsiso.stopwords(code) & counts.keys() for code in stopwordsiso.langs()}
    found["en"] = counts.keys() & STOP_WORDS
    holders = Counter(word for each in found.values() for word in each if not word.isdigit())
    votes = {
        code: sum(counts[word] / holders[word] for word in found[code] & holders.keys())
        for code in sorted(found)
    }
    best = max(votes, key=votes.__getitem__)
    return best if len(found[best]) >= 3 else None
