"""Which of the labels that open a transcript's lines are speakers, and which were said."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import regex

from rbass.text.language import NEGATIONS
from rbass.text.tokens import STOP_WORDS, words

# These head a statement, however often they recur.
_HEADING_LIST = """
achtung action advice agenda alert always atención atenção attendees attention attenzione aviso
avoid background beispiel beware bonus breaking careful caution chapter conclusion cons danger date
day deadline decision definition disclaimer dose duration ejemplo emergency error example exemple
fact false figure figyelem fire first fontos forbidden goal hint hinweis idea important importante
item key lesson location megjegyzés mistake myth next nota note notes notice option optional outcome
part phase plan please point poison price problem pros ps reason remarque remember reminder required
result results risk rule second section slide solution source status step stop subject summary task
third time tip title todo topic total toxic update urgent uwaga vorsicht warning warnung week
wichtig wrong важно внимание 注意 警告
"""
_HEADINGS = frozenset(_HEADING_LIST.split())
_ROLE = regex.compile(
    r"(?i)(?:(?:unknown|unidentified|male|female) )?(?:speaker|spk|participant|interviewe[re]|host"
    r"|respondent|guest|moderator|narrator|announcer|presenter|audience(?: member)?|doctor"
    r"|patient|nurse|teacher|student|professor|agent|customer|caller|operator|chair|man|woman"
    r"|voice|client)"
    r"(?:[ _#-]*\d+|[ _][a-z])?|(?:mrs?|ms|miss|dr|prof|sir|judge|senator)\.? .+"
)
_PARTICLES = r"van|von|de[lnr]?|d[aiu]|dos|l[ae]|bin|ibn|al|el|te[nr]"
_PART = rf"(?:[\p{{Lu}}\p{{Lo}}][\w'’.-]*|(?:{_PARTICLES})\b|#?\d+)"
_SHAPE = regex.compile(rf"(?!\d){_PART}(?:,? {_PART}){{0,4}}")
# Meeting programs show an affiliation or pronouns after a name.
_AFFILIATION = regex.compile(r" ?[(\[|@].*| [-–] .*")
_PRONOUNS = frozenset(("me", "you", "them"))
_MOSTLY, _THROUGHOUT, _MANY = 0.8, 0.98, 10


def speakers_among(labels: Sequence[str], lines: int, language: str | None) -> set[str]:
    """`labels` has one for each line that opens with one, of `lines` that could."""
    counts = Counter(label.casefold() for label in labels)
    candidates = {label for label in set(labels) if not is_heading(label)}
    share = sum(label in candidates for label in labels) / max(lines, 1)
    found = {
        label
        for label in candidates
        if (counts[label.casefold()] > 1 and (_may_recur(label) or share >= _MOSTLY))
        or is_known(label if share < _MOSTLY else label.title())
    }
    if len(letters := {each for each in candidates if len(each) == 1 and each.isupper()}) > 1:
        found |= letters
    # Zoom names the speaker of every caption, by whatever name they chose.
    throughout = bool(found) and share >= _THROUGHOUT and len(labels) >= _MANY
    among_speakers = 2 * share >= 1 and (bool(found) or len(candidates) > 1)
    for label in candidates - found:
        name = words(_AFFILIATION.sub("", label))
        if regex.search(r"\d", label) or STOP_WORDS.issuperset(name):
            continue
        plausible = is_shaped(label) and (len(name) > 1 or among_speakers)
        if throughout or (plausible and not any(_is_common(word, language) for word in name)):
            found.add(label)
    return found


def is_shaped(label: str) -> bool:
    """Whether it is written as names are."""
    return bool(_SHAPE.fullmatch(_AFFILIATION.sub("", label)))


def _may_recur(label: str) -> bool:
    """`S1` and `Caller 2` may be speakers, but hardly `COVID-19` or `Q3 2024`."""
    return is_shaped(label) and not regex.search(r"-\d|\d{3}", label)


def is_heading(label: str) -> bool:
    said = words(_AFFILIATION.sub("", label))
    if len(label) == 1 or is_known(label) or label.lower() in _PRONOUNS:
        return False
    if not said:
        return True
    if not is_shaped(label) and STOP_WORDS & set(_AFFILIATION.sub("", label).lower().split()):
        return True
    negated = NEGATIONS & {*said, *label.lower().replace("’", "'").split()}
    return bool(negated) or bool(_HEADINGS & {said[0], said[-1]}) or set(said) <= STOP_WORDS


def is_known(label: str) -> bool:
    """Whether it is a role, or opens with a common name."""
    if _ROLE.fullmatch(name := _AFFILIATION.sub("", label)):
        return is_shaped(label) or label.startswith("spk")
    said = words(name.rpartition(", ")[2])
    if not (said and is_shaped(label)) or regex.search(r"\d", name):
        return False
    listed = said[0] in common_names() or (len(said) == 2 and name[:2].upper() in ("O'", "O’"))
    return listed and not any(word in NEGATIONS for word in said)


@cache
def common_names() -> frozenset[str]:
    return frozenset(words((files(__package__) / "names.txt").read_text("utf-8")))


def _is_common(word: str, language: str | None) -> bool:
    """Whether it makes up a millionth of what is written, in English or in the language."""
    import wordfreq

    known = {"en", language} & wordfreq.available_languages("small").keys()
    return any(word in wordfreq.get_frequency_dict(each, "small") for each in known)
