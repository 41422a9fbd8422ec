"""What each system wrote, and its row of the table."""

from typing import NamedTuple

from pydantic import BaseModel

from rbass.bass.blocks import Output


class System(NamedTuple):
    """A model, and the policy that it runs under."""

    name: str
    model: str
    """The stage whose bundle writes the summaries."""
    policy: str | None = None
    """A key of `POLICIES`. Without one, every block is kept."""
    trained_in: str | None = None
    """The policy's folder: a stage, and a path in its output."""
    matched_to: str | None = None
    """A system at whose drop rates it is run too."""
    encoder: str = "bass"
    """The model whose encoder it shares."""


class Outputs(BaseModel):
    """Every system's output for one recording, by the name of its row."""

    id: str
    blocks: int
    summaries: dict[str, Output] = {}
    familiarity: float | None = None
    """The TF-IDF cosine of its transcript with the closest in training."""


class Row(BaseModel):
    """One system at one setting: a row of the table."""

    system: str
    threshold: float | None = None
    matched_to: str | None = None
    k: float | None = None
    selected: bool = False
    model: str = "bass"
    """The row that keeps every block for the same model."""

    @property
    def name(self) -> str:
        if self.matched_to:
            return f"{self.system} as {self.matched_to}"
        if self.selected:
            return "selected"
        if self.threshold is None:
            return self.system
        # A scout runs on the model that it was trained beside, and again on that of retrieval.
        prefix = "retrieval+" if self.model == "bass_retrieval" else ""
        return f"{prefix}{self.system} {self.threshold:g}"
