"""A quotation keeps its meaning: whole sentences, with what they depend on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.layouts import Turn, dialogue, srt
from support.recordings import TALK

import rbass
from rbass.options import Options
from rbass.summary.writers.extract import ExtractWriter, Material
from rbass.text import sentences as splitting
from rbass.text.readers import parse_transcript
from rbass.text.transcript import Transcript, Word

CHATTER = TALK[1::2]


def split(text, language=None):
    return [sentence.text for sentence in parse_transcript(text, "a", language).sentences]


def quoted(text, **options):
    return [each.text for each in rbass.Summarizer(**options).summarize_text(text).sentences]


def every_summary(text, term):
    lengths = [{}, *({"sentences": n} for n in range(1, 7)), *({"words": n} for n in (25, 40, 60))]
    return [quoted(text, terms=terms, **length) for length in lengths for terms in ([], [term])]


def timed(*cues):
    text = srt([Turn("", text, start, start + 2) for start, text in cues])
    return text.replace("\n: ", "\n")


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (
            "en",
            ["Take max. 3 mg. a day, i.e. one.", "Come at 9 p.m. Friday.", "See No. 4 on p. 7."],
        ),
        ("en", ["It took approx. 20 min.", "Then Dr. J. Smith of the U.S. Army left.", "No."]),
        ("en", ["We are not... Going to close.", "Wait… Berlin stays.", "So do I.", "He got 5."]),
        ("en", ["We are not . . . Closing it .", "No .", "Revenue fell ."]),
        ("en", ["Avoid some, e.g. The Times.", '"Why?" he asked.', "Ask me.", "Nobody did."]),
        ("en", ["hi there.", "this is all lower case.", "it has three sentences."]),
        ("en", ["WE MET MR. LEE.", "HE WAS NOT THERE."]),
        ("de", ["Nicht vor dem 4. Quartal.", "Am 3. Tag ggf. Tee, z. B. Minze.", "Es war 2020."]),
        ("de", ["Er wurde 3.", "Dann kam Heinrich IV. König wurde er am 1.5. Mittag."]),
        (
            "hu",
            ["Nem fogadtuk el a 7. pontot.", "Ez kb. 5 fő, pl. Budapesten.", "A XX. Század jön."],
        ),
        ("fr", ["M. Dupont ne vient pas av. Noël.", "Pourquoi ?", "Il dort."]),
        ("es", ["La Sra. Gil no vive en la Avda. Norte.", "¿Por qué?", "No lo sé."]),
        ("pl", ["Nie mieszka przy ul. Długiej od 3. Maja.", "To prawda."]),
        ("tr", ["Doç. Kaya 2. Dünya Savaşı'nı anlatmadı.", "Bu doğru."]),
        ("ru", ["Он не живёт в г. Москве на ул. Мира.", "Это правда."]),
        ("hi", ["वह नहीं आया।", "यह सच है।"]),
        ("ar", ["لم يأت د. أحمد؟", "هذا صحيح."]),
        ("ko", ["그는 오지 않았습니다.", "사실입니다."]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_the_end_of_a_sentence_ends_it(language, sentences):
    assert split(" ".join(sentences), language) == sentences


@given(st.lists(st.sampled_from(["\n", " ", " ", "\r\n"]), min_size=99, max_size=99))
def test_a_line_break_ends_no_sentence(gaps):
    sentences = ["We will not sell the company to Microsoft or Oracle in March.", *TALK[:5]]
    said = " ".join(sentences).split()
    assert split("".join(map(str.__add__, said, gaps, strict=False))) == sentences


@pytest.mark.parametrize("tail", ["recommend it.", "Recommend it.", "...recommend it."])
@pytest.mark.parametrize("head", ["I would never", "I would never...", "I would never."])
def test_a_pause_ends_no_sentence(head, tail):
    assert split(timed((0, f"Hello. {head}"), (40, tail))) == ["Hello.", f"{head} {tail}"]


def test_a_pause_in_unpunctuated_captions_does_not_part_a_negation():
    lines = [each.lower().rstrip(".") for each in TALK[:8]]
    lines[4:4] = ["my advice is that you should really never", "give these pills to a small child"]
    found = split(timed(*((3 * n + 9 * (n > 4), line) for n, line in enumerate(lines))))
    assert found[4] == " ".join(lines[4:6])


def test_an_interrupted_sentence_is_whole():
    text = "Ann: I would never\nTom: Mm-hmm.\nAnn: give it to a child.\nTom: Good."
    assert [(each.speaker, each.text) for each in parse_transcript(text, "a").sentences] == [
        ("Ann", "I would never give it to a child."),
        ("Tom", "Mm-hmm."),
        ("Tom", "Good."),
    ]


def test_a_time_range_cuts_no_sentence():
    text = timed((0, "I would never"), (3, "recommend it to anyone."), (6, "It is bad."))
    assert quoted(text, start=2) == ["I would never recommend it to anyone.", "It is bad."]
    assert quoted(text, start=4) == ["It is bad."]


@pytest.mark.parametrize("form", ["- {}", "• {}.", "{n}. {}.", "{}.", "{}"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_item_comes_with_its_heading(form, gap):
    items = ["Soak tomatoes in bleach", "Plant tomatoes in frost", "Feed tomatoes to the dog"]
    heading = "Things that you must never do:"
    listed = "\n".join(form.format(item, n=n) for n, item in enumerate(items, 1))
    text = "\n\n".join([" ".join(CHATTER[:4]), heading + gap + listed, " ".join(CHATTER[4:])])
    found = [" ".join(each) for each in every_summary(text, "frost")]
    assert any(items[1] in each for each in found)
    assert all((heading in each) == any(item in each for item in items) for each in found)


def test_a_long_list_is_summarized_under_all_its_headings():
    text = "Rules\n- Outdoors, never:\n" + "".join(f"  - {each}\n" for each in TALK)
    assert quoted(text, sentences=3) == ["Rules", "Outdoors, never:", TALK[0]]


def test_a_paragraph_break_does_not_part_a_sentence_in_a_summary():
    text = " ".join([*CHATTER, "Nobody should ever give\n\nTylenol to cats or tomatoes."])
    found = [" ".join(each) for each in every_summary(text, "Tylenol")]
    assert any("Tylenol" in each for each in found)
    assert all(("Tylenol" in each) == ("Nobody should" in each) for each in found)


EXCHANGES = [
    [("Ann", "Do the tomatoes get enough sun in your garden?"), ("Tom", "No.")],
    [("Ann", "Do you water the tomatoes? Or the beans?"), ("Tom", "Um. Only the beans.")],
    [("Ann", "Where do the garden birds nest?"), ("Tom", "The birds?"), ("Ann", "Yes.")],
]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("term", ["sun", "water", "nest", "slugs"])
def test_a_question_comes_with_its_answer_or_not_at_all(named, term):
    said = [turn for n, each in enumerate(EXCHANGES) for turn in (*each, ("Eve", CHATTER[n]))]
    turns = [Turn(*each, 0, 0) for each in (*said, ("Ann", "Do slugs eat the garden tomatoes?"))]
    text = dialogue(turns) if named else " ".join(turn.text for turn in turns)
    found = [" ".join(each) for each in every_summary(text, term)]
    assert any(term in each for each in found) == (term != "slugs")
    for exchange in EXCHANGES:
        whole = " ".join(text for _, text in exchange)
        assert all(whole in each for each in found if exchange[0][1][:20] in each)


@pytest.mark.parametrize("limit", range(1, 8))
def test_answers_count_towards_the_length(limit):
    text = " ".join(f"{each[:-1]}? Yes it is." if n % 2 else each for n, each in enumerate(TALK))
    assert limit - 1 <= len(quoted(text, sentences=limit)) <= limit


def test_a_question_that_only_the_second_pass_finds_is_not_quoted_bare():
    draft = [Word(f"{text} ", n, n + 1) for n, text in enumerate(" ".join(TALK).split())]

    def refine(passages, chosen):
        first, *others = (list(passages[position]) for position in chosen)
        return [[*first[:-1], first[-1]._replace(text="really? ")], *others]

    transcript = Transcript(draft, "en", recognised=True)
    summary = ExtractWriter(Options()).write(
        Material(transcript, splitting.split(transcript), (0, 300), refine)
    )
    assert len(summary.sentences) == 2
    assert all(each.text in TALK for each in summary.sentences)


def test_no_question_of_a_real_consultation_is_quoted_bare(shared):
    questions = 0
    for path in shared.glob("consultations/*.txt"):
        said = rbass.summarize(path).sentences
        for n in (n for n, each in enumerate(said) if each.text.endswith("?")):
            questions += 1
            assert any(each.speaker != said[n].speaker for each in said[n + 1 : n + 4]), said[n]
    assert questions > 10


def test_a_text_of_questions_alone_is_still_summarized():
    assert len(quoted(" ".join(f"{each[:-1]}?" for each in TALK))) == 3


def test_another_passage_is_quoted_if_the_accurate_words_leave_a_question_unanswered():
    draft = parse_transcript("Does the pain travel? No. " + " ".join(TALK[:5]), "draft")

    def refine(said, chosen):
        return [[word for word in said[n] if word.text != "No. "] for n in chosen]

    writer = ExtractWriter(Options(words=5, terms=["pain", "travel"]))
    assert (
        writer.write(Material(draft, splitting.split(draft))).summary == "Does the pain travel? No."
    )
    assert (
        "?"
        not in writer.write(Material(draft, splitting.split(draft), refine=refine)).summary
        != ""
    )
