"""The JSON of Whisper, whisperX, whisper.cpp, Amazon Transcribe and rbass itself."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import regex

from rbass.errors import InputError, NotATranscript
from rbass.text.clock import seconds_in
from rbass.text.language import language_code
from rbass.text.readers.cues import Cue, Parsed, divided
from rbass.text.readers.markup import without_sounds

SUFFIXES = (".json",)
Fields = dict[str, Any]
_OPENING = regex.compile(r'\s*(?:\[\s*)?\{\s*"')


def recognises(lines: Sequence[str]) -> bool:
    return bool(_OPENING.match("".join(line[:99] for line in islice(filter(str.strip, lines), 3))))


def read(lines: Sequence[str], name: str) -> Parsed:
    try:
        value = json.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        # Whole values in a row are JSON Lines, such as what `--json` printed. Else it is damaged.
        kind = NotATranscript if getattr(error, "msg", "") == "Extra data" else InputError
        raise kind(f"{name}: not one JSON transcript ({error})") from None
    fields = value if isinstance(value, dict) else {"segments": value}
    try:
        cues, recognised = _cues(fields)
        duration = fields.get("duration")
        return Parsed(cues, _language(fields), recognised, duration and float(duration))
    except AttributeError, InputError, LookupError, TypeError, ValueError:
        raise NotATranscript(
            f"{name}: JSON, but not a transcript by Whisper, whisperX, Amazon Transcribe or rbass"
        ) from None


def _cues(fields: Fields) -> tuple[list[Cue], bool]:
    """With whether they are single words."""
    if "results" in fields:
        return _amazon_words(fields["results"]), True
    if "Transcript" in fields:
        turns = [(_call_cue(turn), _call_words(turn)) for turn in fields["Transcript"]]
    elif "transcription" in fields:
        turns = [(_whisper_cpp_cue(each), []) for each in fields["transcription"]]
    elif fields.get("words"):
        words = [_cue(word) for word in fields["words"]]
        text = fields.get("text") or " ".join(word.text for word in words)
        turns = [(Cue(text, words[0].start, words[-1].end), words)]
    else:
        segments = next((fields[k] for k in ("segments", "sentences") if k in fields), None)
        turns = [
            (_cue(each), [_cue(word) for word in each.get("words") or []])
            for each in ([{"text": fields["text"]}] if segments is None else segments)
        ]
    if len({turn.start is None for turn, _ in turns}) > 1:
        raise ValueError
    if not any(words for _, words in turns):
        return [turn._replace(text=without_sounds(turn.text)) for turn, _ in turns], False
    return [word for turn, words in turns for word in _spelt_as(turn, words)], True


def _cue(fields: Fields) -> Cue:
    text = fields["word"] if "word" in fields else fields["text"]
    start, end = (_seconds(fields.get(edge)) for edge in ("start", "end"))
    names = ("confidence", "probability", "score")
    confidence = next((float(fields[k]) for k in names if fields.get(k) is not None), None)
    speaker = None if fields.get("speaker") is None else str(fields["speaker"])
    return Cue(
        text.strip(),
        start,
        start if end is None else end,
        speaker,
        confidence=confidence,
        language=_language(fields),
    )


def _seconds(time: Any) -> float | None:
    return None if time is None else seconds_in(time) if isinstance(time, str) else float(time)


def _language(fields: Fields) -> str | None:
    """OpenAI's service gives a name, such as `english`; then it is detected instead."""
    if stated := fields.get("language") or fields.get("LanguageCode"):
        with suppress(InputError):
            return language_code(stated)
    return None


def _spelt_as(turn: Cue, words: Sequence[Cue]) -> Iterable[Cue]:
    """The turn's text has the spaces and punctuation, which its words may lack."""
    starts, position = list[int](), 0
    for word in words:
        if (found := turn.text.find(word.text, position)) < 0:
            return [turn._replace(text=f"{turn.text} ")]
        space = turn.text.rfind(" ", position, found)
        starts.append(0 if not starts else found if space < 0 else space + 1)
        position = found + len(word.text)
    text = f"{turn.text} " if " " in turn.text or turn.text.isascii() else turn.text
    spelt = [
        word._replace(text=text[first:last], speaker=word.speaker or turn.speaker)
        for word, (first, last) in zip(words, pairwise([*starts, len(text)]), strict=True)
    ]
    return _all_timed(spelt, turn) or [turn._replace(text=text)]


def _all_timed(words: list[Cue], turn: Cue) -> list[Cue]:
    """whisperX gives numerals no times: they get the gap between their neighbours."""
    timed = [-1, *(n for n, word in enumerate(words) if word.start is not None), len(words)]
    for before, after in pairwise(timed):
        if after - before > 1 and turn.start is not None:
            start = words[before].end if before >= 0 else turn.start
            gap = Cue("", start, words[after].start if after < len(words) else turn.end)
            times = divided(gap, [word.text for word in words[before + 1 : after]])
            for n, (first, last) in enumerate(times, before + 1):
                words[n] = words[n]._replace(start=first, end=last)
    return words


def _whisper_cpp_cue(segment: Fields) -> Cue:
    start, end = (segment["offsets"][edge] / 1000 for edge in ("from", "to"))
    return _cue({**segment, "start": start, "end": end})


def _call_cue(fields: Fields) -> Cue:
    """A turn or a word of Amazon's Call Analytics."""
    start, end = (fields.get(f"{edge}OffsetMillis") for edge in ("Begin", "End"))
    return _cue(
        {
            "text": fields["Content"],
            "start": start and start / 1000,
            "end": end and end / 1000,
            "speaker": fields.get("ParticipantRole"),
            "confidence": fields.get("Confidence"),
        }
    )


def _call_words(turn: Fields) -> list[Cue]:
    return [_call_cue(item) for item in turn.get("Items", []) if item["Type"] != "punctuation"]


def _amazon_words(results: Fields) -> list[Cue]:
    # Older jobs name the speakers only in a list of their own.
    speakers = {
        item["start_time"]: item["speaker_label"]
        for segment in results.get("speaker_labels", {}).get("segments", [])
        for item in segment["items"]
    }
    words: list[Cue] = []
    for item in results["items"]:
        best = item["alternatives"][0]
        if item["type"] != "punctuation":
            named = item.get("speaker_label") or speakers.get(item["start_time"])
            times = {"start": item["start_time"], "end": item["end_time"]}
            speaker = named or item.get("channel_label")
            words.append(_cue({**best, **times, "text": best["content"], "speaker": speaker}))
        elif words:
            words[-1] = words[-1]._replace(text=words[-1].text + best["content"])
    space = " " * (" " in results["transcripts"][0]["transcript"])
    return [word._replace(text=word.text + space) for word in words]
