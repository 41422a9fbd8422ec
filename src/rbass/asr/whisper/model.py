"""Whisper on CTranslate2: its encoder, its language identification and its decoder."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import prod
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import regex
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from rbass.audio.buffer import FRAME_SECONDS
from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.audio.gain import FRAME
from rbass.errors import InputError
from rbass.runtime import engines
from rbass.runtime.models import converted

_STEP_SECONDS = 0.02
# Half of the decoder's 448 positions are for the text, and five are for special tokens.
_MOST_TERM_TOKENS = 219
# Whisper's own signs of text made up from no speech.
_NO_SPEECH, _LEAST_LOG_PROBABILITY = 0.6, -1.0
_view = ctranslate2.StorageView.from_array
_SPOKEN = regex.compile(r"[\p{L}\p{N}]")
_PUNCTUATION = regex.compile(r"\s*\p{P}+")
_OPENING = regex.compile(r"""\s*[\p{Ps}\p{Pi}¿¡]+|\s+\S+""")


class Encoded(NamedTuple):
    states: np.ndarray
    frames: int
    """The length of the audio, without its padding."""


class Placed(NamedTuple):
    """A word, with its positions in a clip."""

    text: str
    start: int
    end: int
    confidence: float
    """The probability of its letters, given the audio and the words before it."""
    closing: float
    """The probability of the punctuation after it, if there is any."""


class Attempt(NamedTuple):
    words: list[Placed]
    language: str
    score: float
    """The mean log probability of its tokens."""


class Whisper:
    def __init__(self, name: str, workers: int, threads: int, translate: bool) -> None:
        """`workers` calls run at once, each on `threads` threads."""
        engines.configure()
        folder = converted(name)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
            )
        except RuntimeError, ValueError:
            raise InputError(f"{name}: not a Whisper model") from None
        self.name, self.workers, self._translate = name, workers, translate
        self.multilingual: bool = self._model.is_multilingual
        self._vocabulary = _vocabulary(name)
        self._log_mel = FeatureExtractor(self._model.n_mels)
        self._tokenizer = cache(self._tokenizer_for)

    def encode(self, samples: Samples, seconds: int = 30) -> Encoded:
        """Whisper was trained on 30 s. Padding to less is cheaper, and less reliable."""
        padded = np.pad(samples, (0, seconds * SAMPLE_RATE - len(samples)))
        features = np.ascontiguousarray(self._log_mel(padded, padding=0))
        states = np.array(self._model.encode(_view(features[None])))[0]
        return Encoded(states, len(samples) // FRAME)

    def languages(
        self, encoded: Encoded, starts: Sequence[int] = (0,), frames: int | None = None
    ) -> list[dict[str, float]]:
        """The probability of each language, in all the audio or in `frames` from each start."""
        states = encoded.states
        width = _steps(frames) if frames else len(states)
        firsts = np.clip([_steps(start) for start in starts], 0, len(states) - width)
        windows = np.stack([states[first : first + width] for first in firsts])
        found = self._model.detect_language(_view(windows))
        return [{token[2:-2]: probability for token, probability in each} for each in found]

    def decode(
        self,
        batch: Sequence[tuple[Encoded, str]],
        prompt: str = "",
        beam: int = 1,
        forbid_repeats: bool = False,
    ) -> list[Attempt]:
        """Each clip in the language beside it, as if `prompt` had been said just before."""
        tokenizers = [self._tokenizer(language) for _, language in batch]
        first = tokenizers[0]
        before = [first.sot_prev, *first.encode(prompt)[-_MOST_TERM_TOKENS:]] if prompt else []
        results = self._model.generate(
            _view(np.stack([encoded.states for encoded, _ in batch])),
            [[*before, *each.sot_sequence, each.no_timestamps] for each in tokenizers],
            beam_size=beam,
            suppress_tokens=get_suppressed_tokens(first, [-1]),
            no_repeat_ngram_size=8 if forbid_repeats else 0,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [self._hypothesis(*job, each) for job, each in zip(batch, results, strict=True)]

    def probability(self, encoded: Encoded, language: str, before: str, word: str) -> float:
        """That of a word, given the audio and the text before it."""
        tokenizer = self._tokenizer(language)
        tokens = tokenizer.encode(f" {word}")
        text = [*tokenizer.encode(f" {before}".rstrip()), *tokens]
        return prod(self._align(encoded, tokenizer, text).text_token_probs[-len(tokens) :])

    def check(self, language: str) -> None:
        self._tokenizer(language)

    def _hypothesis(self, encoded: Encoded, language: str, result: Any) -> Attempt:
        tokenizer = self._tokenizer(language)
        if text := _text_tokens(result, tokenizer.eot):
            alignment = self._align(encoded, tokenizer, text)
            if alignment.alignments:
                words = _place(tokenizer, text, alignment, encoded.frames)
                return Attempt(words, language, result.scores[0])
        return Attempt([], language, -np.inf)

    def _align(self, encoded: Encoded, tokenizer: Tokenizer, text: list[int]) -> Any:
        length = max(int(encoded.frames * FRAME_SECONDS * 100), 16)
        states = _view(encoded.states[None])
        return self._model.align(
            states, tokenizer.sot_sequence, [text], length, median_filter_width=3
        )[0]

    def _tokenizer_for(self, language: str) -> Tokenizer:
        known = self._vocabulary.token_to_id(f"<|{language}|>") and len(language) <= 3
        if not (known if self.multilingual else language == "en"):
            raise InputError(f"{self.name} knows no language {language!r}; give a code such as en")
        task = "translate" if self._translate and language != "en" else "transcribe"
        return Tokenizer(self._vocabulary, self.multilingual, task, language)


load = lru_cache(maxsize=4)(Whisper)


def prompt_for(name: str, terms: Sequence[str]) -> str:
    """The text that shows a model how the terms are spelt. Refuses more than it can be shown."""
    if not terms:
        return ""
    prompt = f" {', '.join(terms)}."
    offsets = _vocabulary(name).encode(prompt, add_special_tokens=False).offsets
    if len(offsets) > _MOST_TERM_TOKENS:
        fitting = prompt[: offsets[_MOST_TERM_TOKENS][0]].count(",")
        raise InputError(
            f"terms: {name} has room for only the first {fitting} of these {len(terms)}; give fewer"
        )
    return prompt


@lru_cache(maxsize=4)
def _vocabulary(name: str) -> tokenizers.Tokenizer:
    if not (file := converted(name) / "tokenizer.json").is_file():
        raise InputError(f"{name}: not a Whisper model")
    return tokenizers.Tokenizer.from_file(str(file))


def _steps(frames: int) -> int:
    return round(frames * FRAME_SECONDS / _STEP_SECONDS)


def _text_tokens(result: Any, first_special: int) -> list[int]:
    if result.no_speech_prob > _NO_SPEECH and result.scores[0] < _LEAST_LOG_PROBABILITY:
        return []
    return [token for token in result.sequences_ids[0] if token < first_special]


def _place(tokenizer: Tokenizer, tokens: list[int], alignment: Any, length: int) -> list[Placed]:
    """Groups tokens into words. Punctuation joins its word, but takes none of its time."""
    token_numbers, steps = np.array(alignment.alignments).T
    reached = token_numbers.searchsorted(range(len(tokens) + 1)).clip(max=len(steps) - 1)
    edges = np.minimum(np.round(steps[reached] * _STEP_SECONDS / FRAME_SECONDS), length - 1)
    probabilities = np.array(alignment.text_token_probs)
    punctuation = np.array([bool(_PUNCTUATION.fullmatch(tokenizer.decode([t]))) for t in tokens])
    words: list[Placed] = []
    position, waiting = 0, ""
    for text, group in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
        own = slice(position, position + len(group))
        confidence = float(probabilities[own][~punctuation[own]].prod())
        closing = float(probabilities[own][punctuation[own]].prod())
        start, position = int(edges[position]), position + len(group)
        end = int(edges[position])
        if not _SPOKEN.search(text):
            if words and not waiting and not _OPENING.fullmatch(text):
                words[-1] = words[-1]._replace(text=words[-1].text + text, closing=closing)
            else:
                waiting += text
        elif words and not (waiting + text)[0].isspace() and text.isascii():
            last = words[-1]
            confidence *= last.confidence
            words[-1] = Placed(last.text + waiting + text, last.start, end, confidence, closing)
            waiting = ""
        else:
            words.append(Placed(waiting + text, start, end, confidence, closing))
            waiting = ""
    # Whisper puts a space before a word, and we put it after.
    spaces = [" " * word.text[0].isspace() for word in words[1:]] + [" "]
    return [
        word._replace(text=word.text.strip() + space)
        for word, space in zip(words, spaces, strict=False)
    ]
