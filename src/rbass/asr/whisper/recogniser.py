"""Transcribes each clip in its own language, and again where it went wrong."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice

import numpy as np
import regex

from rbass.asr.recogniser import BATCH, Recogniser, Transcribed
from rbass.asr.whisper import languages, retry
from rbass.asr.whisper.model import Attempt, Encoded, Placed, load, prompt_for
from rbass.asr.whisper.timing import PAUSE, timed
from rbass.audio.buffer import AudioBuffer, Clip, frames_in
from rbass.audio.vad import VOICED
from rbass.errors import InputError
from rbass.options import RecognitionOptions
from rbass.runtime.engines import cores
from rbass.text.tokens import STOP
from rbass.text.transcript import Word

_RETRIES, _BEAM = 3, 4
# A second look at a word or a cut takes this much speech on each side, padded to a short window.
_AROUND, _WORDS_AROUND, _SHORT_WINDOW_SECONDS = frames_in(3), 8, 10
_DOUBTFUL_SCORE = -0.25
_LONG_PAUSE_SECONDS = 2
# Whisper punctuates as its prompt does. These are words of most languages.
_PUNCTUATED_PROMPT = " OK, OK. Hmm?"
# What Whisper makes of a yawn or an animal, in a clip with no speech.
_GRUNT = regex.compile(r"(?i)(h*m+|[ua]h+|um+|huh)\W*")


class WhisperRecogniser(Recogniser):
    def __init__(
        self,
        model: str,
        buffer: AudioBuffer,
        options: RecognitionOptions,
        workers: int,
        careful: bool,
    ) -> None:
        super().__init__(model, buffer, options, workers, careful)
        self._prompt = prompt_for(model, options.terms)
        self._model = load(model, workers, cores() // workers, options.translate)
        self._translate = options.translate
        if options.translate and not self._model.multilingual:
            raise InputError(f"{model} knows English only, so it cannot translate")
        self._forced = options.language or (None if self._model.multilingual else "en")
        self._model.check(self.usual)
        self._identified: tuple[Clip, Encoded] | None = None
        self._bridges: dict[tuple[int, int], tuple[str, str]] = {}

    @classmethod
    def check(cls, model: str, options: RecognitionOptions) -> None:
        prompt_for(model, options.terms)

    def identify(self, clip: Clip) -> float:
        if self._forced:
            return 1.0
        self._identified = clip, self._encode(clip)
        self.usual, probability = languages.likeliest(self._model, self._identified[1])
        return probability

    def transcribe(self, clips: Sequence[Clip]) -> list[Transcribed]:
        return self._transcribe(clips, self.usual, _RETRIES)

    def join(self, parts: Iterable[Transcribed]) -> list[Word]:
        """Without a full stop that only a cut has caused."""
        words: list[Word] = []
        before = None
        for part in parts:
            if before and part.words and self.careful:
                words[-1], first = self._across(before, part)
                part = part._replace(words=[first, *part.words[1:]])
            words += part.words
            before = part if part.words else before
        return words

    def _transcribe(self, clips: Sequence[Clip], usual: str, retries: int) -> list[Transcribed]:
        stretches = [self._stretches(clip, usual) for clip in clips]
        jobs = [(encoded, each) for one in stretches for _, encoded, tried in one for each in tried]
        hypotheses = (
            hypothesis
            for batch in batched(jobs, BATCH)
            for hypothesis in self._model.decode(batch, self._prompt, forbid_repeats=not retries)
        )
        transcribed = []
        for clip, one in zip(clips, stretches, strict=True):
            parts = []
            for stretch, encoded, tried in one:
                best = max(islice(hypotheses, len(tried)), key=lambda each: each.score)
                parts += self._mended(stretch, encoded, best, retries)
            words = self.join(parts)
            if all(_GRUNT.fullmatch(word.text) for word in words):
                transcribed.append(Transcribed(clip, [], 0))
            else:
                transcribed.append(Transcribed(clip, words, parts[-1].closing))
        return transcribed

    def _stretches(self, clip: Clip, usual: str) -> list[tuple[Clip, Encoded, list[str]]]:
        """The parts of a clip that differ in language, with the languages to try for each."""
        model, whole = self._model, self._encode(clip)
        if self._forced:
            return [(clip, whole, [self._forced])]
        stretches = []
        for part, guess in languages.stretches(model, self.buffer, clip, whole):
            encoded = whole if len(part) == len(clip) else self._encode(part)
            stretches.append((part, encoded, languages.candidates(model, encoded, guess, usual)))
        if all(tried == [usual] for *_, tried in stretches):
            return [(clip, whole, [usual])]
        return stretches

    def _mended(
        self, clip: Clip, encoded: Encoded, found: Attempt, retries: int
    ) -> list[Transcribed]:
        """Where Whisper skips speech or loops, that part is cut out and transcribed again."""
        voiced = self.buffer.voicing(clip) > VOICED
        words, again = self._searched(encoded, found, voiced), list[Clip]()
        if retries and (fault := retry.first_fault(words, voiced)) is not None:
            words, again = retry.salvage(self.buffer, clip, words, fault)
        if self.careful and found.language == "en":
            words = self._with_negations(clip, encoded, words)
        kept = clip[: len(clip) - sum(map(len, again))]
        written = "en" if self._translate else found.language
        parts = list(_between_pauses(kept, words, timed(self.buffer, clip, words, written)))
        return parts + (self._transcribe(again, found.language, retries - 1) if again else [])

    def _searched(self, encoded: Encoded, found: Attempt, voiced: np.ndarray) -> list[Placed]:
        """Greedy search does badly on unclear speech, and may stop punctuating altogether."""
        words, doubtful = found.words, self.careful and found.score < _DOUBTFUL_SCORE
        for prompt, beam in (self._prompt, _BEAM), (self._prompt or _PUNCTUATED_PROMPT, 1):
            if not (words and (doubtful or retry.lacks_punctuation(words))):
                break
            other = self._model.decode([(encoded, found.language)], prompt, beam)[0].words
            sound = other and retry.first_fault(other, voiced) is None
            if sound and not retry.lacks_punctuation(other):
                words = other
            doubtful = False
        return words

    def _with_negations(self, clip: Clip, encoded: Encoded, words: list[Placed]) -> list[Placed]:
        """Where "do" may well be "don't", the speech around it is transcribed on its own."""
        words = list(words)
        for n, negated in retry.maybe_negated(words):
            texts = [word.text for word in words]
            if (
                self._model.probability(encoded, "en", "".join(texts[:n]), negated)
                < retry.PLAUSIBLE
            ):
                continue
            around = clip[max(words[n].start - _AROUND, 0) : words[n].start + _AROUND]
            second = self._second_look(around, "en", self._prompt)
            texts[n] = f"{negated} "
            same = retry.aligned(texts, [word.text for word in second])
            if n in same and same.get(n + 1) == same[n] + 1:
                words[n] = words[n]._replace(text=texts[n], confidence=second[same[n]].confidence)
        return words

    def _across(self, before: Transcribed, after: Transcribed) -> tuple[Word, Word]:
        """The words on either side of a cut, as they are written when the cut is not there."""
        last, first = before.words[-1], after.words[0]
        if (before.closed or "?" in last.text) and not first.text[0].islower():
            return last, first
        if last.language != first.language or not STOP.search(last.text):
            return last, first
        if (cut := (int(before.clip[-1]), int(after.clip[0]))) not in self._bridges:
            self._bridges[cut] = self._bridge(before, after)
        ending, opening = self._bridges[cut]
        if STOP.search(ending):
            return last, first
        if opening[0].islower():
            first = first._replace(text=first.text[0].lower() + first.text[1:])
        return last._replace(text=retry.punctuated_like(last.text, ending)), first

    def _bridge(self, before: Transcribed, after: Transcribed) -> tuple[str, str]:
        """The two words at a cut, from a transcription of the speech on both sides of it."""
        head, earlier = before.clip[-_AROUND:], before.words[-_WORDS_AROUND:]
        around = np.concatenate([head, after.clip[:_AROUND]])
        # Without the pause, only the words and their melody can end the sentence.
        silent = self.buffer.voicing(around) <= VOICED
        silent &= np.abs(np.arange(len(around)) - len(head)) < frames_in(0.5)
        around = np.delete(around, np.flatnonzero(silent)[PAUSE:-PAUSE])
        near, at = [word.text for word in (*earlier, *after.words[:_WORDS_AROUND])], len(earlier)
        # Whisper sometimes only echoes a prompt.
        for prompt in _PUNCTUATED_PROMPT, "":
            words = self._second_look(around, earlier[-1].language or self.usual, prompt)
            same = retry.aligned(near, [word.text for word in words])
            if at - 1 in same and at in same:
                return words[same[at - 1]].text, words[same[at]].text
        return near[at - 1], near[at]

    def _second_look(self, clip: Clip, language: str, prompt: str) -> list[Placed]:
        encoded = self._model.encode(self.buffer.samples(clip), _SHORT_WINDOW_SECONDS)
        return self._model.decode([(encoded, language)], prompt)[0].words

    def _encode(self, clip: Clip) -> Encoded:
        """One clip at a time, which is faster than a batch, as more stays in the CPU's cache."""
        if self._identified and self._identified[0] is clip:
            return self._identified[1]
        return self._model.encode(self.buffer.samples(clip))


def _between_pauses(clip: Clip, placed: list[Placed], words: list[Word]) -> Iterator[Transcribed]:
    """A long pause makes Whisper end a sentence as a cut does, so it is treated as one."""
    first = start = 0
    for n in range(1, len(words)):
        if words[n].start - words[n - 1].end > _LONG_PAUSE_SECONDS:
            low = max(placed[n - 1].start, start)
            if len(jumps := np.diff(clip[low : placed[n].end + 1])):
                cut = low + int(jumps.argmax()) + 1
                yield Transcribed(clip[start:cut], words[first:n], placed[n - 1].closing)
                first, start = n, cut
    yield Transcribed(clip[start:], words[first:], placed[-1].closing if placed else 0)
