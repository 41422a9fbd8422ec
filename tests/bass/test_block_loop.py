"""The method's own guarantees, on every backbone."""

from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.models import BF16, FP32, WIDTH, make_example, tiny_backbone

from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.drafts import Drafts
from rbass.bass.encodings import Encodings, frozen_encoder
from rbass.bass.inference import Inference
from rbass.bass.labels import Labels
from rbass.bass.loop import RecordingState, read_through
from rbass.bass.memory import Memory
from rbass.bass.policies.gate import Gate
from rbass.bass.sweep import Choice, Sweep
from rbass.experiments.summarizer.params import BassParams
from rbass.nn.disk_cache import DiskCache
from rbass.params import BlockParams, GateParams, SearchParams
from rbass.training.gating import collect_cases
from rbass.training.summarization import Summarization

EMPTY = Memory(4096)
SEARCH = SearchParams(max_tokens=12, length_bonus=2.0, no_repeat_ngram=1)


def make_gate():
    torch.manual_seed(1)
    return Gate(WIDTH, 16, 4, 0.0, draft_tokens=6).eval()


def watch_encoder(backbone, monkeypatch):
    """Replaces each block's encoding by a leaf, whose gradient can then be read."""
    leaves, encode = {}, backbone.encode

    def watched(blocks):
        for block, states in zip(blocks, encode(blocks), strict=True):
            leaves[block.index] = states.detach().requires_grad_()
        return [leaves[block.index] for block in blocks]

    monkeypatch.setattr(backbone, "encode", watched)
    return leaves


def reached(leaves):
    indices = [index for index, leaf in leaves.items() if leaf.grad is not None and leaf.grad.any()]
    for leaf in leaves.values():
        leaf.grad = None
    return indices


@pytest.mark.parametrize("memory_size", [4096, 16])
def test_each_blocks_loss_reaches_that_block_alone(backbone, monkeypatch, memory_size):
    leaves = watch_encoder(backbone, monkeypatch)
    objective = Summarization(backbone, memory_size, BassParams(schedule="every_block"), FP32)
    seen = []
    for loss in objective.losses([make_example("a", 4)], Random(0)):
        loss.backward()
        seen.append(reached(leaves))
    assert seen == [[0], [1], [2], [3]]


def test_a_sampled_loss_is_one_term_of_the_papers_sum(backbone, monkeypatch):
    leaves = watch_encoder(backbone, monkeypatch)
    batch = [make_example("a", 4)]
    every = Summarization(backbone, 4096, BassParams(schedule="every_block"), FP32)
    terms = [4 * loss.item() for loss in every.losses(batch, Random(0))]
    sampled = Summarization(backbone, 4096, BassParams(last_block_share=0.0), FP32)
    drawn = set()
    for seed in range(20):
        (loss,) = sampled.losses(batch, Random(seed))
        loss.backward()
        (index,) = reached(leaves)
        assert loss.item() == pytest.approx(terms[index], rel=1e-5)
        drawn.add(index)
    assert drawn == {0, 1, 2, 3}


@pytest.mark.parametrize("frozen", [False, True])
def test_mixed_precision_trains_the_encoder_unless_it_is_frozen(backbone, tmp_path, frozen):
    params = BassParams(last_block_share=1.0)
    objective = Summarization(backbone, 4096, params, BF16, tmp_path if frozen else None)
    objective.set_training(True)
    next(objective.losses([make_example("a", 3), make_example("b", 2)], Random(0))).backward()
    encoder = backbone.encoder_module()
    linears = [module for module in encoder.modules() if isinstance(module, torch.nn.Linear)]
    assert {module.weight.grad is None for module in linears} == {frozen}


def test_adapting_never_shows_the_decoder_an_irrelevant_block(backbone, monkeypatch):
    leaves = watch_encoder(backbone, monkeypatch)
    labels = {"a": Labels(id="a", scores=[0] * 4, relevant=[False, False, True, False]).kept}
    objective = Summarization(
        backbone, 4096, BassParams(schedule="every_block"), FP32, None, labels
    )
    assert len(list(objective.losses([make_example("a", 4)], Random(0)))) == 2
    assert set(leaves) == {0, 2}


def test_the_relevance_loss_moves_only_the_gate(backbone):
    gate = make_gate().train()
    first, second = backbone.encode(make_example("a", 2).blocks)
    assert first.requires_grad
    logit = gate([first], [second])
    torch.nn.functional.binary_cross_entropy_with_logits(logit, torch.ones(1)).backward()
    assert all(parameter.grad is None for parameter in backbone.parameters())
    assert all(parameter.grad is not None for parameter in gate.parameters())


def test_the_gate_is_trained_on_the_models_own_summary(backbone, tmp_path):
    example = make_example("a", 3)
    labels = Labels(id="a", scores=[0] * 3, relevant=[True, False, True])
    cache, params = DiskCache(tmp_path, FP32), GateParams(exploration=0.0, draft_tokens=6)
    bundle = Bundle(backbone, BlockParams())
    cases = collect_cases([(example, labels)], bundle, params, FP32, cache, Random(0))
    assert [case.relevant for case in cases] == [False, True]

    memory = backbone.encode(example.blocks[:1])
    (own,) = Search(backbone, FP32, 1)([memory], SearchParams(beam=1, max_tokens=6))
    for case in cases:
        torch.testing.assert_close(cache.get([case.draft])[0], own.states)


@torch.no_grad()
@pytest.mark.parametrize("memory_size", [4096, 24])
@pytest.mark.parametrize("after_encoder", [False, True])
def test_a_dropped_block_leaves_no_trace(backbone, after_encoder, memory_size):
    blocks = make_example("a", 5).blocks
    others = make_example("b", 5).blocks
    swapped = [replace(others[i], recording="a") if i in (1, 3) else blocks[i] for i in range(5)]

    def final_memory(recording):
        reading = RecordingState(
            recording, Memory(memory_size), None if after_encoder else {0, 2, 4}
        )
        judge = (lambda _, index, __: [float(index % 2 == 0)]) if after_encoder else None
        read_through([reading], backbone.encode, judge)
        assert reading.kept == (0, 2, 4)
        return torch.cat(reading.memory.parts)

    never_there = RecordingState([blocks[0], blocks[2], blocks[4]], Memory(memory_size))
    read_through([never_there], backbone.encode)
    assert torch.equal(final_memory(blocks), torch.cat(never_there.memory.parts))
    assert torch.equal(final_memory(swapped), torch.cat(never_there.memory.parts))


def sweep_of(backbone, examples, runtime, folder):
    encodings = Encodings(frozen_encoder(backbone, runtime), runtime, folder)
    bundle = Bundle(backbone, BlockParams(), search=SEARCH)
    return Sweep(Inference(bundle, runtime, 64), examples, encodings)


@pytest.mark.parametrize("runtime", [FP32, BF16], ids=["fp32", "bf16"])
def test_a_summary_does_not_depend_on_its_batch(backbone, runtime, tmp_path):
    examples = [make_example(f"r{number}", 1 + number % 6) for number in range(12)]
    gate = make_gate()
    with torch.no_grad():
        encoded = backbone.encode([block for example in examples for block in example.blocks])
        drafts = Drafts(Search(backbone, FP32, 1), 6)
        reading = RecordingState(examples[0].blocks, EMPTY.add(encoded[0]))
        middle = float(gate([drafts([reading])[0].states] * len(encoded), encoded).sigmoid().mean())

    def outputs(batch):
        sweep = sweep_of(backbone, batch, runtime, tmp_path)
        (gated,) = sweep.after_encoder([gate], [middle]).values()
        whole = Choice({example.id: tuple(range(len(example.blocks))) for example in batch})
        rows = sweep.summarize([whole, gated])
        return [[(row[each.id].text, row[each.id].kept) for row in rows] for each in batch]

    together = outputs(examples)
    assert together == [outputs([example])[0] for example in examples]
    assert len({whole[0] for whole, _ in together}) > 1
    assert any(whole[1] != gated[1] for whole, gated in together)


def test_long_memories_are_searched_in_smaller_batches(tmp_path):
    examples = [make_example(f"r{number}", 1 + number) for number in range(6)]
    whole = Choice({example.id: tuple(range(len(example.blocks))) for example in examples})
    sweep = sweep_of(tiny_backbone("bart"), examples, FP32, tmp_path)
    (together,) = sweep.summarize([whole])
    sweep._search.capacity = 1
    assert len(sweep._batches(whole.kept.items())) == 6
    (apart,) = sweep.summarize([whole])
    assert [each.text for each in apart.values()] == [each.text for each in together.values()]


def test_a_query_is_never_pooled():
    query = torch.ones(3, 2)
    memory = Memory(16, query=(query,))
    for _ in range(9):
        memory = memory.add(torch.zeros(7, 2))
    assert memory.parts[0] is query
    assert not torch.cat(memory.parts[1:]).any()


def test_each_block_is_encoded_once_for_all_policies(backbone, tmp_path, monkeypatch):
    examples = [make_example(name, 4) for name in "abc"]
    encoded, encode = [], backbone.encode
    monkeypatch.setattr(backbone, "encode", lambda blocks: encoded.extend(blocks) or encode(blocks))
    sweep = sweep_of(backbone, examples, FP32, tmp_path)
    choices = [*sweep.after_encoder([make_gate()], [0.01, 0.5, 0.99]).values()]
    choices.append(Choice(dict.fromkeys("abc", (0, 2))))
    rows = sweep.summarize(choices)
    assert len(encoded) == len(set(encoded)) == 12
    assert [summary.kept for summary in rows[0].values()] == [(0, 1, 2, 3)] * 3
    assert [summary.kept for summary in rows[2].values()] == [(0,)] * 3


@given(st.integers(16, 64), st.lists(st.integers(1, 80), min_size=1, max_size=40))
def test_a_full_memory_is_pooled_and_forgets_nothing(size, lengths):
    torch.manual_seed(0)
    blocks = [torch.randn(length, 3) for length in lengths]
    memory = Memory(size)
    for block in blocks:
        memory = memory.add(block)
        assert len(torch.cat(memory.parts)) <= size
    weighted = (torch.cat(memory.parts) * torch.cat(memory.weights)[:, None]).sum(0)
    torch.testing.assert_close(weighted, torch.cat(blocks).sum(0), atol=1e-3, rtol=1e-3)
    if sum(lengths) <= size:
        assert torch.equal(torch.cat(memory.parts), torch.cat(blocks))


def test_the_opening_keeps_its_share_of_a_full_memory():
    memory = Memory(200)
    for index in range(100):
        memory = memory.add(torch.full((20, 1), float(index < 25)))
    assert 0.15 < float(torch.cat(memory.parts).mean()) < 0.3
