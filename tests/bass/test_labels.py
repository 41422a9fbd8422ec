import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import MINILM, make_job
from support.models import FP32

from rbass.bass.blocks import Block, Example
from rbass.bass.labels import Labels
from rbass.bass.labels.semantic import SemanticScorer
from rbass.bass.policies.controls import fractional_k, opening_blocks, random_blocks
from rbass.corpus.records import SPLITS
from rbass.errors import InputError
from rbass.experiments.summarizer.params import LexicalParams
from rbass.experiments.summarizer.report.label_statistics import label_statistics
from rbass.experiments.summarizer.stages import labels
from rbass.experiments.summarizer.stored import read_labels, split_file
from rbass.storage.files import write_jsonl


def example(texts, *summaries):
    return Example("a", [Block("a", index, text) for index, text in enumerate(texts)], [*summaries])


def test_lexical_score_is_the_papers_formula():
    texts = ["Paint, paint the wall", "it is in the", "", "a dog"]
    scored = example(texts, "how to paint a red wooden fence", "the dog")
    assert labels.lexical_scores([scored]) == [[2 / 4, 0, 0, 1]]


def test_semantic_score_follows_meaning_and_reads_long_blocks_whole():
    long = "weather " * 600
    texts = [
        "we bake a loaf in the oven",
        "my car is loud",
        "it is the",
        long,
        long + "bread " * 400,
    ]
    ((near, far, empty, plain, ending),) = SemanticScorer(MINILM, FP32)(
        [example(texts, "making bread")]
    )
    assert near > 0.4 > far
    assert empty == 0
    assert ending > plain + 0.1


def label(folder, params):
    pieces = [["x " * count + "other", 0, 0] for count in range(10)]
    for split in SPLITS:
        write_jsonl(split_file(folder, split), [{"id": "a", "pieces": pieces, "summaries": ["x"]}])
    job = make_job(folder)
    labels.run(job, folder, None, part_size=2, lexical=params)
    labels.merge(job, lexical=params)
    return next(read_labels(job.out, "test"))


def test_a_threshold_can_be_a_share_of_blocks(tmp_path):
    assert label(tmp_path, LexicalParams()).relevant == [False] + [True] * 9
    assert label(tmp_path, LexicalParams(drop_share=0.7)).kept == (0, 7, 8, 9)


@pytest.mark.parametrize("threshold", [-1.0, 99.0])
def test_labels_that_are_all_alike_are_refused(tmp_path, threshold):
    with pytest.raises(InputError, match=r"labels\.lexical: .* nearly all alike"):
        label(tmp_path, LexicalParams(threshold=threshold))


def test_statistics_are_pooled_over_blocks():
    def flags(**recordings):
        return [Labels(id=name, scores=row, relevant=row) for name, row in recordings.items()]

    kinds = {"lexical": flags(a=[1, 1, 1, 1], b=[0]), "semantic": flags(a=[1, 0, 0, 0], b=[1])}
    found = label_statistics(kinds, {"lexical": 0, "semantic": 0.4})
    assert found["lexical"]["dropped_pct"] == pytest.approx(20)
    assert found["semantic"]["dropped_pct"] == pytest.approx(60)
    assert found["lexical"]["relevant_by_index"] == [0.5, 1, 1, 1]
    assert found["agreement"] == {"share_of_blocks": 0.2, "cosine": 0.25}
    assert found["recordings_by_index"] == [2, 1, 1, 1]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=20), st.data())
def test_controls_keep_the_first_block_and_exactly_the_total(sizes, data):
    counts = {f"r{number}": size for number, size in enumerate(sizes)}
    total = data.draw(st.integers(len(sizes), sum(sizes)))
    opening, k = opening_blocks(counts, total, seed=0), fractional_k(sizes, total)
    for kept in (opening, random_blocks(counts, total, seed=0)):
        assert sum(map(len, kept.values())) == total
        assert all(blocks[0] == 0 and blocks[-1] < counts[name] for name, blocks in kept.items())
    for name, blocks in opening.items():
        assert blocks == tuple(range(len(blocks)))
        assert min(int(k), counts[name]) <= len(blocks) < k + 1


def test_k_may_be_fractional_and_random_is_seeded():
    counts = {f"r{number}": 9 for number in range(10)}
    assert fractional_k([9] * 10, 14) == pytest.approx(1.4)
    assert (
        random_blocks(counts, 30, 0) == random_blocks(counts, 30, 0) != random_blocks(counts, 30, 1)
    )
