"""Groups sentences into passages: the least that can be quoted without changing its meaning."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, takewhile
from typing import NamedTuple

import regex

from rbass.text.language import NEGATIONS, stop_words
from rbass.text.tokens import CLOSERS, ends_with_mark, words
from rbass.text.transcript import Transcript, Word, join

_QUESTION = regex.compile(rf"(?r)(?:[?？؟፧\u037e]|\p{{Greek}};)[!！]* ?{CLOSERS}")
# These do not yet answer a question.
_STALLING = regex.compile(
    r"(?:(?:u+[hm]+|e+r+m?|h*m+|a+h+|o+h+|ok(?:ay)?|so|well|and|like|alright|sorry|i mean|you know"
    r"|let me (?:see|think)|let s see|(?:that s an? )?(?:good|great) question|thanks|thank you) ?)*"
)
_BRIEF_REPLY = regex.compile(r"(?:\w+ )?(?:yes|yeah|yep|sure|right|mm hmm|mhm|uh huh)(?: \w+)?")
_COLON = regex.compile(r"(?<=\w \S+ \S+)[:：](?:\s+\W?(\w)|\s*$)")
# In sentences: how long someone may go on after asking, and a list without bullets may be.
_LONGEST_FOLLOW_UP, _LONGEST_LIST = 2, 6
_BRIEF_TURN_WORDS = 30


class Passage(NamedTuple):
    sentences: range
    headings: list[int]
    """The sentences that head the lists in which it lies."""
    quotable: bool
    """False for a question that got no answer, and for a heading by itself."""

    @property
    def quoted(self) -> list[int]:
        return [*self.headings, *self.sentences]

    def said(self, sentences: Sequence[Sequence[Word]]) -> list[Word]:
        return [word for n in self.sentences for word in sentences[n]]

    def ranked(self, sentences: Sequence[Sequence[Word]]) -> str:
        """The text that it is judged by. A question that its own asker answers does not count."""
        own = [sentences[n] for n in self.sentences]
        if {each[0].speaker for each in own} == {own[0][0].speaker} != {None}:
            own = [each for each in own if not is_question(join(each))] or own
        return join(word for each in own for word in each)


def is_question(text: str) -> bool:
    return bool(_QUESTION.match(text))


def passages(sentences: Sequence[Sequence[Word]], transcript: Transcript) -> list[Passage]:
    """Each sentence lies in one."""
    texts = [join(sentence) for sentence in sentences]
    offsets = list(accumulate(map(len, sentences), initial=0))
    headings: list[list[int]] = [[] for _ in texts]
    for items in sorted(transcript.lists, key=lambda items: items.start):
        first, last = bisect_left(offsets, items.start), bisect_right(offsets, items.stop - 1)
        for position in range(first, last) if first else ():
            headings[position].append(first - 1)
    heads = {each for found in headings for each in found}
    discourse = _Discourse(texts, [each[0].speaker for each in sentences], transcript.language)
    apart = {n for n, offset in enumerate(offsets) if offset in transcript.breaks}
    asks = list(map(is_question, texts))
    punctuated = 2 * sum(map(ends_with_mark, texts)) >= len(texts)

    def needed(position: int) -> int:
        """The last sentence that has to be quoted with this one; past the end if none will do."""
        if asks[position]:
            return discourse.answer_to(position)
        if position in heads or position + 1 == len(texts):
            return position
        if position + 1 in apart and not (headings[position] or ends_with_mark(texts[position])):
            # Only the layout ended it, so it may be half of a sentence rather than a title.
            return position + (punctuated and discourse.same_speaker(position, position + 1))
        return discourse.last_item(position, apart)

    found, first, last = [], 0, 0
    for position in range(len(texts)):
        # In a long run of questions, an answer is not to the first ones.
        ignored = last <= position and all(asks[position : position + _LONGEST_LIST])
        last = position if ignored else max(last, needed(position))
        if position == min(last, len(texts) - 1):
            bare_heading = position in heads and not ends_with_mark(texts[position])
            quotable = last < len(texts) and not (ignored or bare_heading)
            found.append(Passage(range(first, position + 1), headings[first], quotable))
            first = position + 1
    return found


class _Discourse:
    def __init__(self, texts: list[str], speakers: list[str | None], language: str | None) -> None:
        self._texts, self._speakers = texts, speakers
        self._stop = stop_words(language or "en")

    def same_speaker(self, one: int, other: int) -> bool:
        return self._speakers[one] == self._speakers[other]

    def answer_to(self, question: int) -> int:
        count = len(self._texts)
        # If someone else speaks soon, they answer. Otherwise whoever asked does.
        soon = range(question + 1, min(question + 2 + _LONGEST_FOLLOW_UP, count))
        first = next((n for n in soon if not self.same_speaker(question, n)), question + 1)
        answer = first
        while answer < min(first + _LONGEST_LIST, count) and self._stalls(answer):
            answer += 1
        if answer == count > first or (first < answer and not self.same_speaker(first, answer)):
            # "OK." was all that they said.
            return answer - 1
        turn = list(
            takewhile(
                partial(self.same_speaker, answer),
                range(answer, min(answer + _LONGEST_LIST, count)),
            )
        )
        brief_turn = sum(len(self._texts[n].split()) for n in turn) <= _BRIEF_TURN_WORDS
        if turn and brief_turn and not self.same_speaker(question, answer):
            # A later sentence may correct the first.
            return next((n - 1 for n in turn[1:] if is_question(self._texts[n])), turn[-1])
        # "Yeah." may only take up the question: "Yeah. I never had one."
        goes_on = answer + 1 < count and not is_question(self._texts[answer + 1])
        brief = goes_on and _BRIEF_REPLY.fullmatch(" ".join(words(self._texts[answer])))
        return answer + bool(brief and self.same_speaker(answer, answer + 1))

    def last_item(self, position: int, apart: set[int]) -> int:
        """What follows "Things that you must never do:" is not advice, with or without bullets."""
        text = self._texts[position]
        if not (":" in text or "：" in text) or not (colon := _COLON.search(text)):
            return position
        negated = NEGATIONS & set(text[: colon.start()].lower().replace("’", "'").split())
        listed = not (colon[1] or "").islower()
        last = position
        while (negated or listed) and last < min(position + _LONGEST_LIST, len(self._texts) - 1):
            moves_on = "".join(words(self._texts[last + 1])[:1]) in self._stop
            if last + 1 in apart or not self.same_speaker(last, last + 1):
                break
            if moves_on and not (negated and listed):
                break
            last += 1
        return last

    def _stalls(self, position: int) -> bool:
        text = self._texts[position]
        return len(text) < 60 and bool(_STALLING.fullmatch(" ".join(words(text))))
