"""Whose task an action is. The model's word for it counts only if the sources bear it out."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from rbass.summary.passages import is_question
from rbass.text.language import terms
from rbass.text.transcript import Sentence

_PROMISE = regex.compile(
    r"(?i)\b(?:I(?:['’]ll| will| can| shall| (?:need|have) to|(?:['’]m| am) (?:going to|gonna))"
    r"|let me)\b(?!['’]t| not)"
)
_REQUEST = regex.compile(r"(?i)\b(?:please|you|will|should|must|(?:needs?|has|have) to|ask\w*)\b")
_ASSENT = regex.compile(r"(?i)\W*(?:yes|yeah|yep|sure|ok|okay|will do|of course|no problem)\b")
_NOBODY = frozenset(terms("someone somebody anyone none unknown speaker task", "en"))


def owner_of(sources: Sequence[Sentence], named: str) -> str | None:
    willing = [each.speaker for each in sources if _PROMISE.search(each.text)]
    willing += [
        reply.speaker
        for asked, reply in pairwise(sources)
        if is_question(asked.text) and asked.speaker != reply.speaker and _ASSENT.match(reply.text)
    ]
    wanted = set(terms(named, "en"))
    for speaker in filter(None, willing):
        if speaker == named or (wanted and wanted <= set(terms(speaker, "en"))):
            return speaker
    if len(set(willing)) == 1:
        return willing[0]
    asking = (each.text for each in sources if _REQUEST.search(each.text))
    said = {term for text in asking for term in terms(text, "en")}
    return named if wanted - _NOBODY and wanted <= said else None
