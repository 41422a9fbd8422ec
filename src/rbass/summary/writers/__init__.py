"""Writers: each turns a recording or a transcript into summaries, in its own way."""

from collections.abc import Iterator
from typing import Protocol

from rbass.storage.inputs import Media
from rbass.summary.result import Summary
from rbass.text.transcript import Transcript


class Writer(Protocol):
    def summaries(self, source: Media | Transcript, live: bool) -> Iterator[Summary]:
        """The final summary; if `live`, after one for each stretch of speech that arrives."""
