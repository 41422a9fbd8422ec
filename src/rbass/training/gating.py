"""The gate's training cases and its relevance loss."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rbass.data.stored import Labelled
from rbass.model.bundle import Bundle
from rbass.model.encodings import frozen_encoder
from rbass.model.gate import Drafts, Gate
from rbass.model.loop import Reading, read_through
from rbass.model.search import Search
from rbass.model.spool import Spool, Ticket
from rbass.nn.runtime import Runtime
from rbass.params import GateParams
from rbass.training.trainer import Objective


class Case(NamedTuple):
    draft: Ticket
    block: Ticket
    relevant: bool


@torch.no_grad()
def collect_cases(
    recordings: Iterable[Labelled],
    bundle: Bundle,
    params: GateParams,
    runtime: Runtime,
    spool: Spool,
    random: Random,
) -> list[Case]:
    """Reads recordings as a gate that errs now and then would, noting what it is shown."""
    backbone, empty = bundle.backbone, bundle.empty_memory()
    # Drafts have one beam, so more of them fit.
    at_once = 2 * runtime.searches_at_once
    drafts = Drafts(Search(backbone, runtime, at_once), params.draft_tokens)
    encode = frozen_encoder(backbone, runtime)
    cases: list[Case] = []

    def judge(readings: Sequence[Reading], index: int, encoded: Sequence[Tensor]) -> list[float]:
        relevant = [labels[reading.key[0]][index] for reading in readings]
        drafted = spool.put([draft.states for draft in drafts(readings)])
        cases.extend(map(Case, drafted, spool.put(encoded), relevant))
        return [float(each != (random.random() < params.exploration)) for each in relevant]

    for group in batched(recordings, at_once):
        labels = {example.id: labelled.relevant for example, labelled in group}
        read_through([Reading(example.blocks, empty) for example, _ in group], encode, judge)
    return cases


class Gating(Objective[Case]):
    def __init__(self, gate: Gate, spool: Spool, runtime: Runtime) -> None:
        self.model = gate.to(runtime.device)
        self._spool, self._runtime = spool, runtime

    def losses(self, batch: Sequence[Case], random: Random) -> Iterator[Tensor]:
        drafts = self._spool.get([case.draft for case in batch])
        blocks = self._spool.get([case.block for case in batch])
        expected = torch.tensor([float(case.relevant) for case in batch], device=drafts[0].device)
        with self._runtime.autocast():
            logits = self.model(drafts, blocks)
        yield nn.functional.binary_cross_entropy_with_logits(logits.float(), expected)
