"""The default `notes` against the same command with `--keep-all`."""

from functools import partial
from pathlib import Path
from typing import Any

from rbass.api.notetaking import note_taker
from rbass.bench.measure import compare, measure
from rbass.formats import InputInfo
from rbass.formats.text import notes as as_text
from rbass.notetaking.result import Notes
from rbass.text.tokens import words


def run(file: Path, repeats: int, template: str, llm: str) -> dict[str, Any]:
    takers = {
        name: note_taker(template=template, llm=llm, keep_all=keep_all)
        for name, keep_all in (("keep_all", True), ("rbass", False))
    }
    written: dict[str, Notes] = {}

    def write(name: str) -> None:
        written[name] = takers[name].summarize(file)

    seconds = measure(
        {name: partial(write, name) for name in takers},
        repeats,
        # Only the model's download and conversion are left out of the time.
        {name: each.load for name, each in takers.items()},
    )
    return {
        **compare(seconds, "keep_all", "rbass"),
        "llm": llm,
        "words_read": {
            name: sum(len(words(sentence.text)) for sentence in each.sentences)
            for name, each in written.items()
        },
        "notes": {name: as_text(each, InputInfo()).splitlines() for name, each in written.items()},
    }
