"""WebVTT captions."""

import html

from rbass.formats import InputInfo
from rbass.formats.cues import cues, timing
from rbass.text.transcript import Sentence, Transcript


def transcript(result: Transcript, source: InputInfo) -> str:
    def payload(cue: Sentence) -> str:
        voice = f"<v {html.escape(cue.speaker, quote=False)}>" if cue.speaker else ""
        return voice + html.escape(cue.text, quote=False)

    return "\n".join(["WEBVTT\n", *(f"{timing(c)}\n{payload(c)}\n" for c in cues(result))])
