"""The updaters, FNet, Whisper and the gain labels."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from support.helpers import make_job
from support.models import BINS, FP32, WORDS, make_example, tiny_backbone

from rbass.bass.blocks import Block, Example
from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.labels.gain import GainScorer
from rbass.bass.loop import RecordingState, read_through
from rbass.bass.online import Online
from rbass.experiments.summarizer.params import BassParams
from rbass.params import BlockParams, SearchParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train

SEARCH = SearchParams(beam=2, max_tokens=6)


def told_once(number):
    """One of three blocks says which of four words the summary is, in its text and its frames."""
    random = np.random.default_rng(number)
    fact, place = random.integers(4), random.integers(3)
    frames = random.normal(0, 0.3, (3, 24, BINS))
    frames[place, :, fact] += 3
    texts = [WORDS[fact] if index == place else "w10" for index in range(3)]
    blocks = [Block(str(number), index, texts[index], frames[index]) for index in range(3)]
    return Example(str(number), blocks, [WORDS[fact]])


def taught(backbone, folder, steps=150):
    examples = [told_once(number) for number in range(200)]
    params = BassParams(steps=steps, learning_rate=5e-3, last_block_share=0.7, validate_every=steps)
    objective = Summarization(backbone, 4096, params, FP32, folder)
    train(make_job(folder), objective, examples, examples[:8], params, 0)
    return backbone


@pytest.mark.parametrize(
    ("kind", "updater"),
    [("conformer", name) for name in ("concatenation", "gated", "hierarchical")]
    + [("whisper", "concatenation"), ("bart", "gated")],
)
def test_a_model_learns_a_fact_from_any_block_and_survives_its_bundle(kind, updater, tmp_path):
    backbone = tiny_backbone(kind)
    backbone.use_updater(updater)
    Bundle(taught(backbone, tmp_path, 250), BlockParams(), search=SEARCH).save(tmp_path / "bundle")
    unseen = [told_once(number) for number in range(1000, 1040)]
    online = Online(Bundle.load(tmp_path / "bundle", FP32), FP32)
    found = online.summarize(*(example.blocks for example in unseen))
    assert (
        np.mean([[text] == each.summaries for text, each in zip(found, unseen, strict=True)]) > 0.85
    )


@torch.no_grad()
def test_the_hierarchical_search_scores_as_training_does():
    backbone = tiny_backbone("conformer")
    backbone.use_updater("hierarchical")
    memories = [backbone.encode(make_example(str(n), n).blocks) for n in (1, 2, 4)]
    params = SearchParams(beam=3, max_tokens=7, length_bonus=9.0, no_repeat_ngram=1)
    search = Search(backbone, FP32, 4)
    for memory, found in zip(memories, search(memories, params), strict=True):
        backbone.tokenize = lambda _, tokens=found.tokens: tokens
        expected = backbone._teacher_forced([memory], [""], [""])[0][0, : len(found.states)]
        torch.testing.assert_close(
            search._decoder.logits(found.states), expected, atol=1e-4, rtol=0
        )
    joined = [[torch.cat(memories[2])]]
    assert backbone.each_loss(joined, "") != backbone.each_loss(memories[2:], "")


def test_gated_attention_holds_one_block():
    backbone = tiny_backbone("conformer")
    backbone.use_updater("gated")
    blocks = make_example("a", 5).blocks
    reading = RecordingState(blocks, backbone.empty_memory(4096))
    read_through([reading], backbone.encode)
    (last,) = backbone.encode(blocks[-1:])
    assert torch.cat(reading.memory.parts).shape == last.shape
    assert not torch.allclose(torch.cat(reading.memory.parts), last)


@torch.no_grad()
def test_padding_does_not_leak_into_fnet(tmp_path):
    backbone = tiny_backbone("conformer")
    backbone.use_fourier()
    (block,) = make_example("a", 1).blocks
    alone, padded = (backbone._encode_batch([block], multiple)[0] for multiple in (1, 400))
    torch.testing.assert_close(alone, padded, atol=1e-5, rtol=0)

    Bundle(backbone, BlockParams()).save(tmp_path)
    loaded = Bundle.load(tmp_path, FP32)
    assert not any("linear_q" in name for name in loaded.backbone.encoder.state_dict())
    assert loaded.backbone.fourier


@torch.no_grad()
def test_whisper_equals_transformers_own_passes_on_thirty_seconds():
    backbone = tiny_backbone("whisper")
    block = Block("a", 0, "", np.random.default_rng(0).normal(-3, 1, (3000, BINS)))
    tokens = torch.randint(4, 20, (1, 9))
    inputs = backbone._normalised([block])[0].T[None]
    expected = backbone.model(input_features=inputs, decoder_input_ids=tokens).logits
    (memory,) = backbone.encode([block])
    found = backbone.logits(memory[None], torch.ones(1, 1500, dtype=torch.bool), tokens)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


@torch.no_grad()
def test_padding_does_not_leak_into_whisper(monkeypatch):
    backbone, blocks = tiny_backbone("whisper"), make_example("a", 6).blocks
    padded = deepcopy(backbone.encode(blocks))
    monkeypatch.setattr("rbass.bass.backbones.whisper._FRAME_MULTIPLE", 1)
    torch.testing.assert_close(backbone.encode(blocks), padded, atol=1e-4, rtol=0)


def test_the_block_that_tells_the_fact_gains_most(tmp_path):
    scorer = GainScorer(taught(tiny_backbone("bart"), tmp_path), FP32)
    unseen = [told_once(number) for number in range(1000, 1020)]
    for example, gains in zip(unseen, scorer(unseen), strict=True):
        assert example.blocks[np.argmax(gains)].text == example.summaries[0]
    assert scorer([replace(unseen[0], blocks=unseen[0].blocks[:1])]) == [[1.0]]
