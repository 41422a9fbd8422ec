import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from rbass.metrics.rouge import rouge_su4
from rbass.metrics.rouge155 import METRICS, match, pooled_rouge
from rbass.text.tokens import words

SENTENCES = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=1, max_size=4
)


def test_every_score_equals_the_perl_scorers(shared):
    lines = (shared / "reference-scores/rouge155/cases.jsonl").read_text().splitlines()
    assert len(lines) == 200
    # Perl's scorer breaks a word at an accent, which one case has.
    for case in (json.loads(line.replace("\\u00e9", " ").replace("é", " ")) for line in lines):
        text = list(map(words, case["candidate"]))
        references = [list(map(words, each)) for each in case["references"]]
        for metric, pooled in pooled_rouge(text, references).items():
            each = [match(metric, text, reference).scores for reference in references]
            best = max(each, key=lambda scores: scores["recall"])
            for found, key in ((pooled, "scores"), (best, "scores_best")):
                printed = case[key][metric.replace("_", "-")]
                expected = [100 * printed[part] for part in "rpf"]
                assert list(found.values()) == pytest.approx(expected, abs=0.0015), case["id"]


def test_su4_counts_skipping_pairs_and_all_unigrams_but_the_last():
    text, reference = "police kill the gunman", "police killed the gunman"
    assert rouge_su4([text], [["other words", reference]], False) == pytest.approx([500 / 9])
    assert rouge_su4([text], [[reference]], True) == [100]
    assert match("rouge_su4", [list("az")], [list("abcdez")]).hits == 2
    assert match("rouge_su4", [list("az")], [list("abcdefz")]).hits == 1


@given(SENTENCES)
def test_any_text_against_itself_scores_100(text):
    assert {v for scores in pooled_rouge(text, [text]).values() for v in scores.values()} == {100}


@pytest.mark.parametrize("metric", METRICS)
def test_accents_tell_words_apart(metric):
    assert match(metric, [words("kör")], [words("kár")]).scores["f"] == 0
    assert match(metric, [words("KÖR")], [words("ko\u0308r")]).scores["f"] == 100


@given(SENTENCES, SENTENCES)
def test_rouge_l_of_single_sentences_is_rouge_scores(text, reference):
    expected = RougeScorer(["rougeL"]).score(" ".join(reference[0]), " ".join(text[0]))["rougeL"]
    found = match("rouge_l", text[:1], reference[:1]).scores
    assert found["recall"] == pytest.approx(100 * expected.recall)
