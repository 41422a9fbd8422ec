"""A recording as a model reads it, and what the model makes of it."""

from dataclasses import dataclass, field, replace

from pydantic import BaseModel

from rbass.features.frames import Frames, StoredFrames


@dataclass(frozen=True)
class Block:
    """All that a model is given. It holds no summary, so none can leak into a decision."""

    recording: str
    index: int
    text: str
    frames: StoredFrames | Frames | None = field(default=None, compare=False, repr=False)

    @property
    def audio(self) -> StoredFrames | Frames:
        assert self.frames is not None, "this model needs features"
        return self.frames

    @property
    def key(self) -> tuple[str, int]:
        return self.recording, self.index


@dataclass(frozen=True)
class Example:
    """A recording cut into blocks, with its reference summaries."""

    id: str
    blocks: list[Block]
    summaries: list[str]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    def joined(self) -> "Example":
        """The recording as one block."""
        frames = self.blocks[0].frames
        if isinstance(frames, StoredFrames):
            frames = frames.cut(0, sum(len(block.audio) for block in self.blocks))
        return replace(self, blocks=[Block(self.id, 0, self.text, frames)])


class Output(BaseModel):
    """One system's output for one recording."""

    text: str
    kept: tuple[int, ...]
    seconds: float
