"""The scout and the paper's gate against our own BASS, with 86% of blocks dropped."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from typing import Any

from torch import Tensor

from rbass.bass.bundle import Bundle
from rbass.bass.drafts import Drafts
from rbass.bass.loop import RecordingState
from rbass.bass.online import Online, Verdict
from rbass.bass.policies.base import AfterEncoder
from rbass.bass.policies.gate import Gate
from rbass.bass.policies.scout import Scout
from rbass.bench.measure import compare, measure
from rbass.bench.subjects import OUTPUT_TOKENS, PAPER, endless_conformer, noise_blocks
from rbass.nn.device import Runtime
from rbass.params import BlockParams, ConformerParams, InferencePrecision, SearchParams

_BLOCKS, _WARM_UP_BLOCKS = 10, 4
# Five recordings that keep 7 blocks of 50. The paper's gate must keep the first.
_KEPT = ({0}, {0, 3}, {0}, {0, 7}, {0})
# As in the how2 recipe.
_SCOUT_WIDTH, _SCOUT_LAYERS, _GATE_HEADS = 256, 4, 4


def _patterned(recording: str, index: int) -> float:
    return float(index in _KEPT[int(recording)])


class _PatternedScout(Scout):
    """Does all of a scout's work, then answers from the pattern."""

    def relevance(self, bundle: Bundle, recordings: Sequence[RecordingState]) -> list[list[float]]:
        super().relevance(bundle, recordings)
        return [[_patterned(*block.key) for block in each.blocks] for each in recordings]


class _PatternedGating(Online):
    def _judge(
        self,
        policy: AfterEncoder,
        drafts: Drafts,
        streams: Sequence[Any],
        index: int,
        encoded: Sequence[Tensor],
    ) -> list[float]:
        super()._judge(policy, drafts, streams, index, encoded)
        return [_patterned(stream.name, index) for stream in streams]


def run(
    beams: Sequence[int],
    repeats: int,
    precision: InferencePrecision,
    together: bool,
    size: ConformerParams = PAPER,
) -> dict[str, Any]:
    runtime = Runtime.choose(precision)
    backbone = endless_conformer(size, runtime.device)
    scout = _PatternedScout(backbone.glance_width, _SCOUT_WIDTH, _SCOUT_LAYERS, 0.0)
    gate = Gate(size.width, size.width, _GATE_HEADS, 0.0, OUTPUT_TOKENS)
    recordings = [list(noise_blocks(number, _BLOCKS)) for number in range(len(_KEPT))]
    groups = list(batched(recordings, len(recordings) if together else 1))
    dropped: dict[str, float] = {}

    def read(name: str, online: Online, streaming: bool) -> None:
        events = [each for group in groups for each in online.read(*group, streaming=streaming)]
        verdicts = [each.kept for each in events if isinstance(each, Verdict)]
        dropped[name] = 100 * verdicts.count(False) / len(verdicts)

    def warm_up(online: Online, streaming: bool) -> None:
        openings = (blocks[:_WARM_UP_BLOCKS] for blocks in groups[0])
        deque(online.read(*openings, streaming=streaming), maxlen=0)

    cases = []
    for beam in sorted(beams, reverse=True):
        search = SearchParams(beam=beam, max_tokens=OUTPUT_TOKENS)
        bundle = Bundle(backbone, BlockParams(), search=search)
        systems = {
            "bass": Online(bundle, runtime),
            "scout": Online(replace(bundle, policy=scout.to(runtime.device).eval()), runtime),
            "gate": _PatternedGating(
                replace(bundle, policy=gate.to(runtime.device).eval()), runtime
            ),
        }
        for mode, streaming in (("streaming", True), ("final", False)):
            seconds = measure(
                {name: partial(read, name, online, streaming) for name, online in systems.items()},
                repeats,
                {name: partial(warm_up, online, streaming) for name, online in systems.items()},
            )
            cases += [
                {
                    "beam": beam,
                    "mode": mode,
                    "policy": name,
                    "dropped_pct": dropped[name],
                    **compare(seconds, "bass", name),
                }
                for name in ("scout", "gate")
            ]
    return {
        "ratio": cases[0]["ratio"],
        "spread": cases[0]["spread"],
        "precision": runtime.precision,
        "weights": "untrained, with a fixed pattern of drops",
        "recordings_at_once": len(groups[0]),
        "cases": cases,
    }
