"""Which blocks bear on the reference summary. Policies learn from these labels."""

from pydantic import BaseModel

from rbass.bass.blocks import Example


class Labels(BaseModel):
    """How much each block of a recording resembles its summary."""

    id: str
    scores: list[float]
    relevant: list[bool]

    @property
    def kept(self) -> tuple[int, ...]:
        """What an oracle keeps: like the paper's gate, always the first block."""
        return tuple(index for index, keep in enumerate(self.relevant) if keep or index == 0)


Labelled = tuple[Example, Labels]
