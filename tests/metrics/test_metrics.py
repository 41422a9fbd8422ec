import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from support.helpers import cli

from rbass.errors import InputError
from rbass.experiments.summarizer.stages.baselines import most_typical
from rbass.metrics.aligned import read_aligned
from rbass.metrics.bootstrap import intervals
from rbass.metrics.meteor import Meteor
from rbass.metrics.rouge import rouge, rouge_lsum
from rbass.metrics.wer import word_error_rate

ASCII = st.text("abeings ,.'-_AB1\n", max_size=60)


@given(ASCII, ASCII, st.booleans())
def test_rouge_on_ascii_is_rouge_scores_own(text, reference, stem):
    expected = RougeScorer(["rouge1", "rouge2", "rougeL"], stem).score(reference, text)
    found = rouge([text], [[reference]], stem)
    assert [each[0] for each in found.values()] == [100 * s.fmeasure for s in expected.values()]


@pytest.mark.parametrize(
    ("text", "reference", "expected"),
    [
        ("kör", "kár", 0),
        ("KÖR", "ko\u0308r", 100),
        ("привет мир", "Привет, друг", 50),
        ("今天天气", "今天下雨", 50),
        ("किताब मेज़", "किताब कातिब", 50),
        ("กินข้าว", "กินข้าว", 100),
        ("", "a", 0),
    ],
)
def test_rouge_is_right_in_any_script(text, reference, expected):
    assert rouge([text], [[reference]], stem=False)["rouge_l"] == [expected]


def test_the_best_reference_counts():
    assert rouge(["a b"], [["c", "a b"]], stem=False)["rouge_2"] == [100]


def test_meteor_matches_stems_and_synonyms():
    texts = ["the car stops", "the auto stopped", "the dog stops", ""]
    same, synonym, other, empty = Meteor()(texts, [["the car stops"]] * 4)["meteor"]
    assert same == synonym == pytest.approx(100 * (1 - 0.5 / 27))
    assert other < 50
    assert empty == 0


def test_wer_is_pooled_and_ignores_case_and_punctuation():
    assert word_error_rate([("a b, c", "A B C."), ("", "d")]) == 25


def test_the_bootstrap_interval_is_the_normal_one_for_many_recordings():
    values = np.random.default_rng(0).normal(50, 10, 400)
    half = 1.96 * values.std() / 20
    (interval,) = intervals([values], 4000, seed=0)
    assert interval == pytest.approx((values.mean() - half, values.mean() + half), abs=0.08)


def test_blind_is_the_summary_with_the_best_mean_rouge():
    summaries = ["x y z", "learn to cook rice", "learn to fly", "learn to cook", "how to cook"]
    means = [np.mean(rouge([s] * 5, [[r] for r in summaries], False)["rouge_l"]) for s in summaries]
    assert most_typical(summaries) == summaries[np.argmax(means)]


def aligned(folder, *contents):
    paths = [folder / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode())
    return read_aligned(paths[0], paths[1:])


def test_aligned_files_keep_empty_summaries_in_place(tmp_path):
    found = aligned(tmp_path, "\ufeffa\r\n\r\n\r\nc\u2028d\r\n\r\n", "x\ny\n\nz", "w\n\n\n\n\n")
    assert found == (["a", "", "c d"], [["x", "w"], ["y"], ["z"]], [])


def test_a_terminals_colour_codes_are_not_words(tmp_path):
    assert aligned(tmp_path, "\x1b[1;31mred\x1b[0m fence", "x").texts == ["red fence"]


@pytest.mark.parametrize(
    ("hypotheses", "references", "message"),
    [
        ("a\n", "x\ny\n", "0.txt: has 1 lines, where .*1.txt has 2"),
        ("a\nb\n", "\ny\n", "1.txt:1: no reference"),
        ("", "\n", "nothing to score"),
        ("a " * 20_000, "a", "0.txt:1: over 30,000 characters"),
    ],
    ids=["short", "hole", "empty", "long"],
)
def test_misaligned_files_are_refused(tmp_path, hypotheses, references, message):
    with pytest.raises(InputError, match=message):
        aligned(tmp_path, hypotheses, references)


@pytest.mark.parametrize(
    ("system", "expected"), [("Bart", (62.60, 45.42, 57.37)), ("T5", (61.43, 43.86, 56.11))]
)
def test_published_how2_outputs_get_their_known_scores(shared, system, expected):
    folder = shared / "how2/published"
    files = folder / f"{system}_text_only.txt", folder / "test.tgt"
    found = json.loads(cli("score", *files, "--no-bert", "--json").stdout)
    assert tuple(round(found[f"rouge_{each}"], 2) for each in "12l") == expected
    assert found["lines"] == 2127


def test_a_recordings_queries_are_resampled_together():
    values = np.random.default_rng(0).normal(50, 10, 40)
    groups = [str(each) for each in np.repeat(range(40), 5)]
    (together,) = intervals([values.repeat(5)], 1000, 0, groups)
    assert together == pytest.approx(intervals([values], 1000, 0)[0])
    assert np.ptp(intervals([values.repeat(5)], 1000, 0)[0]) < np.ptp(together) / 2


def test_rouge_lsum_is_rouge_scores_own_with_a_sentence_on_each_line():
    text = ["The cats sat down.", "Then a dog barked at them."]
    reference = ["A dog was barking.", "The cat sat on the mat, then left."]
    expected = RougeScorer(["rougeLsum"], True).score("\n".join(reference), "\n".join(text))
    found = rouge_lsum([" ".join(text)], [[" ".join(reference)]], stem=True)["rouge_lsum"]
    assert found == pytest.approx([100 * expected["rougeLsum"].fmeasure])
    assert found != rouge([" ".join(text)], [[" ".join(reference)]], stem=True)["rouge_l"]
