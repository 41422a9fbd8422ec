"""A transcript as sentences, or as SRT or WebVTT captions."""

import html
from collections.abc import Iterator

from rbass.text.sentences import split
from rbass.text.transcript import Transcript, Word, join

# The usual limits of subtitling: two lines of 42 characters, for up to 7 seconds.
_LINE, _LONGEST_SECONDS = 42, 7


def as_text(transcript: Transcript) -> str:
    return "\n".join(map(join, _sentences(transcript)))


def as_srt(transcript: Transcript) -> str:
    cues = enumerate(_cues(transcript), 1)
    return "\n".join(f"{n}\n{timing.replace('.', ',')}\n{text}\n" for n, (timing, text) in cues)


def as_vtt(transcript: Transcript) -> str:
    cues = (f"{timing}\n{html.escape(text, quote=False)}\n" for timing, text in _cues(transcript))
    return "\n".join(["WEBVTT\n", *cues])


def _sentences(transcript: Transcript) -> list[list[Word]]:
    document = Transcript(transcript.words, transcript.language, timed=True)
    return split(document, heard=True) if transcript.words else []


def _cues(transcript: Transcript) -> Iterator[tuple[str, str]]:
    shown_until = 0.0
    for sentence in _sentences(transcript):
        for words in _screens(sentence):
            start = max(words[0].start, shown_until)
            shown_until = max(words[-1].end, start + 0.01)
            yield f"{_stamp(start)} --> {_stamp(shown_until)}", "\n".join(_lines(words))


def _screens(words: list[Word]) -> list[list[Word]]:
    fits = max(map(len, _lines(words))) <= _LINE
    if len(words) == 1 or (fits and words[-1].end - words[0].start <= _LONGEST_SECONDS):
        return [words]
    return [screen for half in _halves(words) for screen in _screens(half)]


def _lines(words: list[Word]) -> list[str]:
    whole = len(words) == 1 or len(join(words)) <= _LINE
    return [join(words)] if whole else [join(half) for half in _halves(words)]


def _halves(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Cut near the middle, at a pause or a comma if one is close."""

    def cost(cut: int) -> float:
        ease = 20 * (words[cut].start - words[cut - 1].end) + 10 * ("," in words[cut - 1].text)
        return abs(len(join(words[:cut])) - len(join(words[cut:]))) - ease

    cut = min(range(1, len(words)), key=cost)
    return words[:cut], words[cut:]


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
