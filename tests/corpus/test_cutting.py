from hypothesis import given
from hypothesis import strategies as st

from rbass.corpus.cutting import Piece, cut_blocks, cut_utterances, spans
from rbass.corpus.records import Recording, Segment
from rbass.params import BlockParams


def recording(*segments):
    parts = [Segment(text=text, start=start, end=end) for text, start, end in segments]
    return Recording(id="a", split="train", transcript=parts)


def test_a_tail_under_a_tenth_joins_the_block_before_it():
    assert spans(2099, 1000) == [(0, 1000), (1000, 2099)]
    assert spans(2100, 1000) == [(0, 1000), (1000, 2000), (2000, 2100)]
    assert spans(5, 1000) == [(0, 5)]


@given(st.text(min_size=1).filter(str.strip), st.integers(1, 30), st.none() | st.integers(1, 9000))
def test_cutting_neither_loses_nor_changes_text(text, words, frames):
    pieces = cut_blocks(recording((text, None, None)), frames, BlockParams(words=words))
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())
    assert [piece.start for piece in pieces] == [0] + [piece.end for piece in pieces[:-1]]


def test_untimed_text_is_cut_by_word_count_in_any_script():
    def cut(text):
        return [
            piece.text
            for piece in cut_blocks(recording((text, None, None)), None, BlockParams(words=3))
        ]

    assert cut("a b, c d e") == ["a b, c", "d e"]
    assert cut("今天天气很好") == ["今天天", "气很好"]


def test_timed_words_go_to_the_block_in_which_they_are_said():
    spoken = recording(("late", 31, 32), ("a b c d", 8, 12))
    for frames in (None, 3300):
        pieces = cut_blocks(spoken, frames, BlockParams())
        assert [piece.text for piece in pieces] == ["a b", "c d", "", "late"]


def test_utterances_never_split_a_segment():
    spoken = recording(("a", 1, 4), ("b", 6, 12), ("c", 13, 15), ("d", 19, 26))
    assert cut_utterances(spoken, 2800, BlockParams()) == [
        Piece("a b", 0, 1200),
        Piece("c", 1200, 1900),
        Piece("d", 1900, 2800),
    ]
