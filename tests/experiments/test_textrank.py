from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rbass.experiments.study.extracts import TextRank, word_count
from rbass.experiments.study.params import TextRankParams
from rbass.experiments.study.textrank import ranking, textrank
from rbass.punctuation.labels import PunctuatedText, sentences_of
from rbass.text.language import terms

WORDS = st.sampled_from([f"w{number}" for number in range(25)])
BAGS = st.lists(st.lists(WORDS, min_size=1, max_size=6).map(sorted), min_size=1, unique_by=tuple)


def by_the_formulas(bags):
    size, mean_length = len(bags), np.mean(list(map(len, bags)))
    holders = Counter(term for bag in bags for term in set(bag))
    idf = {term: log((size - count + 0.5) / (count + 0.5)) for term, count in holders.items()}
    floor = 0.25 * np.mean(list(idf.values()))
    weights = np.zeros((size, size))
    for later, bag in enumerate(bags):
        damper = 1.5 * (0.25 + 0.75 * len(bag) / mean_length)
        for earlier in range(later):
            for term in bags[earlier]:
                rarity, count = idf[term] if idf[term] >= 0 else floor, bag.count(term)
                weights[earlier, later] += (
                    (rarity >= 0.001) * rarity * count * 2.5 / (count + damper)
                )
    weights += weights.T
    scores, linked = np.zeros(size), weights.any(axis=1)
    if count := linked.sum():
        steps = weights[linked][:, linked] / weights[linked].sum(axis=1)
        scores[linked] = np.linalg.solve(np.eye(count) - 0.85 * steps, np.full(count, 0.15 / count))
    return scores


@given(BAGS)
def test_scores_are_those_of_the_whole_graph(bags):
    assert textrank(list(map(" ".join, bags))) == pytest.approx(by_the_formulas(bags), abs=1e-8)


def test_the_reference_extract_is_reproduced(shared):
    folder = shared / "reference-scores/gensim383"
    sentences = (folder / "mihalcea_tarau.txt").read_text().splitlines()
    extract = [sentences[each] for each in sorted(ranking(sentences)[: len(sentences) // 5])]
    assert extract == (folder / "mihalcea_tarau.summ.txt").read_text().splitlines()


def test_repeats_and_sentences_without_terms_score_nothing():
    scores = textrank(
        ["Dogs bark.", "It is.", "dogs BARK", "A dog sleeps.", "Fish.", "Sun.", "Sea."]
    )
    assert list(scores > 0) == [True, False, False, True, False, False, False]
    assert len(textrank([])) == 0


def test_terms_follow_the_language():
    assert terms("A házakban és a kertekben", "hu") == ["ház", "kert"]
    assert terms("The houses and gardens", "en") == ["hous", "garden"]
    assert terms("The houses", "xx") == ["the", "houses"]


def test_extracts_keep_the_order_and_meet_their_length():
    text = "Cats purr. Rain fell. Cats chase small mice. Mice hide. Sun rose. Wind blew."
    extractor = TextRank(PunctuatedText.join(sentences_of(text)), "en")
    for params in (TextRankParams(), TextRankParams(ratio=0.6)):
        extract = " ".join(each.text for each in extractor.by_sentences(params))
        assert extract == "Cats purr. Cats chase small mice. Mice hide."
    assert [each.text for each in extractor.by_words(3)] == ["Cats chase small"]
    assert [word_count(extractor.by_words(count)) for count in (5, 99)] == [5, 14]
