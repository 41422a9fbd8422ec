"""How likely a document's terms, word pairs and sentences are to be taken up in a summary."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from rbass.text.language import rarity, stemmer, stop_words

Floats = NDArray[np.float64]
Weights = Mapping[str, Any]
"""A logistic regression's: for each of the `features`, and for common `english` stems."""
KINDS = ("term", "two stop words", "one stop word", "two terms")
_ANNOUNCEMENT = regex.compile(
    r"\b(today|how to|talk(ing)? about|show you|in this (video|clip|talk|lecture|episode|meeting)"
    r"|agenda|decided|agreed|in (summary|conclusion)|to sum up|our (goal|aim))\b"
)
_HESITATIONS = frozenset(("uh", "um", "mm", "hmm", "er", "erm", "oh", "yeah", "okay", "dunno"))
_COURTESIES = frozenset(("hi", "hello", "everyone", "everybody", "welcome", "thank", "thanks"))


class Phrases:
    """The distinct phrases of a document: its terms, and the pairs of words in a sentence."""

    def __init__(self, sentences: Sequence[Sequence[str]], language: str) -> None:
        """Each sentence is a list of case-folded words."""
        self._language = language
        spoken = list(chain.from_iterable(sentences))
        stem, stop = stemmer(language), stop_words(language) | _HESITATIONS | _COURTESIES
        numbers: dict[tuple[str, bool], int] = {}
        number = {
            word: numbers.setdefault((stem(word), word not in stop), len(numbers))
            for word in dict.fromkeys(spoken)
        }
        self.stems = [stem for stem, _ in numbers]
        is_term = np.array([is_term for _, is_term in numbers], int)
        tokens = np.array([number[word] for word in spoken], int)
        owners = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])

        # A phrase is keyed by its two stems. A term's second stem is one past the last.
        none, count = len(numbers), len(sentences)
        terms, pairs = np.flatnonzero(is_term[tokens]), np.flatnonzero(np.diff(owners) == 0)
        places = np.concatenate([terms, pairs])
        seconds = np.concatenate([np.full(len(terms), none), tokens[pairs + 1]])
        keys, earliest, phrases = np.unique(
            tokens[places] * (none + 1) + seconds, return_index=True, return_inverse=True
        )
        self.first, self.second = np.divmod(keys, none + 1)
        self.phrase, self.sentence = np.divmod(np.unique(phrases * count + owners[places]), count)
        """Which sentences hold which phrases, as two columns in the order of phrases."""
        both = is_term[self.first] + np.append(is_term, 0)[self.second]
        self.kind = np.where(self.second == none, 0, both + 1)

        def of_stems(values: NDArray) -> Floats:
            """Over a phrase's terms: the least and the most."""
            values = np.append(np.where(is_term, values, np.nan), np.nan)
            sides = values[self.first], values[self.second]
            return np.nan_to_num([np.fmin(*sides), np.fmax(*sides)])

        self._holders = holders = np.bincount(self.phrase, minlength=len(keys))
        frequency = np.log(np.bincount(tokens, minlength=none))
        lengths = np.bincount(owners, minlength=count) + 3
        recurrence = np.log(holders[self.phrase]) * (self.kind[self.phrase] == 0)
        topicality = np.bincount(self.sentence, recurrence, count) / lengths
        rarities = np.zeros(none)
        rarities[list(number.values())] = [rarity(word, language) for word in number]
        announces = [bool(_ANNOUNCEMENT.search(" ".join(each))) for each in sentences]
        columns = {
            "bias": np.ones(len(keys)),
            "document": np.full(len(keys), np.log(len(spoken) + 1)),
            "holders": np.log(holders),
            "opening": np.exp(-places[earliest] / 50),
            "opening_of_long": np.exp(-places[earliest] / 50) * np.log(len(spoken) + 1),
            "lateness": np.log(places[earliest] + 10),
            "announced": self.mean_over_holders(announces),
            "among_topics": self.mean_over_holders(np.sqrt(topicality)),
            "among_terms": self.mean_over_holders(
                np.bincount(owners, is_term[tokens], count) / lengths
            ),
        }
        for name, values in (
            ("frequency", frequency),
            ("letters", np.log([len(stem) + 1 for stem in self.stems])),
            ("debut", np.log(np.unique(tokens, return_index=True)[1] + 10)),
        ):
            columns[f"least_{name}"], columns[f"most_{name}"] = of_stems(values)
        self.columns = columns
        # For each distinct term of a sentence: its rarity, and how many other sentences have it.
        alone = self.kind[self.phrase] == 0
        holder, rare = self.sentence[alone], rarities[self.first[self.phrase[alone]]]
        topics = np.bincount(holder, rare * recurrence[alone], count)
        self.of_sentences = {
            "bias": np.ones(count),
            "words": np.log(lengths),
            "terms": np.log(np.bincount(holder, minlength=count) + 0.5),
            "rarity": np.log(np.bincount(holder, rare, count) + 0.1),
            "topics": np.log(topics + 0.1),
        }
        self.stem_shares = tokens, owners, lengths[owners] ** -0.5
        """Each word's stem and sentence, and what it counts for there."""

    def mean_over_holders(self, values: Sequence[float] | NDArray) -> Floats:
        """For each phrase, the mean of the values of the sentences that hold it."""
        sums = np.bincount(self.phrase, np.asarray(values)[self.sentence], len(self._holders))
        return sums / self._holders

    def probabilities(self, weights: Weights) -> Floats:
        """For each phrase, that a summary has it."""
        logits = sum(
            np.take(weights["features"][name], self.kind) * column
            for name, column in self.columns.items()
        )
        usual = self._habits(weights)
        return 1 / (1 + np.exp(-logits - usual[self.first] - usual[self.second]))

    def substance(self, weights: Weights) -> Floats:
        """For each sentence, that it is no filler, such as "Sounds good"."""
        logits = sum(weights["features"][name] * each for name, each in self.of_sentences.items())
        stems, sentences, shares = self.stem_shares
        usual = np.bincount(
            sentences, self._habits(weights)[stems] * shares, len(self.of_sentences["bias"])
        )
        return 1 / (1 + np.exp(-logits - usual))

    def _habits(self, weights: Weights) -> Floats:
        habits = weights["english"] if self._language == "en" else {}
        return np.array([*(habits.get(stem, 0.0) for stem in self.stems), 0.0])
