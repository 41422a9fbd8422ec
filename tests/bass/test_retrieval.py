from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support.models import FP32, make_example, tiny_backbone

import rbass
from rbass.bass.blocks import Block, Example
from rbass.bass.bundle import Bundle
from rbass.bass.encodings import Encodings
from rbass.bass.inference import Inference, with_neighbours
from rbass.bass.loop import RecordingState, read_through
from rbass.bass.online import Online, Verdict
from rbass.bass.policies.stopper import Stopper
from rbass.bass.retrieval.consensus import Neighbours
from rbass.bass.retrieval.copies import Lookup, checksum
from rbass.bass.retrieval.index import Index
from rbass.bass.sweep import Choice, Sweep
from rbass.params import BlockParams, SearchParams


def example(name, summary, *texts):
    return Example(name, [Block(name, n, text) for n, text in enumerate(texts)], [summary])


TRAINING = [
    example("bread", "baking bread", "knead the dough", "let it rise"),
    example("cake", "baking a cake", "whisk the eggs", "let it cool"),
    example("bike", "fixing a bike", "oil the chain", "pump the tyre"),
]


def test_a_recording_never_finds_itself_or_a_copy():
    index = Index.build(TRAINING, 2)
    queries = [
        Lookup(["knead the dough"], checksum(["knead the dough", "bake it"])),
        Lookup(["knead the dough"], checksum(["Knead the", "dough. Let it rise!"])),
    ]
    stranger, copy = (each.summaries for each in index.neighbours(queries))
    assert stranger[0] == "baking bread"
    assert set(copy) == {"baking a cake", "fixing a bike"}


def aided(**policy):
    search = SearchParams(max_tokens=4, own_vote=0.0)
    index = Index.build(TRAINING, 2)
    return Bundle(tiny_backbone("bart"), BlockParams(), search=search, retrieval=index, **policy)


COPY = example("copy", "", "knead the dough", "let it rise")
# It goes on only while the closest neighbour is far.
WARY = Stopper([1, 0, -2, 0, 0, 0, 0, 0, 0])


def test_a_copy_is_hidden_from_the_table_whichever_blocks_are_dropped(tmp_path):
    writer = Inference(aided(), FP32, 4)
    summarizer = Sweep(writer, [COPY], Encodings(writer.encode, FP32, tmp_path))
    rows = summarizer.summarize([Choice({"copy": kept}) for kept in [(0,), (1,), (0, 1)]])
    assert {row["copy"].text for row in rows} <= {"baking a cake", "fixing a bike"}


def test_a_copy_is_hidden_from_the_stopper():
    other = example("other", "", "knead the dough", "then bake")
    copy, stranger = WARY.judge(aided(), [COPY, other])
    assert copy[1] > 0.5 > stranger[1]


@pytest.mark.parametrize("streaming", [False, True])
def test_a_copy_is_hidden_from_a_bundle_that_drops_a_block(streaming):
    def read(bundle):
        blocks = COPY.blocks if streaming else iter(COPY.blocks)
        *events, final = Online(bundle, FP32).read(blocks, streaming=streaming)
        assert final.summary in ("baking a cake", "fixing a bike")
        return [each.kept for each in events if isinstance(each, Verdict)]

    assert read(aided(policy=Stopper([-1] + [0] * 8))) == [True, False]
    assert read(aided(policy=WARY)) == [True, True]


def test_keep_all_turns_the_stopper_off(tmp_path):
    replace(aided(policy=Stopper([-1] + [0] * 8)), blocks=BlockParams(words=3)).save(tmp_path)
    for keep_all, kept in ((False, [True, False, False]), (True, [True] * 3)):
        summarizer = rbass.Summarizer(model=tmp_path, keep_all=keep_all)
        summary = summarizer.summarize_text("hello to you now oil chain and pump tyre")
        assert [block.kept for block in summary.blocks] == kept
    assert summary.summary == "fixing a bike"


def test_a_dropped_block_calls_up_nothing():
    backbone, index = tiny_backbone("bart"), Index.build(TRAINING, 2)
    blocks = example("new", "", "whisk eggs", "oil chain, pump tyre").blocks
    readings = [RecordingState(blocks, backbone.empty_memory(64), {index}) for index in (0, 1)]
    read_through(readings, backbone.encode)
    memories, neighbours = with_neighbours(readings, index, backbone.encode)
    assert [each.summaries for each in neighbours] == [["baking a cake"], ["fixing a bike"]]
    assert [len(parts) for parts in memories] == [2, 2]


def test_the_vote_prefers_agreement_and_weighs_the_models_own():
    summaries = ["an odd one", "learn to swim free", "learn to dive free", "learn to swim fast"]
    neighbours = Neighbours(summaries, np.array([0.34, 0.22, 0.22, 0.22]) ** 0.25)
    assert neighbours.minimum_risk() == "learn to swim free"
    assert [block.text for block in neighbours.blocks(2)] == [
        "similar 1, 68: learn to swim free",
        "similar 2, 76: an odd one",
    ]
    assert [neighbours.minimum_risk("cook rice", share) for share in (0.1, 0.6)] == [
        summaries[1],
        "cook rice",
    ]


def test_the_vote_may_join_one_summarys_start_to_anothers_end():
    summaries = [
        "Learn to swim, in this video a b c",
        "Cook some rice, in this video x y z",
        "Learn to swim and then x y z",
    ]
    neighbours = Neighbours(summaries, np.ones(3))
    assert neighbours.consensus()[0] in summaries
    assert neighbours.minimum_risk() == "Learn to swim, in this video x y z"


def test_a_bundle_keeps_its_index_and_copes_with_unknown_words(tmp_path):
    search = SearchParams(max_tokens=4, own_vote=0.0)
    bundle = Bundle(tiny_backbone("bart"), BlockParams(), search=search)
    replace(bundle, retrieval=Index.build(TRAINING, 2)).save(tmp_path)
    online = Online(Bundle.load(tmp_path, FP32), FP32)
    assert online.summarize(example("new", "", "oil chain").blocks) == ["fixing a bike"]
    unknown = make_example("a", 2).blocks
    assert online.summarize(unknown) == Online(bundle, FP32).summarize(unknown)


def series(name, number, place):
    """One of four series, which only the block at `place` gives away."""
    texts = [f"{name}{number}x{index} hello" for index in range(6)]
    texts[place] = f"speaker{number % 4} of club{number % 4}"
    return example(f"{name}{number}", " ".join(f"s{number % 4}w{n}" for n in range(5)), *texts)


def test_the_stopper_learns_to_read_until_it_knows_the_series(tmp_path):
    training = [series("old", number, number // 4 % 4) for number in range(160)]
    index = Index.build(training, 2)
    bundle = Bundle(tiny_backbone("bart"), BlockParams(), search=SearchParams(max_tokens=4))
    stopper = Stopper.fit(index, training)
    recordings = [series("new", 1, place) for place in range(4)]
    relevance = stopper.judge(replace(bundle, retrieval=index), recordings)
    unknown = min(values[place] for place, values in enumerate(relevance))
    known = max(values[place + 1] for place, values in enumerate(relevance))
    assert known < unknown
    between = (known + unknown) / 2
    replace(bundle, retrieval=index, policy=stopper, threshold=between).save(tmp_path)
    online = Online(Bundle.load(tmp_path, FP32), FP32)
    for place, streaming in product((0, 3), (False, True)):
        events = online.read(recordings[place].blocks, streaming=streaming)
        kept = [each.block for each in events if isinstance(each, Verdict) and each.kept]
        assert kept == [*range(place + 1)]


def test_the_stopper_judges_a_block_by_those_before_it_alone():
    stopper = Stopper([0.1, 0.2, -1, 0, 0, 0, 0, 0, 0])
    endings = [example("a", "", "hello", "oil", text) for text in ("chain", "eggs")]
    first, second = stopper.judge(aided(), endings)
    assert first == second
    assert first[0] == 1 > first[1] > first[2]
