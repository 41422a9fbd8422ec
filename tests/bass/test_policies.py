"""The scout, its calibration, and a bundle read online."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import make_job
from support.models import FP32, WIDTH, make_example, tiny_backbone

from rbass.bass.bundle import Bundle
from rbass.bass.decoding.cached_decoder import CachedDecoder
from rbass.bass.encodings import Encodings, frozen_encoder
from rbass.bass.inference import Inference
from rbass.bass.labels import Labels
from rbass.bass.online import Online, Refresh, Verdict
from rbass.bass.policies.controls import best_blocks
from rbass.bass.policies.gate import Gate
from rbass.bass.policies.scout import Scout
from rbass.bass.policies.thresholds import DropRates, accepted, smoothed_losses
from rbass.bass.sweep import Sweep
from rbass.experiments.summarizer.params import ScoutParams, SelectParams
from rbass.experiments.summarizer.stages.calibrate import Candidate, choose
from rbass.params import BlockParams, SearchParams
from rbass.training.scouting import Scouting
from rbass.training.trainer import train

SEARCH = SearchParams(beam=2, max_tokens=8, length_bonus=2.0, no_repeat_ngram=1)
EXAMPLES = [make_example(f"r{count}", count) for count in (1, 3, 7, 40)]
RECORDINGS = {example.id: example.blocks for example in EXAMPLES}


def with_scout(backbone):
    """Its threshold drops about half of the blocks."""
    torch.manual_seed(2)
    scout = Scout(backbone.glance_width, 8, 2, 0.0).eval()
    bundle = Bundle(backbone, BlockParams(), 256, scout, search=SEARCH)
    bundle.threshold = DropRates(scout.judge(bundle, EXAMPLES)).threshold(50)
    return bundle


def kept_by(events, name):
    verdicts = [each for each in events if isinstance(each, Verdict) and each.recording == name]
    return tuple(each.block for each in verdicts if each.kept)


@pytest.mark.parametrize("policy", ["scout", "gate"])
@pytest.mark.parametrize("streaming", [False, True])
def test_reading_live_gives_what_the_pipeline_reports(backbone, policy, streaming, tmp_path):
    bundle = with_scout(backbone)
    encodings = Encodings(frozen_encoder(backbone, FP32), FP32, tmp_path)
    sweep = Sweep(Inference(bundle, FP32, 3), EXAMPLES, encodings)
    if policy == "scout":
        choice = sweep.before_encoder(bundle.policy).above(bundle.threshold)
    else:
        bundle = replace(bundle, policy=Gate(WIDTH, 16, 4, 0.0, 4).eval(), threshold=2.0)
        seen = [
            each.relevance
            for each in Online(bundle, FP32).read(RECORDINGS["r40"])
            if len(each) == 4
        ]
        bundle.threshold = sum(seen[1:]) / len(seen[1:])
        (choice,) = sweep.after_encoder([bundle.policy], [bundle.threshold]).values()
    (expected,) = sweep.summarize([choice])
    assert len(RECORDINGS) < choice.total < 51

    bundle.save(tmp_path / "bundle")
    online = Online(Bundle.load(tmp_path / "bundle", FP32), FP32)
    events = list(online.read(*map(iter, RECORDINGS.values()), streaming=streaming))
    assert {name: kept_by(events, name) for name in RECORDINGS} == choice.kept
    finals = {each.recording: each.summary for each in events[-len(RECORDINGS) :] if each.final}
    assert finals == {name: summary.text for name, summary in expected.items()}


def count_work(backbone, monkeypatch):
    work = {"encoded": [], "projected": 0, "searches": 0}
    encode, start, init = backbone.encode, CachedDecoder.start, CachedDecoder.__init__

    def watched_init(self, *arguments):
        init(self, *arguments)
        project = self._project
        self._project = lambda part: work.update(projected=work["projected"] + 1) or project(part)

    monkeypatch.setattr(CachedDecoder, "__init__", watched_init)
    monkeypatch.setattr(
        CachedDecoder, "start", lambda *a: work.update(searches=work["searches"] + 1) or start(*a)
    )
    monkeypatch.setattr(
        backbone, "encode", lambda some: work["encoded"].extend(some) or encode(some)
    )
    return work


@pytest.mark.parametrize("streaming", [False, True])
def test_only_kept_blocks_cost_anything_and_each_once(backbone, monkeypatch, streaming):
    bundle = replace(with_scout(backbone), memory_size=4096)
    work = count_work(backbone, monkeypatch)
    events = list(Online(bundle, FP32).read(RECORDINGS["r40"], streaming=streaming))
    kept = kept_by(events, "r40")
    assert 1 < len(kept) < 40
    assert tuple(block.index for block in work["encoded"]) == kept
    assert work["projected"] == len(kept)
    assert work["searches"] == (len(kept) if streaming else 1)
    assert sum(isinstance(each, Refresh) for each in events) == 1 + streaming * len(kept)


@pytest.mark.parametrize("streaming", [False, True])
def test_with_no_block_accepted_the_best_is_summarized(backbone, streaming):
    bundle, blocks = replace(with_scout(backbone), threshold=1.0), RECORDINGS["r40"]
    *verdicts, rescued, final = Online(bundle, FP32).read(blocks, streaming=streaming)
    assert [each.kept for each in verdicts] == [False] * 40
    assert rescued == max(verdicts, key=lambda each: each.relevance)._replace(kept=True)
    alone = Online(replace(bundle, policy=None), FP32).summarize([blocks[rescued.block]])
    assert [final.summary] == alone


def test_a_stream_is_answered_before_its_next_block_is_read():
    blocks = iter(RECORDINGS["r7"])
    bundle = Bundle(tiny_backbone("t5"), BlockParams(), search=SEARCH)
    events = Online(bundle, FP32).read(blocks, streaming=True)
    assert [type(next(events)) for _ in range(2)] == [Verdict, Refresh]
    assert next(blocks).index == 1
    assert Online(bundle, FP32).summarize([]) == []


def test_the_scout_learns_without_the_encoder_and_may_drop_a_first_block(tmp_path, monkeypatch):
    backbone = tiny_backbone("bart")
    monkeypatch.setattr(backbone, "encode", None)
    examples = [make_example(str(number), 4) for number in range(300)]
    truth = [["w3" in block.text.split() for block in example.blocks] for example in examples]
    labelled = [
        (example, Labels(id=example.id, scores=[], relevant=flags))
        for example, flags in zip(examples, truth, strict=True)
    ]
    scout, params = Scout(WIDTH, 16, 1, 0.0), ScoutParams(steps=150, learning_rate=1e-2)
    train(
        make_job(tmp_path), Scouting(scout, backbone), labelled[:250], labelled[250:270], params, 0
    )
    relevance = scout.judge(Bundle(backbone, BlockParams()), examples[270:])
    assert ((torch.tensor(relevance) > 0.5) == torch.tensor(truth[270:])).float().mean() > 0.95
    assert any(0 not in accepted(values, 0.5) for values in relevance)
    assert all(parameter.grad is None for parameter in backbone.parameters())


def test_the_opening_bonus_lifts_the_first_block_alone():
    backbone, blocks = tiny_backbone("t5"), RECORDINGS["r7"]
    plain, keen = (Scout(WIDTH, 8, 1, 0.0, bonus).eval() for bonus in (0.0, 2.0))
    keen.load_state_dict(plain.state_dict())
    bundle = Bundle(backbone, BlockParams())
    halves = [replace(EXAMPLES[0], blocks=some) for some in (blocks[:3], blocks[3:6])]
    logits = [torch.tensor(each.judge(bundle, halves)).logit() for each in (plain, keen)]
    assert (logits[1] - logits[0]).flatten().tolist() == pytest.approx([2, 0, 0, 0, 0, 0], abs=1e-4)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=8), st.floats(0, 100), st.randoms())
def test_a_calibrated_threshold_drops_what_was_asked(counts, aim, random):
    values = iter(random.sample(range(1, 1000), sum(counts)))
    relevance = {str(n): [next(values) / 1000 for _ in range(c)] for n, c in enumerate(counts)}
    rates = DropRates(relevance.values())
    threshold = rates.threshold(aim)
    kept = {name: accepted(each, threshold) for name, each in relevance.items()}
    total = sum(map(len, kept.values()))
    assert total == max(len(counts), sum(counts) - round(aim / 100 * sum(counts)))
    assert rates.at(threshold) == pytest.approx(100 - 100 * total / sum(counts))
    assert best_blocks(relevance, total) == kept


def test_a_budget_takes_the_most_dropped_and_ignores_a_lucky_dip():
    scores = [49.9, 49.8, 48.5, 49.7, 47.0]
    losses = smoothed_losses(scores, 50.0)
    rows = zip([10, 30, 50, 70, 90], scores, losses, strict=True)
    candidates = [
        Candidate("scout", 0.0, 0, 50.0, 0.0),
        *(Candidate("scout", 0.5, *r) for r in rows),
    ]
    for budget, dropped in [(0.0, 0), (0.5, 30), (1.0, 70), (5.0, 90)]:
        assert choose(candidates, SelectParams(rouge_l_budget=budget)).dropped_pct == dropped
