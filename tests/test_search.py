from dataclasses import replace

import pytest
import torch
from helpers import FP32, make_example, tiny_backbone

from rbass.model.cached_decoder import CachedDecoder
from rbass.model.padding import pad
from rbass.model.search import Search
from rbass.params import SearchParams


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


def memories(backbone, count):
    return [backbone.encode(make_example(f"m{n}", 1 + n % 3).blocks) for n in range(count)]


def test_cached_steps_equal_the_librarys_own_decoder(backbone):
    given = memories(backbone, 3)
    memory, mask = pad([torch.cat(parts) for parts in given])
    tokens = torch.randint(4, 20, (3, 40))
    expected = backbone.logits(memory, mask, tokens)
    decoder = CachedDecoder(backbone.decoder_parts(), FP32)
    cache = decoder.start(given, beams=1)
    stepped = [decoder.logits(decoder.step(column[:, None], cache)) for column in tokens.T]
    torch.testing.assert_close(torch.cat(stepped, dim=1), expected, atol=1e-4, rtol=1e-4)


def plain_search(backbone, memory, params):
    """No cache and no batch: the definition that the fast search must agree with."""
    running, best = [(0.0, [])], (-torch.inf, None)
    for step in range(params.max_tokens):
        candidates = []
        for score, tokens in running:
            inputs = torch.tensor([[backbone.start_token, *tokens]])
            scores = (
                backbone.logits(*pad([torch.cat(memory)]), inputs)[0, -1].log_softmax(-1).tolist()
            )
            size = params.no_repeat_ngram
            seen = {tuple(tokens[i : i + size]) for i in range(len(tokens) - size + 1)}
            candidates += [
                (score + value + params.length_bonus, [*tokens, token])
                for token, value in enumerate(scores)
                if not size or tuple([*tokens, token][-size:]) not in seen
            ]
        top = sorted(candidates, reverse=True)[: params.beam]
        last = step == params.max_tokens - 1
        running = [each for each in top if each[1][-1] != backbone.end_token and not last]
        best = max([best, *(each for each in top if each not in running)], key=lambda e: e[0])
        if not running:
            return [token for token in best[1] if token != backbone.end_token]


@pytest.mark.parametrize(("beam", "ngram"), [(1, 0), (3, 0), (3, 2)])
def test_batched_search_equals_the_plain_one(backbone, beam, ngram):
    params = SearchParams(beam=beam, length_bonus=1.5, max_tokens=10, no_repeat_ngram=ngram)
    given = memories(backbone, 6)
    found = Search(backbone, FP32, 8)(given, params)
    assert [each.tokens for each in found] == [plain_search(backbone, m, params) for m in given]
    assert any(each.tokens for each in found)


def test_a_hypothesis_carries_the_states_that_produced_it(backbone):
    (memory,) = memories(backbone, 1)
    params = SearchParams(beam=3, length_bonus=3.0, max_tokens=8, no_repeat_ngram=1)
    (found,) = Search(backbone, FP32, 1)([memory], params)
    inputs = torch.tensor([[backbone.start_token, *found.tokens][: len(found.states)]])
    logits = CachedDecoder(backbone.decoder_parts(), FP32).logits(found.states)
    torch.testing.assert_close(
        logits, backbone.logits(*pad([torch.cat(memory)]), inputs)[0], atol=1e-4, rtol=0
    )


def test_a_block_of_a_few_frames_is_encoded():
    block = make_example("a", 1).blocks[0]
    (states,) = tiny_backbone("conformer").encode([replace(block, frames=block.frames.cut(0, 2))])
    assert len(states) == 1
    assert states.isfinite().all()
