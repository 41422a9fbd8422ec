"""A recording as a model reads it, and what the model makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from pydantic import BaseModel

from rbass.features.frames import Frames, StoredFrames
from rbass.text.transcript import Turns, with_names


@dataclass(frozen=True)
class Block:
    """All that a model is given. It holds no summary, so none can leak into a decision."""

    recording: str
    index: int
    text: str
    frames: StoredFrames | Frames | None = field(default=None, compare=False, repr=False)
    turns: Turns = field(default=(), compare=False, repr=False)
    """Where its text carries its speakers' names: that text, taken apart."""

    @classmethod
    def asking(cls, name: str, query: str) -> Self:
        """A query, which the model reads as one more block."""
        turns = [("Question", query)]
        return cls(name, -1, with_names(turns), turns=turns)

    @property
    def said(self) -> Turns:
        return self.turns or [(None, self.text)]

    @property
    def audio(self) -> StoredFrames | Frames:
        assert self.frames is not None, "this model needs features"
        return self.frames

    @property
    def key(self) -> tuple[str, int]:
        return self.recording, self.index


@dataclass(frozen=True)
class Example:
    """A recording cut into blocks, with its reference summaries, or with those of one query."""

    id: str
    blocks: list[Block]
    summaries: list[str]
    query: Block | None = None
    marked: Sequence[int] = ()
    """The blocks that people marked as bearing on the query."""

    @property
    def recording(self) -> str:
        return self.blocks[0].recording

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    def joined(self) -> Example:
        """The recording as one block."""
        frames = self.blocks[0].frames
        if isinstance(frames, StoredFrames):
            frames = frames.cut(0, sum(len(block.audio) for block in self.blocks))
        return replace(self, blocks=[Block(self.id, 0, self.text, frames)])


def prompt_of(query: Block | None) -> str:
    """What the decoder reads before it writes. In the memory alone, a query is easily ignored."""
    return f"{query.text} Answer:" if query else ""


class Output(BaseModel):
    """One system's output for one recording."""

    text: str
    kept: tuple[int, ...]
    seconds: float
