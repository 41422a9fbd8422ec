"""The gate's training cases and its relevance loss."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.drafts import Drafts
from rbass.bass.encodings import frozen_encoder
from rbass.bass.labels import Labelled
from rbass.bass.loop import RecordingState, read_through
from rbass.bass.policies.gate import Gate
from rbass.nn.device import Runtime
from rbass.nn.disk_cache import DiskCache, Slot
from rbass.params import GateParams
from rbass.training.trainer import Objective


class Case(NamedTuple):
    draft: Slot
    block: Slot
    relevant: bool


@torch.no_grad()
def collect_cases(
    recordings: Iterable[Labelled],
    bundle: Bundle,
    params: GateParams,
    runtime: Runtime,
    cache: DiskCache,
    random: Random,
) -> list[Case]:
    """Reads recordings as a gate that errs now and then would, noting what it is shown."""
    backbone, empty = bundle.backbone, bundle.empty_memory()
    # Drafts have one beam, so more of them fit.
    at_once = 2 * runtime.searches_at_once
    drafts = Drafts(Search(backbone, runtime, at_once), params.draft_tokens)
    encode = frozen_encoder(backbone, runtime)
    cases: list[Case] = []

    def judge(
        recordings: Sequence[RecordingState], index: int, encoded: Sequence[Tensor]
    ) -> list[float]:
        relevant = [labels[recording.name][index] for recording in recordings]
        drafted = cache.put([draft.states for draft in drafts(recordings)])
        cases.extend(map(Case, drafted, cache.put(encoded), relevant, strict=True))
        return [float(each != (random.random() < params.exploration)) for each in relevant]

    for group in batched(recordings, at_once):
        labels = {example.id: labelled.relevant for example, labelled in group}
        read_through([RecordingState.of(example, empty) for example, _ in group], encode, judge)
    return cases


class Gating(Objective[Case]):
    def __init__(self, gate: Gate, cache: DiskCache, runtime: Runtime) -> None:
        self.model = gate.to(runtime.device)
        self._cache, self._runtime = cache, runtime

    def losses(self, batch: Sequence[Case], random: Random) -> Iterator[Tensor]:
        drafts = self._cache.get([case.draft for case in batch])
        blocks = self._cache.get([case.block for case in batch])
        expected = torch.tensor([float(case.relevant) for case in batch], device=drafts[0].device)
        with self._runtime.autocast():
            logits = self.model(drafts, blocks)
        yield nn.functional.binary_cross_entropy_with_logits(logits.float(), expected)
