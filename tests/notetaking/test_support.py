"""Statements against what was said."""

import pytest

from rbass.notetaking.owners import owner_of
from rbass.notetaking.support import Evidence
from rbass.text.transcript import Sentence

SAID = """
Doctor: How long have you had the diarrhoea?
Patient: Three days, about six or seven times a day.
Doctor: Any blood in your stools?
Patient: No.
Doctor: Have you had a fever?
Patient: Yes, on Monday.
Doctor: Do you smoke?
Patient: I don't smoke, I drink a little wine.
Patient: My father had a heart attack at forty five.
Doctor: Take paracetamol, and avoid dairy.
Ann Lee: The roof repair costs 12,500 pounds.
Bob: We will not launch the website before March.
Doctor: Is there swelling of your lips, or is your throat closing?
Patient: Not the throat, but I feel something.
Doctor: I don't have much information about your past medical history.
Speaker 2: The garden fence needs paint.
Doctor: Do you use a peak flow meter?
Patient: Now and then.
Doctor: Do you take any other tablets?
Patient: No.
Doctor: You've not had a seizure?
Patient: What is that, exactly.
"""


def sentences(text):
    pairs = (line.split(": ", 1) for line in text.strip().splitlines())
    return [Sentence(said, n, n + 1, speaker) for n, (speaker, said) in enumerate(pairs)]


EVIDENCE = Evidence(sentences(SAID), "en")


@pytest.mark.parametrize(
    ("statement", "source"),
    [
        ("The patient has had diarrhea for 3 days.", "Three days"),
        ("Diarrhoea 6-7 times a day", "six or seven"),
        ("No blood in the stools.", "Any blood"),
        ("Blood in stools: none", "No."),
        ("The patient had a fever on Monday.", "Yes, on Monday"),
        ("The patient does not smoke, but drinks wine.", "little wine"),
        ("Father had a heart attack at 45.", "forty five"),
        ("The doctor advises paracetamol and no dairy.", "avoid dairy"),
        ("Ann said that the roof repair costs 12500 pounds.", "12,500"),
        ("The website will not be launched before March.", "not launch"),
        ("No other tablets.", "other tablets"),
        ("No throat closing.", "Not the throat"),
        ("Speaker 2 says the fence needs paint.", "garden fence"),
    ],
)
def test_a_true_statement_cites_what_it_rests_on(statement, source):
    citation = EVIDENCE.cite(statement)
    assert citation.supported
    assert source in " ".join(each.text for each in EVIDENCE.sentences(citation.passages))


@pytest.mark.parametrize(
    "statement",
    [
        "The patient has had diarrhoea for 5 days.",
        "The patient has had diarrhoea for six days.",
        "There is blood in the stools.",
        "No fever.",
        "No blood in the stools, or fever.",
        "The patient smokes and drinks wine.",
        "Father had a heart attack at 54.",
        "The doctor advises paracetamol and dairy.",
        "The roof repair costs 125,000 pounds.",
        "Bob said that the roof repair costs 12,500 pounds.",
        "Maria said that the roof repair costs 12,500 pounds.",
        "The website will be launched before March.",
        "The website will not be launched before April.",
        "No swelling of the lips.",
        "No medication.",
        "No tablets.",
        "No seizures.",
        "The doctor recommends a peak flow meter.",
        "The website will not be launched, because the roof repair costs 12,500 pounds.",
        "The father's heart attack brought diarrhoea for three days.",
        "The patient is allergic to penicillin.",
    ],
)
def test_a_changed_number_name_or_negation_is_not_supported(statement):
    citation = EVIDENCE.cite(statement)
    assert not (citation and citation.supported)


@pytest.mark.parametrize(
    ("said", "named", "owner"),
    [
        ("Ann Lee: I'll send the quote.", "Ann", "Ann Lee"),
        ("Ann: I'll send the quote.", "Bob", "Ann"),
        ("Ann: Can you send the quote?\nBob: Sure.", "Ann", "Bob"),
        ("Ann: The client teams need to send a quote.", "Client teams", "Client teams"),
        ("Ann: Someone should send the quote.", "Ann", None),
        ("Ann: Someone should send the quote.", "Someone", None),
        ("Ann: I can't send the quote.", "Ann", None),
        ("Ann: I'll send the quote to Bob.", "Bob", "Ann"),
    ],
)
def test_an_owner_is_one_that_the_sources_bear_out(said, named, owner):
    assert owner_of(sentences(said), named) == owner
