"""TextRank's summaries, of a number of sentences or of a number of words."""

from collections.abc import Iterable, Sequence

from rbass.experiments.study.params import TextRankParams
from rbass.experiments.study.textrank import ranking
from rbass.punctuation.labels import PunctuatedText


class TextRank:
    def __init__(self, transcript: PunctuatedText, language: str) -> None:
        self._sentences = transcript.sentences()
        self._ranking = ranking([each.text for each in self._sentences], language)

    def by_sentences(self, params: TextRankParams) -> list[PunctuatedText]:
        total = len(self._sentences)
        count = int(total * params.ratio) if params.ratio else min(params.sentences, total // 2)
        return [self._sentences[position] for position in sorted(self._ranking[: max(1, count)])]

    def by_words(self, count: int) -> list[PunctuatedText]:
        best = first_words((self._sentences[position] for position in self._ranking), count)
        placed = dict(zip(self._ranking, best, strict=False))
        return [placed[position] for position in sorted(placed)]


def first_words(sentences: Iterable[PunctuatedText], count: int) -> list[PunctuatedText]:
    """The last sentence is cut short."""
    taken = []
    for sentence in sentences:
        if count <= 0:
            break
        taken.append(sentence[:count])
        count -= len(sentence)
    return taken


def word_count(sentences: Sequence[PunctuatedText]) -> int:
    return sum(map(len, sentences))
