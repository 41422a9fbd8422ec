"""Runs a trained bundle under its own policy, on blocks as they arrive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, zip_longest
from typing import NamedTuple

from torch import Tensor

from rbass.model.bundle import Bundle
from rbass.model.copies import Query, checksum
from rbass.model.gate import Drafts
from rbass.model.loop import Reading, read_through
from rbass.model.stopper import Heard
from rbass.model.writer import Writer
from rbass.nn.runtime import Runtime
from rbass.records import Block

# In final mode nobody waits for a block's verdict, so blocks are scouted and encoded together.
_BLOCKS_AHEAD = 32
_RECORDINGS_AT_ONCE = 64


class Verdict(NamedTuple):
    recording: str
    block: int
    relevance: float | None
    """None where no policy judged the block."""
    kept: bool


class Refresh(NamedTuple):
    recording: str
    summary: str
    final: bool


@dataclass(kw_only=True)
class _Stream(Reading):
    """A reading whose `blocks` are only the latest to arrive."""

    relevance: dict[int, float] = field(default_factory=dict)
    context: object = None
    best: tuple[float, Block] | None = None
    summary: str | None = None
    """Of the memory as it is now."""
    whole: int | None = None
    """The checksum of its transcript, where retrieval needs it and it is known ahead."""
    arrived: list[str] = field(default_factory=list)

    @property
    def query(self) -> Query:
        return Query(self.heard, checksum(self.arrived) if self.whole is None else self.whole)


class Live:
    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        """A backbone that `reads_whole` must be given each recording as one block."""
        self._bundle, self._writer = bundle, Writer(bundle, runtime, _RECORDINGS_AT_ONCE)

    def summarize(self, *recordings: Iterable[Block]) -> list[str]:
        """Each recording's final summary."""
        return [each.summary for each in self.read(*recordings) if isinstance(each, Refresh)]

    def read(
        self, *recordings: Iterable[Block], streaming: bool = False
    ) -> Iterator[Verdict | Refresh]:
        """A verdict on each block; when streaming, a summary after each kept one; then the finals.

        If a scout accepts none of a recording's blocks, a second verdict keeps the best.
        A recording without blocks gives nothing.
        """
        gate = self._bundle.gate
        drafts = Drafts(self._writer.search, gate.draft_tokens) if gate else None
        if self._bundle.library and not streaming:
            # Retrieval knows a recording's copies by all its words. Text is small enough to hold.
            recordings = tuple(map(list, recordings))
        streams = list(map(self._stream, recordings))
        ahead = 1 if streaming else _BLOCKS_AHEAD
        for arrived in zip_longest(*(batched(blocks, ahead) for blocks in recordings)):
            active = []
            for stream, blocks in zip(streams, arrived, strict=True):
                if blocks:
                    stream.blocks, stream.relevance = blocks, {}
                    stream.arrived += (block.text for block in blocks)
                    active.append(stream)
            self._scout(active)
            yield from self._take(active, drafts)
            if streaming:
                yield from (_refresh(each, final=False) for each in self._decode(active))
        unheard = [stream for stream in streams if stream.best and not stream.kept]
        for stream in unheard:
            assert stream.best
            relevance, block = stream.best
            stream.blocks, stream.relevance, stream.wanted = [block], {block.index: relevance}, None
        if unheard:
            yield from self._take(unheard, drafts)
        self._decode(streams)
        yield from (_refresh(stream, final=True) for stream in streams if stream.kept)

    def judge(
        self, readings: Sequence[Reading], index: int, encoded: Sequence[Tensor], drafts: Drafts
    ) -> list[float]:
        """The gate's relevance for each reading's block."""
        assert self._bundle.gate
        return self._bundle.gate.relevance([each.states for each in drafts(readings)], encoded)

    def _stream(self, blocks: Iterable[Block]) -> _Stream:
        stream = _Stream((), self._bundle.empty_memory(), threshold=self._bundle.threshold)
        if self._bundle.library and isinstance(blocks, Sequence):
            stream.whole = checksum(block.text for block in blocks)
        if self._bundle.stopper:
            stream.context = Heard(stream.whole)
        return stream

    def _scout(self, streams: Sequence[_Stream]) -> None:
        if not (lookout := self._bundle.lookout):
            return
        earlier = [stream.context for stream in streams if stream.context is not None]
        judged, contexts = lookout([stream.blocks for stream in streams], earlier)
        for stream, relevance, context in zip(streams, judged, contexts, strict=True):
            stream.context = context
            for value, block in zip(relevance, stream.blocks, strict=True):
                stream.relevance[block.index] = value
                if not stream.best or value > stream.best[0]:
                    stream.best = value, block
            stream.wanted = {n for n, value in stream.relevance.items() if value > stream.threshold}

    def _take(self, streams: Sequence[_Stream], drafts: Drafts | None) -> Iterator[Verdict]:
        wanted = [block for each in streams for block in each.blocks if each.wants(block)]
        encoded = dict(zip(map(id, wanted), self._writer.encode(wanted), strict=True))

        def judge(readings: Sequence[_Stream], index: int, states: Sequence[Tensor]) -> list[float]:
            assert drafts
            judged = self.judge(readings, index, states, drafts)
            for reading, value in zip(readings, judged, strict=True):
                reading.relevance[index] = value
            return judged

        read_through(
            streams,
            lambda blocks: [encoded[id(each)] for each in blocks],
            judge if drafts else None,
        )
        for stream in streams:
            latest = stream.kept[-len(stream.blocks) :]
            for block in stream.blocks:
                if kept := block.index in latest:
                    stream.summary = None
                yield Verdict(block.recording, block.index, stream.relevance.get(block.index), kept)

    def _decode(self, streams: Sequence[_Stream]) -> list[_Stream]:
        stale = [stream for stream in streams if stream.kept and stream.summary is None]
        texts = self._writer(stale)
        for stream, text in zip(stale, texts, strict=True):
            stream.summary = text
        return stale


def _refresh(stream: _Stream, final: bool) -> Refresh:
    return Refresh(stream.key[0], stream.summary or "", final)
