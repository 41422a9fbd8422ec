"""SubRip captions."""

from rbass.formats import InputInfo
from rbass.formats.cues import cues, timing
from rbass.formats.text import spoken
from rbass.text.transcript import Transcript


def transcript(result: Transcript, source: InputInfo) -> str:
    numbered = enumerate(cues(result, "{}: ".format), 1)
    return "\n".join(
        f"{n}\n{timing(cue).replace('.', ',')}\n{spoken(cue)}\n" for n, cue in numbered
    )
