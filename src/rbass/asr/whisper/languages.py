"""Which language is spoken where. Told the wrong one, Whisper translates."""

from itertools import pairwise

import numpy as np

from rbass.asr.recogniser import SURE
from rbass.asr.whisper.model import Encoded, Whisper
from rbass.audio.buffer import AudioBuffer, Clip, frames_in

_LIKELY = 0.2
_WINDOW, _SECOND = frames_in(3), frames_in(1)
# Under this length, identification can be sure and wrong.
_LONG_ENOUGH = frames_in(5)
# No window alone rules a language out.
_LEAST_PROBABILITY = 0.01
# In log probability: of a change of language, and of one in the middle of speech.
_SWITCH_COST, _VOICING_COST = 2.0, 10.0


def likeliest(model: Whisper, encoded: Encoded) -> tuple[str, float]:
    (probabilities,) = model.languages(encoded)
    return max(probabilities.items(), key=lambda item: item[1])


def stretches(
    model: Whisper, buffer: AudioBuffer, clip: Clip, encoded: Encoded
) -> list[tuple[Clip, str]]:
    """The clip, cut where its language seems to change, with the language of each part."""
    count = round(len(clip) / _WINDOW)
    if count < 2:
        return [(clip, likeliest(model, encoded)[0])]
    starts = np.linspace(0, len(clip) - _WINDOW, count).astype(int).tolist()
    path = _best_path(model.languages(encoded, starts, _WINDOW))
    cuts, spoken = [0], path[:1]
    for (before, after), start in zip(pairwise(path), starts[1:], strict=True):
        first, last = (
            max(start - _WINDOW, cuts[-1] + _SECOND),
            min(start + _WINDOW, len(clip) - _SECOND),
        )
        if before != after and first < last:
            pauses = [
                buffer.best_cut(clip, at, min(at + _SECOND, last))
                for at in range(first, last, _SECOND)
            ]
            voicing = buffer.voicing(clip)
            costs = [_VOICING_COST * voicing[at - 5 : at + 6].mean() for at in pauses]
            evidence = _log_odds(model, encoded, [at - _WINDOW for at in pauses], before, after)
            evidence += _log_odds(model, encoded, pauses, after, before)
            cuts.append(pauses[(evidence - costs).argmax()])
            spoken.append(after)
    return list(zip(np.split(clip, cuts[1:]), spoken, strict=True))


def candidates(model: Whisper, encoded: Encoded, guess: str, usual: str) -> list[str]:
    """The languages in which to decode a stretch. Of several, the likeliest text decides."""
    if guess == usual:
        return [usual]
    (probabilities,) = model.languages(encoded)
    language = max(probabilities, key=probabilities.__getitem__)
    sure = probabilities[language] >= SURE
    if sure and (language == usual or encoded.frames >= _LONG_ENOUGH):
        return [language]
    if not sure and encoded.frames < _WINDOW:
        return [usual]
    return [usual, *sorted(x for x in {guess, language} - {usual} if probabilities[x] >= _LIKELY)]


def _best_path(windows: list[dict[str, float]]) -> list[str]:
    """The language of each window, by Viterbi's algorithm."""
    languages = sorted({max(window, key=window.__getitem__) for window in windows})
    paths: dict[str, tuple[float, list[str]]] = {language: (0, []) for language in languages}
    for window in windows:
        best, leading = max(paths.values())
        for language in languages:
            score, path = max(paths[language], (best - _SWITCH_COST, leading))
            paths[language] = score + _log(window[language]), [*path, language]
    return max(paths.values())[1]


def _log_odds(
    model: Whisper, encoded: Encoded, starts: list[int], language: str, other: str
) -> np.ndarray:
    windows = model.languages(encoded, starts, _WINDOW)
    return np.array([_log(window[language]) - _log(window[other]) for window in windows])


def _log(probability: float) -> float:
    return np.log(probability + _LEAST_PROBABILITY)
