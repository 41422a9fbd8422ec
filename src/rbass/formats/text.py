"""Plain text, a sentence a line."""

from rbass.formats import InputInfo
from rbass.summary.result import Summary
from rbass.text.clock import clock
from rbass.text.transcript import Sentence, Transcript


def summary(result: Summary, source: InputInfo) -> str:
    if not result.extractive:
        return result.summary
    return "\n".join(stamp(each.start, "[{}] ") + spoken(each) for each in result.sentences)


def transcript(result: Transcript, source: InputInfo) -> str:
    return "\n".join(map(spoken, result.sentences))


def spoken(sentence: Sentence) -> str:
    return f"{sentence.speaker}: {sentence.text}" if sentence.speaker else sentence.text


def stamp(seconds: float | None, form: str) -> str:
    return "" if seconds is None else form.format(clock(seconds))
