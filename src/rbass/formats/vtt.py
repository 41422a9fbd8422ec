"""WebVTT captions."""

import html

from rbass.formats import InputInfo
from rbass.formats.cues import cues, timing
from rbass.text.transcript import Transcript

# Players do not show a voice's name, so a change of speaker is marked as in broadcasts.
_CHANGE = ">> "


def transcript(result: Transcript, source: InputInfo) -> str:
    parts, before = ["WEBVTT\n"], None
    for cue in cues(result, lambda _: _CHANGE):
        voice = f"<v {html.escape(cue.speaker, quote=False)}>" if cue.speaker else ""
        change = html.escape(_CHANGE) * (before not in (None, cue.speaker))
        parts.append(f"{timing(cue)}\n{change}{voice}{html.escape(cue.text, quote=False)}\n")
        before = cue.speaker
    return "\n".join(parts)
