"""Finds the passages that a statement rests on, and tells whether they support it."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import regex
from rapidfuzz.fuzz import ratio

from rbass.notetaking.claims import Claims, Term, claims_in, claims_of
from rbass.summary.passages import is_question, passages
from rbass.text.language import stemmer
from rbass.text.readers.names import common_names
from rbass.text.tokens import words
from rbass.text.transcript import Sentence, Transcript, Word

# The shares of a statement's terms, by weight, that its sources must have, or that one passage
# must have to be quoted in its place.
_SUPPORTED, _QUOTABLE = 0.65, 0.45
# A source must add this share, divided by the most that may be cited; half beside another.
_WORTH_CITING = 0.5
MOST_CITED, _NEAR, _LOCAL_SHARE = 4, 2, 0.75
_CLAUSE = regex.compile(r"[,;:()]| (?:and|or|but|which|with) ")
_SAME_SPELLING, _SHORTEST_FUZZY, _TELLING = 85, 5, 0.3
_INNER_CAPITAL = regex.compile(r"(?<=[\p{L}\d,] )\p{Lu}[\p{L}\d]+")
_ADVISES = regex.compile(r"(?i)\b(?:advis|recommend|prescrib|instruct)(?:e|es|s|ed|ing)?\b")
_GIVES_CAUSE = regex.compile(
    r"(?i)\b(?:because|due to|caus(?:ed by|ing)|(?:leading|led|related) to)\b"
)
_ROLES = frozenset(("doctor", "patient", "speaker", "d", "p"))


class Citation(NamedTuple):
    passages: list[int]
    """The one that has most of the statement comes first."""
    supported: bool
    """If not, the one passage is about the same thing, and can be quoted instead."""


class Evidence:
    def __init__(self, sentences: Sequence[Sentence], language: str) -> None:
        whole = [[Word(each.text, 0, 0, each.speaker)] for each in sentences]
        found = passages(whole, Transcript([], language))
        self.passages = [[sentences[n] for n in each.sentences] for each in found]
        self._language, self._stem = language, stemmer(language)
        self._claims = [claims_in(each, language) for each in self.passages]
        self._speakers = {each.speaker for each in sentences if each.speaker}

    def cite(self, statement: str, most: int = MOST_CITED) -> Citation | None:
        """With more sources than usual, as for an overview, a clause may draw on distant ones."""
        return (self._without_questions if _ADVISES.search(statement) else self)._cite(
            statement, most
        )

    @cached_property
    def _without_questions(self) -> Self:
        """To ask whether someone does a thing is not to advise it."""
        twin = copy(self)
        told = ([each for each in said if not is_question(each.text)] for said in self.passages)
        twin._claims = [claims_in(each, self._language) for each in told]
        return twin

    def _cite(self, statement: str, most: int) -> Citation | None:
        named, rest = self._without_speakers(statement)
        claims = claims_of(rest, self._language)
        terms = list(
            {(each.stem, bool(each.denial), each.numbers): each for each in claims.terms}.values()
        )
        if not (self.passages and (total := sum(each.weight for each in terms))):
            return None
        weights = [each.weight / total for each in terms]
        holds = [_held(terms, claims.terms, each) for each in self._claims]
        cited: list[int] = []
        covered, least = set[int](), _WORTH_CITING / most

        def gain(position: int) -> float:
            share = sum(weights[n] for n in holds[position] - covered)
            beside = any(abs(position - each) <= _NEAR for each in cited)
            wanted = claims.numbers & self._claims[position].numbers
            wanted -= {number for each in cited for number in self._claims[each].numbers}
            return share * (1 + beside) + least * len(wanted) * (share > 0 or beside)

        while len(cited) < most and gain(best := max(range(len(holds)), key=gain)) >= least:
            cited.append(best)
            covered |= holds[best]
        if not cited:
            return None
        near = [each for each in cited if abs(each - cited[0]) <= _NEAR]
        # That two things were said does not make one the other's cause.
        for some in [cited[:1]] if _GIVES_CAUSE.search(statement) else [cited, near]:
            if (
                sum(weights[n] for n in set().union(*(holds[each] for each in some))) >= _SUPPORTED
                and _agrees(claims, [self._claims[each] for each in some])
                and self._has_names(rest, named, some)
                and (most > MOST_CITED or all(self._is_local(c, some) for c in _CLAUSE.split(rest)))
            ):
                return Citation(some, True)
        quotable = sum(weights[n] for n in holds[cited[0]]) >= _QUOTABLE
        return Citation(cited[:1], False) if quotable else None

    def names_subject(self, title: str) -> bool:
        """A title may sum up in other words, but must have one that was said, and no new name."""
        claims = claims_of(title, self._language)
        said = {
            word for each in chain(*self.passages) for word in words(f"{each.speaker} {each.text}")
        }
        return (
            any(_found(each, self._claims) for each in claims.terms)
            and all(any(n in each.numbers for each in self._claims) for n in claims.numbers)
            and said.issuperset(common_names_in(title))
        )

    def sentences(self, cited: Sequence[int]) -> list[Sentence]:
        return [sentence for each in sorted(cited) for sentence in self.passages[each]]

    def _is_local(self, clause: str, cited: list[int]) -> bool:
        """Words from two distant places make a claim that neither does."""
        terms = claims_of(clause, self._language).terms

        def weight(sources: Iterable[int]) -> float:
            claims = [self._claims[n] for n in sources]
            return sum(each.weight for each in terms if _found(each, claims))

        best = max(weight(n for n in cited if abs(n - middle) <= _NEAR) for middle in cited)
        return best >= _LOCAL_SHARE * weight(cited)

    def _without_speakers(self, statement: str) -> tuple[list[str], str]:
        """The speakers that it names, by their label or first name, and the rest of it."""
        named = []
        for speaker in sorted(self._speakers, key=lambda each: (-len(each), each)):
            forms = [speaker, *common_names_in(speaker)[:1]]
            pattern = rf"(?i)(?<!\w)(?:{'|'.join(map(regex.escape, forms))})(?:['’]s)?(?!\w)"
            statement, count = regex.subn(pattern, "they", statement)
            if count and speaker.casefold() not in _ROLES:
                named.append(speaker)
        return named, statement

    def _has_names(self, statement: str, speakers: list[str], cited: list[int]) -> bool:
        sources = self.sentences(cited)
        said = {self._stem(word) for each in sources for word in words(each.text)}
        spoke = {each.speaker for each in sources}
        inner = words(" ".join(_INNER_CAPITAL.findall(statement)))
        names = {*inner, *common_names_in(statement.split()[0])} - _ROLES
        return all(self._stem(name) in said for name in names) and all(
            each in spoke or self._stem("".join(words(each)[:1])) in said - _ROLES
            for each in speakers
        )


def common_names_in(text: str) -> list[str]:
    return [word for word in words(text) if word in common_names()]


def _same(one: str, other: str) -> bool:
    """Stems may differ in spelling, as "diarrhea" and "diarrhoea" do."""
    fuzzy = min(len(one), len(other)) >= _SHORTEST_FUZZY and one[:3] == other[:3]
    return one == other or (fuzzy and ratio(one, other) >= _SAME_SPELLING)


def _held(terms: Sequence[Term], all_terms: Sequence[Term], source: Claims) -> set[int]:
    """The positions of the terms that a passage has, and denies or affirms as they do."""
    denied = {each.denial for each in all_terms if each.denial and _found(each, [source], True)}
    return {
        position
        for position, each in enumerate(terms)
        if (each.denial in denied or not each.denial)
        and _found(each, [source], None if each.denial or each.before_denial else False)
        and (not each.numbers or each.numbers & source.numbers)
    }


def _found(term: Term, sources: Sequence[Claims], denied: bool | None = None) -> list[Term]:
    said = (each for source in sources for each in source.terms if _same(each.stem, term.stem))
    return [
        each for each in said if denied is None or (denied == bool(each.denial) and not each.unsure)
    ]


def _agrees(statement: Claims, sources: Sequence[Claims]) -> bool:
    """Whether its numbers and its negations are those of the sources."""
    if not statement.numbers <= {number for each in sources for number in each.numbers}:
        return False
    denials = {each.denial for each in statement.terms if each.denial}
    for term in statement.terms:
        counted = {number for each in _found(term, sources) for number in each.numbers}
        if counted and term.numbers and not term.numbers & counted:
            return False
        denied = _found(term, sources, True)
        if term.denial and denied:
            denials.discard(term.denial)
        only_denied = denied and not _found(term, sources, False)
        if not (term.denial or term.before_denial) and term.weight >= _TELLING and only_denied:
            return False
    return not denials
