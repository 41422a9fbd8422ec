"""Plain text, a sentence a line."""

from rbass.formats import InputInfo
from rbass.notetaking.result import Answer, Item, Notes
from rbass.summary.result import Summary
from rbass.text.clock import clock
from rbass.text.transcript import Sentence, Transcript


def summary(result: Summary, source: InputInfo) -> str:
    if not result.extractive:
        return result.summary
    return "\n".join(map(_stamped, result.sentences))


def notes(result: Notes, source: InputInfo) -> str:
    parts = [
        "\n".join(
            [
                stamp(section.start, "[{}] ") + section.title,
                *(f"- {written(item)}{stamp(item.start, ' [{}]')}" for item in section.items),
            ]
        )
        for section in result.sections
    ]
    return "\n\n".join(parts) or f"{result.why_empty}."


def answer(result: Answer, source: InputInfo) -> str:
    if not result.answer:
        return f"{result.why_empty}."
    return "\n".join([result.answer, "", *map(_stamped, result.sources)])


def transcript(result: Transcript, source: InputInfo) -> str:
    return "\n".join(map(spoken, result.sentences))


def spoken(sentence: Sentence) -> str:
    return f"{sentence.speaker}: {sentence.text}" if sentence.speaker else sentence.text


def written(item: Item) -> str:
    text = f"“{' '.join(map(spoken, item.sources))}”" if item.quoted else item.text
    named = item.quoted or text.startswith(item.owner or "")
    return text if named else f"{item.owner}: {text}"


def _stamped(sentence: Sentence) -> str:
    return stamp(sentence.start, "[{}] ") + spoken(sentence)


def stamp(seconds: float | None, form: str) -> str:
    return "" if seconds is None else form.format(clock(seconds))
