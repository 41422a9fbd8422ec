"""What a text claims, as far as its words tell: its terms, which it denies, and its numbers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
from text_to_num import alpha2digit

from rbass.summary.passages import is_question
from rbass.text.language import NEGATIONS, rarity, stemmer, stop_words
from rbass.text.tokens import words
from rbass.text.transcript import Sentence

_NUMBER = r"\d+(?:\.\d+)*"
_TOKEN = regex.compile(rf"({_NUMBER})(?:st|nd|rd|th)?|([\p{{L}}\p{{M}}']+|[.,;:?!()])")
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}\b)")
_SPELT_NUMBERS = ("de", "en", "es", "fr", "it", "nl", "pt")
_NUMBERS = {"couple": "2", "twice": "2", "dozen": "12", "fortnight": "2"}
_DENIALS = NEGATIONS | {"nope", "nah", "nothing", "nil", "non", "unable", "avoid", "avoiding"}
_DENIALS |= {
    "deny",
    "denies",
    "denied",
    "absence",
    "inability",
    "stop",
    "stopped",
    "quit",
    "rejected",
}
_CLAUSE_ENDS = frozenset(".;:?!()") | {"but", "although", "though", "however", "except", "apart"}
_CLAUSE_ENDS |= {"because", "so", "if", "unless", "until", "when", "while", "since", "after"}
_OTHER = (["any", "other"], ["no", "other"])
_JOINS = frozenset((",", "and", "or"))
_SUBJECTS = regex.compile(r"(?:i|it|he|she|they|we|you|there|that)(?:'.*)?|the|my|just|only|ha[sd]")
_LABEL_DENIED = regex.compile(r"^([^:]{1,40}): (?:no|none|nil|denied)(?: \w+)?\W*$")
# A reply's opening, in words, and how many terms a denial surely reaches.
_REPLY_WORDS, _REACH = 5, 3
# Words that report speech, or name a role. A statement may add them.
_REPORTING_LIST = """
say says said state mention report describe discuss explain note suggest advise recommend propose
ask think thinks thought believe consider express indicate confirm emphasize highlight introduce
present cover include including involve regarding related experience experiencing feel feeling
also currently recently occasionally specific significant known various potential possible likely
may might could would must need use using take taking get make provide ensure due like e g etc
user speaker speakers patient doctor lecturer lecture meeting team group participants transcript
discussion conversation symptom history issue problem person people one focus topic diagnosis
decide decision agree plan suspect sensation affected consume primarily primary approximately
instruct promise prescribe further additional overall regular individual
presence suffer complain particularly aim intend utilize allow enable demonstrate
"""
_REPORTING = frozenset(map(stemmer("en"), _REPORTING_LIST.split()))


class Term(NamedTuple):
    stem: str
    weight: float
    denial: int = 0
    """0 unless it is denied. Terms that are denied together, as in "no chest pain", share one."""
    numbers: frozenset[str] = frozenset()
    """Those that stand just before it."""
    unsure: bool = False
    """Whether it is neither plainly denied nor affirmed."""
    before_denial: bool = False
    """As in "the site will not open", which another wording denies: "we will not open the site"."""


class Claims(NamedTuple):
    terms: list[Term]
    numbers: set[str]


def claims_of(text: str, language: str) -> Claims:
    stem, stop = stemmer(language), stop_words(language)
    tokens = _tokens(text, language)
    terms: list[Term] = []
    numbers, pending, denial, clause = set[str](), set[str](), 0, 0
    for position, (token, after) in enumerate(zip(tokens, [*tokens[1:], "."], strict=False), 1):
        if token[0].isdigit():
            numbers.add(token)
            pending.add(token)
        elif token in _DENIALS:
            # "No, it hurts" denies only what was asked.
            denial = 0 if after == "," and token in ("no", "nope", "nah") else position
            terms[clause:] = [each._replace(before_denial=True) for each in terms[clause:]]
        elif token in _CLAUSE_ENDS or (token in _JOINS and _SUBJECTS.fullmatch(after)):
            denial, pending, clause = 0, set(), len(terms)
        elif token in _JOINS:
            denial, clause = denial and position, len(terms)
        else:
            for word in words(token):
                if word not in stop and stem(word) not in _REPORTING:
                    weight = max(rarity(word, language), 0.5 if pending else 0.1)
                    far = bool(denial) and sum(t.denial == denial for t in terms[clause:]) >= _REACH
                    # "No other medicines" does not deny medicines.
                    other = "other " * (tokens[max(position - 3, 0) : position - 1] in _OTHER)
                    terms.append(Term(other + stem(word), weight, denial, frozenset(pending), far))
                    pending = set()
    return Claims(terms, numbers)


def claims_in(passage: Sequence[Sentence], language: str) -> Claims:
    """A question claims what its reply makes of it: "Any blood? No." denies blood."""
    terms: list[Term] = []
    numbers, refused, answered_no, agrees = set[str](), False, False, False
    for sentence in reversed(passage):
        own = claims_of(sentence.text, language)
        numbers |= own.numbers
        if is_question(sentence.text):
            # "Lips or throat?" "Not the throat." leaves the lips open.
            denied = {each.stem for each in terms if each.denial}
            partly = refused and not answered_no and any(t.stem in denied for t in own.terms)
            # "You've had no fits?" denies nothing until it is answered.
            unanswered = not (refused or agrees)
            terms += [
                t._replace(
                    denial=t.denial or refused, unsure=partly or (unanswered and t.denial > 0)
                )
                for t in own.terms
            ]
            continue
        terms += own.terms
        opening = _tokens(sentence.text, language)[:_REPLY_WORDS]
        answered_no = any(a in ("no", "nope") and b in ",." for a, b in pairwise([*opening, "."]))
        agrees = bool({"yes", "yeah", "yep"} & set(opening))
        refused = not _DENIALS.isdisjoint(opening) or (refused and not (agrees or own.terms))
    return Claims(terms, numbers)


def _tokens(text: str, language: str) -> list[str]:
    text = _THOUSANDS.sub("", text).casefold().replace("’", "'")
    text = _LABEL_DENIED.sub(r"no \1", text)
    if language in _SPELT_NUMBERS:
        # By itself, "one" is seldom a number.
        text = alpha2digit(text, language, threshold=2)
    found = (number or other.strip("'") for number, other in _TOKEN.findall(text))
    return [_NUMBERS.get(each, each) for each in found if each]
