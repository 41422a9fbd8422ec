"""Where the subject changes: a logistic regression judges each place between two short blocks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from rbass.summary.phrases import Floats
from rbass.text.language import rarity, stemmer
from rbass.text.tokens import words
from rbass.text.transcript import Word, join, turns_of

_BLOCK_WORDS, _MOST_BLOCKS, _MOST_TERMS = 40, 1000, 4000
_ANNOUNCES = regex.compile(
    r"\b(?:mov(?:e|ing) (?:on|to)|next|agenda|(?:go|come|turn|get)(?:ing)? (?:on )?to the"
    r"|(?:let s|let us|now|to) (?:talk about|look at|discuss)|presentations?|questions|go ahead)\b"
)
_OPENS = regex.compile(r"\b(?:okay|ok|alright|now|first|let s)\b")
_CLOSES = regex.compile(r"\b(?:thanks?|anything else|any other|that s (?:it|all))\b")
WEIGHTS = (
    -0.29, -0.27, -0.28, 0.65, -0.02, 0.12, 0.16, -0.22, 0.13, 0.14, -0.17, 0.76, 0.44, -0.45,
    0.22, 0.32, -0.03, 0.48, 0.48, -0.03, 0.72, -0.58, 1.04, -1.97, -0.99, -4.94,
)  # fmt: skip
"""Of `features`, then the intercept, as benchmarks/chapters.py fits them to QMSum."""
# Chosen on QMSum's training meetings: the least chance of a change within three blocks, and the
# least share of the input between two changes.
_LEAST_CHANCE, _SHORTEST_SHARE = 0.22, 0.12
_SHORTEST_BLOCKS = 5
# The weights know only meetings, so a talk is cut at its likeliest places, this often on average.
_TALK_CHAPTER_WORDS, _TALK_SHARE, _MOST_CHAPTERS = 1000, 0.8, 24


def chapter_starts(passages: Sequence[Sequence[Word]], language: str) -> list[int]:
    """Positions in `passages`, from 0 on."""
    firsts = block_starts(passages)
    if len(firsts) <= 2 * _SHORTEST_BLOCKS:
        return [0]
    logits = features(passages, firsts, language) @ WEIGHTS[:-1] + WEIGHTS[-1]
    spoken = Counter(word.speaker for passage in passages for word in passage)
    talk = max(spoken.values()) > _TALK_SHARE * spoken.total()
    least = round(spoken.total() / _TALK_CHAPTER_WORDS) if talk else 0
    places = peaks(1 / (1 + np.exp(-logits)), min(max(least, 1), _MOST_CHAPTERS))
    return [_announcing(passages, firsts[n], firsts[n + 1]) if n else 0 for n in places]


def block_starts(passages: Sequence[Sequence[Word]]) -> list[int]:
    offsets = np.cumsum([0, *map(len, passages)])
    size = max(_BLOCK_WORDS, offsets[-1] // _MOST_BLOCKS)
    return np.unique(offsets[:-1] // size, return_index=True)[1].tolist()


def peaks(chances: Floats, least: int = 1) -> list[int]:
    """The first block, and those at which a chapter starts: `least` in all, if they fit."""
    near, found = np.convolve(chances, np.ones(3), "same"), [0]
    gap = max(int(min(_SHORTEST_SHARE, 0.5 / least) * len(near)), _SHORTEST_BLOCKS)
    near[:_SHORTEST_BLOCKS] = near[-_SHORTEST_BLOCKS:] = 0
    while near.max() > (0 if len(found) < least else _LEAST_CHANCE):
        before = int(near.argmax()) - 1
        found.append(best := before + int(chances[before : before + 3].argmax()))
        near[max(best - gap, 0) : best + gap + 1] = 0
    return sorted(found)


def features(passages: Sequence[Sequence[Word]], firsts: Sequence[int], language: str) -> Floats:
    """A row for the start of each block."""
    spans = zip(firsts, [*firsts[1:], len(passages)], strict=True)
    blocks = [[word for each in passages[first:last] for word in each] for first, last in spans]
    said, stem, count = [words(join(each)) for each in blocks], stemmer(language), len(blocks)
    terms = [Counter(stem(w) for w in each if rarity(w, language) > 0.2) for each in said]
    counts = _matrix(terms)
    rareness = np.log((count + 1) / ((counts > 0).sum(axis=0) + 0.5))
    columns = []
    for width in 3, 8, 20:
        before, after = (np.sqrt(side) * rareness for side in _sides(counts, width))
        norms = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
        likeness = (before * after).sum(axis=1) / (norms + 1e-6)
        inner = likeness[(edge := min(width, _SHORTEST_BLOCKS)) : count - edge]
        columns.append(np.pad((inner - inner.mean()) / (inner.std() + 1e-6), edge))
    speakers = _matrix([Counter(word.speaker for word in each) for each in blocks])
    for width in 4, 15:
        before, after = (s / (s.sum(axis=1, keepdims=True) + 1e-6) for s in _sides(speakers, width))
        columns.append(np.abs(before - after).sum(axis=1))
    turns = np.log([len(turns_of((word.text, word.speaker) for word in each)) for each in blocks])
    density = 10 * counts.sum(axis=1) / speakers.sum(axis=1)
    for level in turns - turns.mean(), density - density.mean():
        columns += [level, *(side / 4 for side in _sides(level, 4))]
    for cue in _ANNOUNCES, _OPENS, _CLOSES:
        found = np.sqrt([len(cue.findall(" ".join(each))) for each in said])
        columns += [found, np.pad(found, 1)[:-2], np.pad(found, 1)[2:]]
    place = np.arange(count)
    columns += [
        place / count,
        (place / count) ** 2,
        np.exp(-place / 4),
        np.exp((place - count) / 8),
    ]
    return np.column_stack([*columns, np.full(count, np.log(count) - 5)])


def _matrix(rows: Sequence[Counter]) -> Floats:
    holders = Counter(key for row in rows for key in row)
    columns = {key: n for n, (key, _) in enumerate(holders.most_common(_MOST_TERMS))}
    matrix = np.zeros((len(rows), len(columns)))
    for number, row in enumerate(rows):
        for key in row.keys() & columns.keys():
            matrix[number, columns[key]] = row[key]
    return matrix


def _sides(values: Floats, width: int) -> tuple[Floats, Floats]:
    """The sums of the `width` rows before each row, and of as many from it on."""
    sums, rows = np.cumulative_sum(values, axis=0, include_initial=True), np.arange(len(values))
    starts, ends = np.maximum(rows - width, 0), np.minimum(rows + width, len(rows))
    return sums[rows] - sums[starts], sums[ends] - sums[rows]


def _announcing(passages: Sequence[Sequence[Word]], first: int, last: int) -> int:
    texts = {n: " ".join(words(join(passages[n]))) for n in range(first, last)}
    return next((n for cue in (_ANNOUNCES, _OPENS) for n in texts if cue.search(texts[n])), first)
