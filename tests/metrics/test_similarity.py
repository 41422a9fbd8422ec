import gzip
import json
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest

from rbass.errors import InputError
from rbass.experiments.study.figures import overlap
from rbass.metrics.similarity import Embeddings, word_frequencies, word_movers_distance
from rbass.metrics.word_vectors import read_vectors

WORDS = ["the", "kör", "kár", "cat", "dog", "sun", "sea", "Paris"]
ROWS = np.random.default_rng(0).standard_normal((len(WORDS), 7)).astype(np.float32)
VECTORS = dict(zip(WORDS, ROWS, strict=True))
# What gensim gives and writes for these vectors. It has no build for our Python.
GENSIM = json.loads(Path(__file__).with_name("gensim.json").read_bytes())


def test_word_movers_distance_is_gensims():
    for first, second, expected in GENSIM["distances"]:
        found = word_movers_distance(first.split(), second.split(), VECTORS)
        assert found == pytest.approx(float(expected), abs=1e-6), (first, second)


def test_sif_and_usif_follow_their_formulas():
    random = np.random.default_rng(1)
    sentences = [list(random.choice(WORDS, 3)) for _ in range(20)]
    p = dict(zip(WORDS, [0.5, 0.35, 0.05, 0.04, 0.03, 0.02, 0.009, 0.001], strict=True))

    def embedded(weight, count):
        rows = np.array([np.mean([weight(w) * VECTORS[w] for w in s], axis=0) for s in sentences])
        _, sigma, directions = np.linalg.svd(rows)
        shares = sigma[:count] ** 2 / (sigma[:count] ** 2).sum()
        return rows - sum(
            s * np.outer(rows @ d, d) for s, d in zip(shares, directions, strict=False)
        )

    # Two of the eight words are likelier than 1 - (7/8)**3.
    a = (1 - 2 / 8) / (2 / 8 * 8 / 2)
    found = Embeddings(sentences, VECTORS, p)
    assert found.sif() == pytest.approx(embedded(lambda w: 0.001 / (0.001 + p[w]), 1), abs=1e-5)
    assert found.usif() == pytest.approx(embedded(lambda w: a / (p[w] + a / 2), 5), abs=1e-5)


def test_usif_is_finite_when_no_word_is_above_chance():
    sentences = [WORDS * 20, WORDS[:3] * 50]
    assert np.isfinite(Embeddings(sentences, VECTORS, dict.fromkeys(WORDS, 1 / 8)).usif()).all()


def test_stop_words_are_left_out_unless_they_are_all():
    rows = Embeddings([["the", "cat"], ["the"]], VECTORS, {}).bow(frozenset(["the"]))
    assert rows == pytest.approx(np.array([VECTORS["cat"] / 2, VECTORS["the"]]))


def test_frequencies_come_from_wordfreq_or_else_the_text():
    assert word_frequencies("hu", [])["és"] > 100 * word_frequencies("hu", [])["kör"]
    assert word_frequencies("xx", [["a", "b"], ["a", "a"]]) == {"a": 0.75, "b": 0.25}


@pytest.mark.parametrize("name", GENSIM["files"])
def test_vector_files_are_read_as_gensim_writes_them(tmp_path, name):
    (tmp_path / name).write_bytes(b64decode(GENSIM["files"][name]))
    found = read_vectors(tmp_path / name, {"the", "kör", "paris", "absent"})
    assert list(found) == ["the", "kör", "paris"]
    assert np.array(list(found.values())) == pytest.approx(ROWS[[0, 1, 7]])


def test_the_lower_case_spelling_wins_and_phrases_are_passed_over(tmp_path):
    (tmp_path / "v.txt").write_bytes(
        b"\xef\xbb\xbfUS 1 1 \r\nus 2 2\r\n\r\nus two 3 3\r\nUs 4 4\r\n"
    )
    assert list(read_vectors(tmp_path / "v.txt", {"us"})["us"]) == [2, 2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"a 1 2\ncat 1\n", "'cat' has 1 numbers, not 2"),
        ("v.txt", b"cat nan 1\n", "not finite"),
        ("v.txt", b"cat,1,2\n", "not a word and numbers"),
        ("v.txt", b"dog 1 2\n", "none of the text's words"),
        ("v.bin", b"2 2\ncat 12345678", "ends early"),
        ("v.bin.gz", gzip.compress(b"\xba\x16O/"), "give the .vec"),
    ],
    ids=["short", "nan", "commas", "foreign", "cut", "fasttext"],
)
def test_a_broken_vector_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_vectors(tmp_path / name, {"cat"})


def test_overlap_is_the_shared_share():
    assert overlap([0.11, 0.91], [0.12, 0.5, 0.5, 0.5]) == 0.25
