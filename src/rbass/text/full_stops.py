"""Which of a text's marks end a sentence.

In doubt a mark ends nothing: two sentences quoted together are still true, but half of one is not.
"""

from collections.abc import Container, Sequence
from functools import cached_property

import regex
import sentencex

from rbass.text.language import is_unfinished, stop_words
from rbass.text.tokens import CLOSERS, STOP_WORDS, ends_with_mark, words

# These lead up to a name or an example, so they never end a sentence.
_LEADING_LIST = """
mr mrs ms dr prof st hon rev gen col lt sgt capt sen gov pres messrs e.g i.e eg ie vs cf viz incl
excl esp approx z.b d.h bzw ca ggf inkl sog vgl mme mlle sra srta dra pl ún ifj özv kb t.ex
"""
_LEADING = frozenset(_LEADING_LIST.split())
# English ones that sentencex does not list.
_ABBREVIATION_LIST = """
max avg ave appt dept govt misc temp vol tel ext ref oz yd hr sec tbsp tsp tab cap inj mon tue tues
wed thu thur thurs fri sept ed eds ch para eq prob assoc asst univ natl intl
nos sect chap est ver apt ste op sched qty dia circ
"""
_ABBREVIATIONS = frozenset(_ABBREVIATION_LIST.split())
_REPLIES = frozenset(("ok", "okay", "yes", "yeah", "well", "um", "uh", "oh", "let", "thanks"))
# German gives nouns a capital too, and its list of stop words has many, as in "am 3. Tag".
_GERMAN_OPENERS = """
der die das den dem ein eine ich du er es wir man dann danach da dort aber und wenn was wie warum
im in am bei mit für heute jetzt also ja nein
"""
_NO_DOTTED_ORDINALS = frozenset(
    ("en", "es", "fr", "it", "pt", "nl", "sv", "ro", "ru", "uk", "zh", "ja", "ko", "ar", "hi", "id")
)
_ORDINAL = regex.compile(r"(?:\d{1,3}\.?[-–/.])*\d{1,3}|[IVXLC]{1,7}")
_INITIALS = regex.compile(
    r"(?!I$)(?:\p{L}{1,3}\.-?)*(?:[^\P{L}\p{Han}\p{Hangul}]\p{M}*|(?<=\.)\p{L}+)"
)
_NO_VOWEL = regex.compile(
    r"(?![Hh]*[Mm][mh-]+$)[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]+"
)
_CLOSING = regex.compile(rf"[.?!]*{CLOSERS}")
_FIRST = regex.compile(r"\.\.|…|[\p{L}\p{N}]")
_OPENING_MARKS = regex.compile(r"^[\p{Ps}\p{Pi}\"'¿¡]+")
# The languages whose abbreviations sentencex knows well.
_LISTED = ("de", "es", "fr", "it", "nl", "pl", "pt", "ru")
_SHORT, _SHORT_BEFORE_A_NUMBER = 3, 4


class FullStops:
    def __init__(self, texts: Sequence[str], language: str | None) -> None:
        """`texts` are the words as written."""
        self._texts, self._language = [text.rstrip() for text in texts], language

    def ends(self, breaks: Container[int] = ()) -> list[int]:
        """Counts of words, short of the last. `breaks` are those that the layout makes."""
        texts, ends, after = self._texts, [], 0
        for position in self._marked:
            if position < after:
                continue
            after = position + 1
            # Some corpora and French set a closing quotation mark apart.
            while after < len(texts) and texts[after] != '"' and _CLOSING.fullmatch(texts[after]):
                after += 1
            spaced_ellipsis = texts[position + 1] == "."
            numbers_an_item = texts[position][:-1].isdigit() and (
                not position or position in breaks
            )
            if after == len(texts) or spaced_ellipsis or numbers_an_item:
                continue
            if not self.goes_on(after) and self._ends(position, after):
                ends.append(after)
        return ends

    def goes_on(self, position: int) -> bool:
        """Whether that word cannot open a sentence."""
        first = self._first(position)
        return first in ("..", "…") or (first.islower() and self._cased)

    def _first(self, position: int) -> str:
        return first[0] if (first := _FIRST.search(self._texts[position])) else ""

    @cached_property
    def _marked(self) -> list[int]:
        # A semicolon is Greek's question mark.
        greek = self._language == "el"
        return [
            position
            for position, text in enumerate(self._texts[:-1])
            if not text[-1:].isalnum() and (ends_with_mark(text) or (greek and text[-1:] == ";"))
        ]

    @cached_property
    def _cased(self) -> bool:
        """Whether the text opens its sentences with capitals."""
        firsts = [self._first(position + 1) for position in (-1, *self._marked)]
        return 4 * sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts))

    def _ends(self, position: int, after: int) -> bool:
        if not self._texts[position].endswith("."):
            return True
        word = _OPENING_MARKS.sub("", self._texts[position][:-1])
        following = "".join(words(self._texts[after])[:1])
        if word.lower() in _LEADING:
            return False
        if self._is_abbreviation(word, following):
            # "I" has its capital anywhere, as in "At 8 a.m. I take it".
            return following != "i" and self._opens(following)
        # A recogniser may also put a full stop at a pause, as in "I would never. Recommend it".
        if (word and is_unfinished(word)) or self._is_ordinal(word, following):
            return self._opens(following)
        return True

    def _opens(self, word: str) -> bool:
        """Whether its capital can only be that of a sentence's first word."""
        if self._language == "de":
            return word in _GERMAN_OPENERS.split()
        if self._language in ("en", None):
            return (word in STOP_WORDS or word in _REPLIES) and word != "will"
        # The longer words of other lists include nouns.
        return len(word) <= _SHORT and word.isalpha() and word in stop_words(self._language)

    def _is_ordinal(self, word: str, following: str) -> bool:
        doubtful = self._language not in _NO_DOTTED_ORDINALS or following[:1].isdigit()
        return doubtful and bool(_ORDINAL.fullmatch(word))

    def _is_abbreviation(self, word: str, following: str) -> bool:
        bare, before_number = word.lstrip("0123456789").lower(), following[:1].isdigit()
        if _INITIALS.fullmatch(word) or _NO_VOWEL.fullmatch(word) or bare in _ABBREVIATIONS:
            return True
        english = self._language in ("en", None)
        if not bare or (english and bare in STOP_WORDS):
            return bare == "no" and before_number
        if len(sentencex.segment(self._language or "en", f"A {bare}. Zed")) == 1:
            return True
        # Outside English, a short word that is only ever seen with a full stop may be one too.
        unlisted = before_number or self._language not in _LISTED
        short = len(bare) <= (_SHORT_BEFORE_A_NUMBER if before_number else _SHORT)
        if english or not (unlisted and short) or bare == bare.upper():
            return False
        return bare not in stop_words(self._language or "en") and bare not in self._whole_words

    @cached_property
    def _whole_words(self) -> set[str]:
        """Those that occur without a full stop."""
        return {text.lower().rstrip(",?!") for text in self._texts}
