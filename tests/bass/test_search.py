from dataclasses import replace
from random import Random

import pytest
import torch
from support.helpers import make_job
from support.models import FP32, WORDS, make_example, tiny_backbone
from torch.overrides import TorchFunctionMode

from rbass.bass.decoding.cached_decoder import CachedDecoder
from rbass.bass.decoding.search import Search, _top
from rbass.bench.decode import espnet_search
from rbass.experiments.summarizer.params import BassParams
from rbass.nn.padding import pad
from rbass.params import SearchParams
from rbass.training.summarization import Summarization
from rbass.training.trainer import train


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


def test_queries_about_the_same_blocks_share_their_keys_and_get_their_own_tokens(backbone):
    blocks, *others = reversed(memories(backbone, 3))
    queries = [torch.randn(size, blocks[0].shape[1]) * 3 for size in (2, 5, 3)]
    given = [[queries[0], *blocks], *others, *([each, *blocks] for each in queries[1:])]
    cache = CachedDecoder(backbone.decoder_parts(), FP32).start([given[0], *given[3:]], beams=2)
    assert [group.memory.shape[2] for group in cache.groups] == [1]
    search, params = Search(backbone, FP32, 8), SearchParams(beam=2, max_tokens=6)
    prompts = [" ".join(WORDS[:n]) for n in range(len(given))]
    for parts, prompt, found in zip(given, prompts, search(given, params, prompts), strict=True):
        (alone,) = search([parts], params, [prompt])
        assert found.tokens == alone.tokens
        torch.testing.assert_close(found.states, alone.states, atol=1e-4, rtol=1e-4)


def test_no_summary_ends_before_its_least_length(backbone):
    search, given = Search(backbone, FP32, 4), memories(backbone, 3)
    # Only a beam as wide as this is sure to hold an untrained model's end token.
    brief = SearchParams(beam=400, length_bonus=-99.0, max_tokens=9)
    assert all(len(each.tokens) < 5 for each in search(given, brief))
    longer = search(given, brief.model_copy(update={"min_tokens": 5}))
    assert all(len(each.tokens) >= 5 for each in longer)


def plain_search(backbone, memory, params, prompt=""):
    """No cache and no batch: the definition that the fast search must agree with."""
    running, best = [(0.0, [])], (-torch.inf, None)
    opening = [backbone.start_token, *(backbone.tokenize(prompt) if prompt else ())]
    for step in range(params.max_tokens):
        candidates = []
        for score, tokens in running:
            inputs = torch.tensor([[*opening, *tokens]])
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


@pytest.mark.parametrize(("beam", "ngram"), [(1, 0), (3, 1), (3, 2)])
def test_each_text_continues_its_own_prompt(backbone, beam, ngram):
    params = SearchParams(beam=beam, length_bonus=1.5, max_tokens=6, no_repeat_ngram=ngram)
    given, prompts = memories(backbone, 5), [" ".join(WORDS[n : 2 * n]) for n in range(5)]
    found = [each.tokens for each in Search(backbone, FP32, 8)(given, params, prompts)]
    pairs = zip(given, prompts, strict=True)
    assert found == [plain_search(backbone, memory, params, prompt) for memory, prompt in pairs]


def test_a_prompt_is_read_but_not_scored(backbone):
    given, prompt, text = memories(backbone, 1), " ".join(WORDS[:3]), " ".join(WORDS[3:5])
    opening, tokens = backbone.tokenize(prompt), backbone.tokenize(f" {text}")
    read = torch.tensor([[backbone.start_token, *opening, *tokens]])
    logits = backbone.logits(*pad([torch.cat(given[0])]), read)[0, len(opening) :]
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor([*tokens, backbone.end_token]))
    torch.testing.assert_close(backbone.text_loss(given, [text], 0.0, [prompt]), loss)
    torch.testing.assert_close(backbone.each_loss(given, text, prompt)[0], loss)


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


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Taught two summaries of unlike length for each recording, so that beams have rivals."""
    backbone, random = tiny_backbone("conformer"), Random(0)
    examples = [
        replace(
            make_example(f"m{n}", 1 + n % 3),
            summaries=[" ".join(random.choices(WORDS, k=random.randint(2, 12))) for _ in range(2)],
        )
        for n in range(12)
    ]
    params = BassParams(steps=200, batch_size=12, learning_rate=1e-2, last_block_share=1.0)
    job = make_job(tmp_path_factory.mktemp("trained"))
    with torch.enable_grad():
        train(
            job,
            Summarization(backbone, 4096, params, FP32, job.scratch),
            examples,
            examples,
            params,
            0,
        )
    return backbone


@pytest.mark.parametrize(("beam", "bonus"), [(1, 0.1), (4, 0.0), (4, 0.1), (8, 0.1), (8, 1.0)])
@pytest.mark.parametrize("check_every", [1, 16])
def test_a_trained_model_gives_espnets_tokens(trained, beam, bonus, check_every):
    params = SearchParams(beam=beam, length_bonus=bonus, max_tokens=24)
    given, search = memories(trained, 14), Search(trained, FP32, 16)
    search.check_every = check_every
    found = [each.tokens for each in search(given, params)]
    stock = espnet_search(trained)
    assert found == [stock(memory, params) for memory in given]
    assert len(set(map(len, found))) > 3


class HostReads(TorchFunctionMode):
    """Counts the calls that would make the host wait for a GPU."""

    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        waits = {
            "item",
            "tolist",
            "nonzero",
            "cpu",
            "__bool__",
            "__int__",
            "__float__",
            "__index__",
        }
        index = args[1] if function.__name__ in ("__getitem__", "__setitem__") else ()
        masks = [
            each
            for each in (index if isinstance(index, tuple) else [index])
            if torch.is_tensor(each) and each.dtype == torch.bool
        ]
        self.count += function.__name__ in waits or bool(masks)
        return function(*args, **(kwargs or {}))


def test_the_host_reads_nothing_between_checks(backbone):
    given, counts = memories(backbone, 3), []
    for tokens, check_every in [(5, 100), (30, 100), (5, 1)]:
        search = Search(backbone, FP32, 8)
        search.check_every = check_every
        with HostReads() as reads:
            search(
                given, SearchParams(beam=3, length_bonus=9.0, max_tokens=tokens, no_repeat_ngram=2)
            )
        counts.append(reads.count)
    assert counts[0] == counts[1] < counts[2]


@pytest.mark.parametrize("size", [50_265, 32_128, 8_192])
def test_the_best_tokens_of_a_large_vocabulary_are_found(size):
    torch.manual_seed(0)
    values = torch.randn(6, 2, size)
    values[0, 0, -3:] += 10
    values[1, 0, 130:134] += 10
    for found, expected in zip(_top(values, 4), values.topk(4), strict=True):
        assert torch.equal(found, expected)
