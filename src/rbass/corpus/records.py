"""What the stages pass to each other."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, model_validator

from rbass.features.frames import FRAMES_PER_SECOND

Split = Literal["train", "val", "test"]
SPLITS: tuple[Split, ...] = ("train", "val", "test")

# ROUGE-L fills a table of one text's words by the other's.
MAX_SUMMARY_CHARACTERS = 30_000
# Over 11 days in 10-second blocks: such times are not in seconds.
LATEST_SECOND = 1_000_000
FrameShift = Annotated[float, Field(ge=0.001, le=0.1)]
TimedText = tuple[str, NonNegativeFloat, NonNegativeFloat]


class Segment(BaseModel):
    """A word, a sentence or a turn, with its times in seconds where they are known."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    text: str
    start: NonNegativeFloat | None = None
    end: NonNegativeFloat | None = None
    speaker: str | None = None
    word_times: list[TimedText] | None = None
    """Its words, each with any space after it, where a recogniser or alignment timed them."""
    open_end: bool | None = None
    """It lasts to the recording's end. Until the media is read, `end` is an estimate."""

    @model_validator(mode="after")
    def _times_make_sense(self) -> Self:
        if (self.start is None) != (self.end is None):
            raise ValueError("give both start and end, or neither")
        if self.span[1] < self.span[0]:
            raise ValueError("end is before start")
        if self.word_times and "".join(w[0] for w in self.word_times).split() != self.text.split():
            raise ValueError("word_times holds other words than text")
        return self

    @property
    def span(self) -> tuple[float, float]:
        return self.start or 0.0, self.end or 0.0


class Query(BaseModel):
    """A question about a recording, with the summaries that answer it."""

    text: str
    summaries: list[str]
    spans: list[tuple[float, float]] = []
    """The passages that people marked for it: in seconds, or without times in counts of words."""


class Command(BaseModel):
    """A shell command that an scp file gives in place of a file."""

    line: str
    folder: str
    reads: list[str]
    """Those of its arguments that are files."""


class KaldiObject(BaseModel):
    """A matrix or a sound, as a line of an scp file names it."""

    file: str
    offset: int | None = None
    """In bytes. For a command, `file` is the scp file and this is its line."""
    rows: tuple[int, int] | None = None
    columns: tuple[int, int] | None = None
    command: Command | None = None

    @property
    def name(self) -> str:
        return self.file if self.offset is None else f"{self.file}:{self.offset}"


class Recording(BaseModel):
    """One line of a manifest."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    id: str
    split: Split
    audio: str | None = None
    offset: NonNegativeFloat | None = None
    duration: Annotated[float, Field(gt=0)] | None = None
    """A stretch of the audio, until the corpus stage makes a file of it."""
    features: str | None = None
    frame_shift: FrameShift | None = None
    """The seconds from one frame of given features to the next, where the corpus states it."""
    transcript: list[Segment] = []
    summaries: list[str] = []
    queries: list[Query] | None = None
    summary_file: str | None = Field(default=None, exclude=True)
    """The file of its summary, if the same name might have held its transcript."""
    matrices: list[KaldiObject] | None = None
    """Kaldi's features, to be joined."""
    matrix_per_segment: bool | None = None
    packed_audio: KaldiObject | None = None
    """In an archive or behind a command, until the corpus stage makes a file of it."""
    rough_times: bool | None = None
    """The times may be on another clock than the frames: good for blocks, not for a recogniser."""

    @model_validator(mode="after")
    def _timed_throughout(self) -> Self:
        if len({segment.start is None for segment in self.transcript}) > 1:
            raise ValueError("transcript: give times for every segment, or for none")
        self.transcript.sort(key=lambda segment: segment.span[0])
        return self

    @property
    def kaldi_objects(self) -> list[KaldiObject]:
        return self.matrices or ([self.packed_audio] if self.packed_audio else [])

    @property
    def files(self) -> list[str]:
        """All that its frames are made from, and then any audio that only gives it times."""
        found = [self.features]
        for each in self.kaldi_objects:
            found += [*(each.command.reads if each.command else ()), each.file]
        return list(dict.fromkeys(filter(None, [*found, self.audio])))

    @property
    def media(self) -> str:
        return next(iter(self.files), "")

    @property
    def summarized(self) -> bool:
        return bool(self.summaries or self.queries)

    @property
    def has_features(self) -> bool:
        return bool(self.features or self.matrices)

    @property
    def frames_per_second(self) -> float:
        return 1 / self.frame_shift if self.frame_shift else FRAMES_PER_SECOND

    @property
    def timed(self) -> bool:
        return bool(self.transcript) and self.transcript[0].start is not None

    @property
    def last_second(self) -> float:
        """Of its transcript."""
        return max((segment.span[1] for segment in self.transcript), default=0)

    @property
    def text(self) -> str:
        return " ".join(" ".join(segment.text for segment in self.transcript).split())
