"""TTML, also called DFXP. pysubs2 reads neither its speakers nor times in frames or ticks."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError, fromstring

import regex

from rbass.errors import InputError
from rbass.text.clock import seconds_in
from rbass.text.readers.cues import Cue, Parsed, divided, speaking_time
from rbass.text.readers.turns import with_speakers

SUFFIXES = (".ttml", ".dfxp")
_ROOT = regex.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?tt[\s>]")
_OFFSET = regex.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t)")
_FRAMES = regex.compile(r"(\d+:\d\d:\d\d):(\d+)(?:\.\d+)?")
_UNSPOKEN = ("metadata", "desc", "set")


def recognises(lines: Sequence[str]) -> bool:
    return bool(_ROOT.match("\n".join(lines[:50])))


def read(lines: Sequence[str], name: str) -> Parsed:
    try:
        root = fromstring("\n".join(lines).lstrip())
        for element in root.iter():
            element.tag = _local(element.tag)
            element.attrib = {_local(key): value for key, value in element.items()}
        if root.tag != "tt":
            raise ValueError(f"it opens with <{root.tag}>")
        cues = [cue for body in root.iter("body") for cue in _Document(root).cues(body, 0, None)]
    except (InputError, ParseError, ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{name}: not valid TTML ({error})") from None
    return Parsed(with_speakers(sorted(cues, key=lambda cue: cue.start or 0)))


def _local(name: str) -> str:
    """Drafts of the standard, which are still in use, have other namespaces."""
    return name.rpartition("}")[2]


class _Document:
    def __init__(self, root: Element) -> None:
        above, below = map(float, root.get("frameRateMultiplier", "1 1").split())
        rate = float(root.get("frameRate", 30)) * above / below
        ticks = float(root.get("tickRate", rate if "frameRate" in root.attrib else 1))
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 1e-3, "f": 1 / rate, "t": 1 / ticks}
        self._names = {each.get("id"): each.findtext("name") for each in root.iter("agent")}

    def cues(self, element: Element, origin: float, speaker: str | None) -> Iterator[Cue]:
        """An element's times count from its parent's start, or in a sequence from the last end."""
        start, end = self._span(element, origin)
        speaker = self._speaker(element) or speaker
        if element.tag == "p":
            yield from self._paragraph(element, start, end, speaker)
            return
        for child in element:
            yield from self.cues(child, start, speaker)
            if element.get("timeContainer") == "seq":
                start = self._span(child, start)[1] or start

    def _paragraph(
        self, paragraph: Element, start: float, end: float | None, speaker: str | None
    ) -> Iterator[Cue]:
        turns: list[tuple[str | None, str]] = []
        for who, text in self._runs(paragraph, speaker):
            if turns and (turns[-1][0] == who or not text.strip()):
                who, earlier = turns.pop()
                text = earlier + text
            turns.append((who, text))
        texts = [regex.sub(r" *\n *", "\n", text).strip() for _, text in turns]
        if end is None and (spans := [s for s in paragraph.iter("span") if "begin" in s.attrib]):
            start, end = self._span(spans[0], start)[0], self._span(spans[-1], start)[1]
        whole = Cue("", start, start + speaking_time("".join(texts)) if end is None else end)
        for (who, _), text, span in zip(turns, texts, divided(whole, texts), strict=True):
            yield Cue(text, *span, who)

    def _runs(self, element: Element, speaker: str | None) -> Iterator[tuple[str | None, str]]:
        speaker = self._speaker(element) or speaker
        yield speaker, "\n" if element.tag == "br" else regex.sub(r"\s+", " ", element.text or "")
        for child in element:
            if child.tag not in _UNSPOKEN and child.get("ruby") != "text":
                yield from self._runs(child, speaker)
            yield speaker, regex.sub(r"\s+", " ", child.tail or "")

    def _speaker(self, element: Element) -> str | None:
        return self._names.get(element.get("agent", "")) or element.get("agent")

    def _span(self, element: Element, origin: float) -> tuple[float, float | None]:
        start = origin + self._seconds(element.get("begin", "0s"))
        if end := element.get("end"):
            return start, origin + self._seconds(end)
        return start, start + self._seconds(length) if (length := element.get("dur")) else None

    def _seconds(self, time: str) -> float:
        if offset := _OFFSET.fullmatch(time.strip()):
            return float(offset[1]) * self._units[offset[2]]
        if framed := _FRAMES.fullmatch(time.strip()):
            return seconds_in(framed[1]) + int(framed[2]) * self._units["f"]
        return seconds_in(time)
