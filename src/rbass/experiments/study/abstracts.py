"""A trained summarizer's summaries of a document's versions."""

from collections.abc import Mapping
from pathlib import Path

from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.online import Online
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.records import Recording, Segment
from rbass.errors import InputError
from rbass.nn.device import Runtime
from rbass.params import Precision
from rbass.punctuation.labels import PunctuatedText


class TrainedSummaries:
    def __init__(self, folder: Path, precision: Precision) -> None:
        runtime = Runtime.choose(precision)
        self._bundle = Bundle.load(folder, runtime)
        if not self._bundle.backbone.reads_text:
            raise InputError(f"{folder}: takes audio, so no transcript's errors can reach it")
        self._online = Online(self._bundle, runtime)

    def __call__(self, versions: Mapping[str, PunctuatedText]) -> dict[str, str]:
        blocks = {name: self._blocks(name, text) for name, text in versions.items() if text.words}
        written = zip(blocks, self._online.summarize(*blocks.values()), strict=True)
        return dict.fromkeys(versions, "") | dict(written)

    def _blocks(self, name: str, text: PunctuatedText) -> list[Block]:
        recording = Recording(id=name, split="test", transcript=[Segment(text=text.text)])
        pieces = cut_blocks(recording, None, self._bundle.blocks)
        return [
            Block(name, index, piece.text, turns=piece.turns) for index, piece in enumerate(pieces)
        ]
