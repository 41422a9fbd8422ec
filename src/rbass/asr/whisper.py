"""Whisper on CTranslate2: clips in, words with times out."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import regex
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from rbass.audio.buffer import FRAME_SECONDS, SILENT, AudioBuffer, Clip, frames_in
from rbass.audio.vad import VOICED
from rbass.errors import InputError
from rbass.runtime import engines
from rbass.runtime.models import converted
from rbass.text.transcript import Word

_WINDOW_SAMPLES = 480_000
_ALIGNMENT_SECONDS = 0.02
_MOST_TERM_TOKENS = 200
# Whisper's own signs of a loop, and of text made up from no speech.
_LOOP_COMPRESSION, _NO_SPEECH, _LEAST_LOG_PROBABILITY = 2.4, 0.6, -1.0
# Speech that no word accounts for, and the number of words in a row that take no time.
_HOLE, _CRAMMED = frames_in(2.5), 5
_PAUSE, _WIDENING = frames_in(0.15), frames_in(0.7)
_SHORTEST_RETRY, _RETRIES = frames_in(1), 3
_view = ctranslate2.StorageView.from_array
# What Whisper makes of a yawn or an animal, in a clip with no speech.
_GRUNT = regex.compile(r"(?i)(h*m+|[ua]h+|um+|huh)\W*")
_SPOKEN = regex.compile(r"[\p{L}\p{N}]")
_OPENING = regex.compile(r"""\s*[\p{Ps}\p{Pi}¿¡]+|\s+\S+""")


class _Placed(NamedTuple):
    """A word, with its positions in a clip."""

    text: str
    start: int
    end: int


class Recogniser:
    def __init__(self, name: str, workers: int, threads: int) -> None:
        """`workers` calls run at once, each on `threads` threads."""
        engines.configure()
        folder = converted(name)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
            )
            self._vocabulary = tokenizers.Tokenizer.from_str(
                (folder / "tokenizer.json").read_text(encoding="utf-8")
            )
        except (RuntimeError, ValueError):
            raise InputError(f"{name}: not a Whisper model") from None
        self.name, self.workers = name, workers
        self._log_mel = FeatureExtractor(self._model.n_mels)
        self._judged: tuple[Sequence[Clip], np.ndarray] | None = None
        self._tokenizer = cache(self._tokenizer_for)

    def language(self, buffer: AudioBuffer, clips: Sequence[Clip]) -> tuple[str, float]:
        """The likeliest language, and its probability."""
        if not self._model.is_multilingual:
            return "en", 1.0
        votes: Counter[str] = Counter()
        total = sum(map(len, clips))
        encoded = self._encode(buffer, clips)
        self._judged = clips, encoded
        found = self._model.detect_language(_view(encoded))
        for clip, probabilities in zip(clips, found, strict=True):
            votes.update({token[2:-2]: p * len(clip) / total for token, p in probabilities})
        return votes.most_common(1)[0]

    def check(self, language: str) -> None:
        self._tokenizer(language)

    def transcribe(
        self,
        buffer: AudioBuffer,
        clips: Sequence[Clip],
        language: str,
        terms: Sequence[str] = (),
        beam: int = 1,
        retries: int = _RETRIES,
    ) -> list[list[Word]]:
        """The words of each clip. Where Whisper skips speech or loops, that part is retried."""
        heard = []
        decoded = self._decode(buffer, clips, language, terms, beam, retries == 0)
        for clip, placed in zip(clips, decoded, strict=True):
            voiced = buffer.voicing(clip) > VOICED
            again: list[Clip] = []
            if retries and (fault := _first_fault(placed, voiced)) is not None:
                placed, again = _salvage(buffer, clip, placed, fault)
            words = [_timed(buffer, clip, voiced, word) for word in _widened(placed, voiced)]
            for more in again and self.transcribe(
                buffer, again, language, terms, beam, retries - 1
            ):
                words += more
            heard.append([] if all(_GRUNT.fullmatch(word.text) for word in words) else words)
        return heard

    def _decode(
        self,
        buffer: AudioBuffer,
        clips: Sequence[Clip],
        language: str,
        terms: Sequence[str],
        beam: int,
        forbid_repeats: bool,
    ) -> list[list[_Placed]]:
        tokenizer = self._tokenizer(language)
        hint = tokenizer.encode(f" {', '.join(terms)}.")[:_MOST_TERM_TOKENS]
        prompt = [tokenizer.sot_prev, *hint] if terms else []
        encoded = self._encode(buffer, clips)
        results = self._model.generate(
            _view(encoded),
            [[*prompt, *tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(clips),
            beam_size=beam,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            no_repeat_ngram_size=8 if forbid_repeats else 0,
            return_scores=True,
            return_no_speech_prob=True,
        )
        placed = []
        for clip, result, states in zip(clips, results, encoded, strict=True):
            path = []
            if text := _text_tokens(result, tokenizer.eot):
                length = max(int(len(clip) * FRAME_SECONDS * 100), 16)
                path = self._model.align(
                    _view(states[None]),
                    tokenizer.sot_sequence,
                    [text],
                    length,
                    median_filter_width=3,
                )[0].alignments
            placed.append(_place(tokenizer, text, path, len(clip)) if path else [])
        return placed

    def _encode(self, buffer: AudioBuffer, clips: Sequence[Clip]) -> np.ndarray:
        # A short recording is heard straight after its language is found: encode it once.
        if (judged := self._judged) and list(map(id, judged[0])) == list(map(id, clips)):
            return judged[1]
        encoded = []
        # One at a time, which is faster than a batch, as more of it stays in the CPU's cache.
        for samples in map(buffer.samples, clips):
            padded = np.pad(samples, (0, _WINDOW_SAMPLES - len(samples)))
            features = np.ascontiguousarray(self._log_mel(padded, padding=0))
            encoded.append(np.array(self._model.encode(_view(features[None]))))
        return np.concatenate(encoded)

    def _tokenizer_for(self, language: str) -> Tokenizer:
        multilingual = self._model.is_multilingual
        known = self._vocabulary.token_to_id(f"<|{language}|>") and len(language) <= 3
        if not (known if multilingual else language == "en"):
            raise InputError(f"{self.name} knows no language {language!r}; give a code such as en")
        return Tokenizer(self._vocabulary, multilingual, "transcribe", language)


load = lru_cache(maxsize=4)(Recogniser)


def _text_tokens(result: Any, first_special: int) -> list[int]:
    if result.no_speech_prob > _NO_SPEECH and result.scores[0] < _LEAST_LOG_PROBABILITY:
        return []
    return [token for token in result.sequences_ids[0] if token < first_special]


def _place(
    tokenizer: Tokenizer, tokens: list[int], path: list[tuple[int, int]], length: int
) -> list[_Placed]:
    """Groups tokens into words. Punctuation joins its word, but takes none of its time."""
    token_numbers, steps = np.array(path).T
    reached = token_numbers.searchsorted(range(len(tokens) + 1)).clip(max=len(steps) - 1)
    edges = np.minimum(np.round(steps[reached] * _ALIGNMENT_SECONDS / FRAME_SECONDS), length - 1)
    words: list[_Placed] = []
    position, waiting = 0, ""
    for text, group in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
        start, position = int(edges[position]), position + len(group)
        end = int(edges[position])
        if not _SPOKEN.search(text):
            if words and not waiting and not _OPENING.fullmatch(text):
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            else:
                waiting += text
        elif words and not (waiting + text)[0].isspace() and text.isascii():
            words[-1] = _Placed(words[-1].text + waiting + text, words[-1].start, end)
            waiting = ""
        else:
            words.append(_Placed(waiting + text, start, end))
            waiting = ""
    # Whisper puts a space before a word, and we put it after.
    spaces = [" " * word.text[0].isspace() for word in words[1:]] + [" "]
    return [
        word._replace(text=word.text.strip() + space)
        for word, space in zip(words, spaces, strict=False)
    ]


def _first_fault(words: Sequence[_Placed], voiced: np.ndarray) -> int | None:
    """The position in the clip up to which the words can be trusted, if not to its end."""
    before = np.cumulative_sum(voiced, include_initial=True)
    edges = [0, *(word.start for word in words), words[-1].end if words else 0, len(voiced)]
    holes = np.flatnonzero(np.diff(before[edges]) > _HOLE)
    faults = [edges[hole] for hole in holes[:1]]
    faults += [
        first.start
        for first, last in zip(words, words[_CRAMMED - 1 :], strict=False)
        if last.end - first.start < _CRAMMED
    ]
    text = "".join(word.text for word in words).encode()
    if len(text) > _LOOP_COMPRESSION * len(zlib.compress(text)):
        faults.append(0)
    return min(faults, default=None)


def _salvage(
    buffer: AudioBuffer, clip: Clip, words: list[_Placed], fault: int
) -> tuple[list[_Placed], list[Clip]]:
    """The words before the last pause ahead of a fault, and what to hear again."""
    if fault > 2 * _SHORTEST_RETRY:
        first = max(fault - frames_in(4), _SHORTEST_RETRY)
        cut = buffer.best_cut(clip, first, min(fault + _PAUSE, len(clip) - 1))
        kept = [word for word in words if word.start < fault and word.start + word.end < 2 * cut]
        return kept, [clip[cut:]]
    if len(clip) < 3 * _SHORTEST_RETRY:
        return [], [clip]
    return [], np.split(clip, [buffer.best_cut(clip, len(clip) // 3, len(clip) * 2 // 3)])


def _widened(words: Sequence[_Placed], voiced: np.ndarray) -> Iterator[_Placed]:
    """Alignment gives a mark some of the speech on either side of its pause: this takes it back."""
    for n, word in enumerate(words):
        floor = max(words[n - 1].end if n else 0, word.start - _WIDENING)
        ceiling = min(
            words[n + 1].start if n + 1 < len(words) else len(voiced), word.end + _WIDENING
        )
        before = np.flatnonzero(~voiced[floor : word.start])
        after = np.flatnonzero(~voiced[word.end : ceiling])
        start = floor + before[-1] + 1 if len(before) else word.start
        yield _Placed(word.text, int(start), word.end + (int(after[0]) if len(after) else 0))


def _timed(buffer: AudioBuffer, clip: Clip, voiced: np.ndarray, word: _Placed) -> Word:
    """Alignment stretches a word over any pause beside it: keep its longest run of speech."""
    positions = np.arange(word.start, max(word.end, word.start + 1))
    frames = clip[positions[voiced[positions]]]
    if not len(frames):
        # Just beside speech, it is misplaced. Far from any, the detector has missed it.
        for candidates in (np.flatnonzero(voiced), np.flatnonzero(clip != SILENT)):
            distances = np.abs(candidates - positions[-1])
            frames = clip[candidates[distances.argsort()[:1]]]
            if len(frames) and distances.min() <= 2 * _PAUSE:
                break
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > _PAUSE) + 1)
    run = max(reversed(runs), key=len)
    return Word(word.text, buffer.time(run[0]), buffer.time(run[-1] + 1))
