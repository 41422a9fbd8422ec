"""`summarize --about`, and the features that its scout reads."""

import json
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import cli, shown
from support.recordings import TINY, speech, wav

import rbass
from rbass.experiments.recipes import read_recipe
from rbass.summary.scout.features import COUNT, Features
from rbass.summary.scout.ranking import BLOCK_WORDS
from rbass.summary.scout.speakers import named_speakers

VISIT = """Doctor: What brings you here today?
Patient: I have a sharp pain in my chest.
Doctor: When did the pain in your chest start?
Patient: The pain began three days ago, after football.
Doctor: Do you smoke?
Patient: No, never.
Doctor: Does the pain spread from your chest?
Patient: Sometimes the pain goes to my neck.
Doctor: Any allergies?
Patient: Penicillin gives me a rash.
"""


def about(question, text=VISIT, **options):
    return rbass.Summarizer(about=question, **options).summarize_text(text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Does he smoke?", "Do you smoke? No, never."),
        ("WHAT ALERGIES ARE THERE", "Any allergies? Penicillin gives me a rash."),
    ],
)
def test_a_pointed_question_gets_its_passage_first(question, answer):
    assert about(question, sentences=2).summary == answer


def test_a_subject_that_is_never_named_gives_nothing_and_says_why(tmp_path):
    summary = about("What about quantum computing?")
    assert (summary.summary, summary.sentences) == ("", [])
    assert not any(block.kept for block in summary.blocks)
    for name in "markdown", "html":
        assert "Nothing found" in shown(name, summary)
    (tmp_path / "a.txt").write_text(VISIT)
    done = cli("summarize", tmp_path / "a.txt", "--about", "quantum computing")
    assert (done.stdout, done.stderr[:13]) == ("", "Nothing found")


@pytest.mark.parametrize("question", ["", " ?", "word " * 201])
def test_a_question_without_words_or_without_end_is_refused(question):
    with pytest.raises(rbass.InputError, match="about: give a question"):
        about(question)


def test_a_real_meeting_gives_the_passage_that_answers(shared):
    question = "When will the next devnet launch?"
    done = cli("summarize", shared / "exports/zoom-meeting.vtt", "--about", question, "--json")
    found = json.loads(done.stdout)
    inside = [11 * 60 <= each["start"] < 15 * 60 for each in found["sentences"]]
    assert np.mean(inside) > 0.5
    assert "once we have the numbers, then we launch" in found["summary"]
    assert "wait until next week" in found["summary"]


def test_filler_is_passed_over(shared):
    summary = rbass.summarize(shared / "exports/zoom-meeting.vtt").summary
    assert "sounds good" not in summary.lower()


@pytest.mark.model
def test_a_recording_is_searched_in_its_draft(tmp_path):
    path = wav(tmp_path / "talk.wav", speech())
    summary = rbass.summarize(path, about="When is the train?", sentences=1, recogniser=TINY)
    assert summary.summary.startswith("The last train")
    assert sum(block.kept for block in summary.blocks) <= 2 < len(summary.blocks)
    assert "Nothing found" in rbass.summarize(path, about="zeppelins", recogniser=TINY).warnings[0]


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("What did Grad C think of the plan?", ["Grad C"]),
        ("What did B and the project manager say?", ["Grad B", "Project Manager"]),
        ("Why did Williams object?", ["Kirsty Williams AM"]),
        ("Is a project worth it?", []),
    ],
)
def test_a_query_names_its_speakers(query, named):
    speakers = ["Grad A", "Grad B", "Grad C", "Project Manager", "Kirsty Williams AM"]
    assert named_speakers(query, speakers)[0] == named


def test_bm25_follows_its_formula():
    blocks = [[(None, text)] for text in ("roofs leak roof", "the sun", "a leaking tap here")]
    dampers = [1.2 * (0.25 + 0.75 * length / 3) for length in (3, 2, 4)]
    roof, leak = log(4 / 1.5), log(4 / 2.5)
    expected = [
        roof * 2 * 2.2 / (2 + dampers[0]) + leak * 2.2 / (1 + dampers[0]),
        0,
        leak * 2.2 / (1 + dampers[2]),
    ]
    assert Features(blocks, "en").bm25("Does the roof leak?") == pytest.approx(expected)


TEXTS = st.text("ab ?é雨", max_size=12)
TURNS = st.lists(st.tuples(st.sampled_from([None, "Ann", "A", "?"]), TEXTS), max_size=3)


@given(st.lists(TURNS, min_size=1, max_size=5), TEXTS, st.sampled_from(["en", "zh", "xx"]))
def test_any_blocks_have_finite_features(blocks, query, language):
    found = Features(blocks, language)(query)
    assert found.shape == (len(blocks), COUNT)
    assert np.isfinite(found).all()


def test_the_shipped_scout_reads_the_blocks_of_its_recipe():
    assert read_recipe("qmsum")["blocks"]["words"] == BLOCK_WORDS
