"""Runs a trained bundle under its own policy, on blocks as they arrive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import batched, zip_longest
from typing import NamedTuple

from torch import Tensor

from rbass.bass.blocks import Block
from rbass.bass.bundle import Bundle
from rbass.bass.drafts import Drafts
from rbass.bass.inference import Inference
from rbass.bass.loop import Judge, RecordingState, read_through
from rbass.bass.policies.base import AfterEncoder, BeforeEncoder
from rbass.bass.retrieval.copies import checksum
from rbass.nn.device import Runtime

# For a final summary nobody waits for a verdict, so blocks are judged and encoded together.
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
class _Stream(RecordingState):
    """A recording whose `blocks` are only the latest to arrive."""

    texts: dict[int, str]
    """Of all its blocks that are known so far."""
    relevance: dict[int, float] = field(default_factory=dict)
    best: tuple[float, Block] | None = None
    summary: str | None = None
    """Of the memory as it is now."""

    def receive(self, blocks: Sequence[Block]) -> None:
        self.blocks, self.relevance = blocks, {}
        if fresh := {each.index: each.text for each in blocks if each.index not in self.texts}:
            self.texts |= fresh
            vars(self).pop("checksum", None)

    @cached_property
    def checksum(self) -> int:
        return checksum(self.texts.values())


class Online:
    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self._bundle, self._inference = bundle, Inference(bundle, runtime, _RECORDINGS_AT_ONCE)

    def summarize(self, *recordings: Iterable[Block]) -> list[str]:
        """Each recording's final summary."""
        return [each.summary for each in self.read(*recordings) if isinstance(each, Refresh)]

    def read(
        self, *recordings: Iterable[Block], streaming: bool = False, query: str | None = None
    ) -> Iterator[Verdict | Refresh]:
        """A verdict on each block; when streaming, a summary after each kept one; then the finals.

        If none of a recording's blocks is accepted, a second verdict keeps the best.
        A recording without blocks gives nothing. `query` stands for the bundle's own.
        """
        policy, judge = self._bundle.policy, None
        if isinstance(policy, AfterEncoder):
            judge = partial(
                self._judge, policy, Drafts(self._inference.search, policy.draft_tokens)
            )
        ahead, query = 1 if streaming else _BLOCKS_AHEAD, query or self._bundle.query
        whole = isinstance(policy, BeforeEncoder) and policy.reads_ahead
        # Retrieval knows a recording's copies by all its words. Text is small enough to hold.
        if whole or (self._bundle.retrieval and not streaming):
            recordings = held = tuple(map(list, recordings))
            ahead = max([1, *map(len, held)]) if whole else ahead
        streams = list(map(self._stream, recordings))
        for arrived in zip_longest(*(batched(blocks, ahead) for blocks in recordings)):
            active = []
            for stream, blocks in zip(streams, arrived, strict=True):
                if blocks:
                    stream.receive(blocks)
                    stream.query = Block.asking(stream.name, query) if query else None
                    active.append(stream)
            if isinstance(policy, BeforeEncoder):
                self._choose(policy, active)
            yield from self._take(active, judge)
            if streaming:
                yield from (_refresh(each, final=False) for each in self._decode(active))
        for stream in streams:
            if stream.best and not stream.kept:
                relevance, block = stream.best
                stream.receive([block])
                stream.relevance[block.index], stream.wanted = relevance, None
                yield from self._take([stream], judge)
        self._decode(streams)
        yield from (_refresh(stream, final=True) for stream in streams if stream.kept)

    def _stream(self, blocks: Iterable[Block]) -> _Stream:
        texts = {each.index: each.text for each in blocks} if isinstance(blocks, Sequence) else {}
        return _Stream((), self._bundle.empty_memory(), None, self._bundle.threshold, texts=texts)

    def _choose(self, policy: BeforeEncoder, streams: Sequence[_Stream]) -> None:
        for stream, relevance in zip(streams, policy.relevance(self._bundle, streams), strict=True):
            for value, block in zip(relevance, stream.blocks, strict=True):
                stream.relevance[block.index] = value
                if not stream.best or value > stream.best[0]:
                    stream.best = value, block
            stream.wanted = {n for n, value in stream.relevance.items() if value > stream.threshold}

    def _judge(
        self,
        policy: AfterEncoder,
        drafts: Drafts,
        streams: Sequence[_Stream],
        index: int,
        encoded: Sequence[Tensor],
    ) -> list[float]:
        judged = policy.relevance([each.states for each in drafts(streams)], encoded)
        for stream, value in zip(streams, judged, strict=True):
            stream.relevance[index] = value
        return judged

    def _take(self, streams: Sequence[_Stream], judge: Judge[_Stream] | None) -> Iterator[Verdict]:
        wanted = [block for each in streams for block in each.blocks if each.wants(block)]
        wanted += [each.query for each in streams if each.query and not each.memory.query]
        encoded = dict(zip(map(id, wanted), self._inference.encode(wanted), strict=True))
        read_through(streams, lambda blocks: [encoded[id(each)] for each in blocks], judge)
        for stream in streams:
            latest = stream.kept[-len(stream.blocks) :]
            for block in stream.blocks:
                if kept := block.index in latest:
                    stream.summary = None
                yield Verdict(block.recording, block.index, stream.relevance.get(block.index), kept)

    def _decode(self, streams: Sequence[_Stream]) -> list[_Stream]:
        stale = [stream for stream in streams if stream.kept and stream.summary is None]
        for stream, text in zip(stale, self._inference.summaries(stale), strict=True):
            stream.summary = text
        return stale


def _refresh(stream: _Stream, final: bool) -> Refresh:
    return Refresh(stream.name, stream.summary or "", final)
