"""Fits the default sentence ranking, and compares it with lead-k and TextRank.

python benchmarks/ranking.py fit DATA     # the weights, from the training splits
python benchmarks/ranking.py val DATA     # or `test`; DATA holds how2/ and qmsum/
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
import sentencex
from qmsum import read_meetings
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rbass.experiments.study import textrank
from rbass.metrics.bootstrap import intervals
from rbass.metrics.rouge import rouge
from rbass.storage.files import read_lines, write_json
from rbass.summary.passages import passages
from rbass.summary.phrases import KINDS, WEIGHTS, Phrases
from rbass.summary.ranking import Ranking
from rbass.summary.select import choose
from rbass.text.language import stemmer
from rbass.text.tokens import words
from rbass.text.transcript import Transcript, Word

Document = tuple[list[str], list[str]]
"""Sentences, and reference summaries."""
HOW2_TRAINING_VIDEOS = 3000
COMMON = 300
# In words and in sentences: near the mean length of each corpus's training summaries.
LENGTHS = {"how2": (32, 2), "qmsum": (110, 5)}


def how2(data: Path, split: str) -> Iterator[Document]:
    name, limit = ("train-00", HOW2_TRAINING_VIDEOS) if split == "train" else (split, None)
    for video in islice(map(json.loads, read_lines(data / f"how2/{name}.jsonl.gz")), limit):
        yield [each for each in video["sentences"] if words(each)], [video["summary"]]


def qmsum(data: Path, split: str) -> Iterator[Document]:
    for meeting in read_meetings(data / "qmsum", split):
        sentences = [
            each.strip() for turn in meeting.turns for each in sentencex.segment("en", turn)
        ]
        yield [each for each in sentences if words(each)], meeting.summaries


CORPORA = {"how2": how2, "qmsum": qmsum}


def fit(data: Path) -> None:
    """Only words that are common in both get a weight of their own."""
    corpora = [
        [(Phrases([words(s) for s in text], "en"), given[0]) for text, given in read(data, "train")]
        for read in CORPORA.values()
    ]
    shares = []
    for corpus in corpora:
        counts = Counter(stem for phrases, _ in corpus for stem in set(phrases.stems))
        shares.append(Counter({stem: count / len(corpus) for stem, count in counts.items()}))
    common = {stem: n for n, (stem, _) in enumerate((shares[0] & shares[1]).most_common(COMMON))}
    tables, labels = zip(*(_rows(*each, common) for each in chain(*corpora)), strict=True)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    (found,) = model.fit(sparse.vstack(tables), np.concatenate(labels)).coef_.round(2)
    names = corpora[0][0][0].columns
    weights = {
        "features": dict(zip(names, found[:-COMMON].reshape(-1, len(KINDS)).tolist(), strict=True)),
        "english": dict(sorted(zip(common, found[-COMMON:].tolist(), strict=True))),
    }
    write_json(Path(str(WEIGHTS)), weights)


def _rows(phrases: Phrases, summary: str, common: dict[str, int]) -> tuple[sparse.sparray, list]:
    stems = [*phrases.stems, None]
    said = list(map(stemmer("en"), words(summary)))
    wanted = {*pairwise(said), *((stem, None) for stem in said)}
    count, kinds = len(phrases.kind), np.eye(len(KINDS))[phrases.kind]
    numbers = np.array([common.get(stem, COMMON) for stem in stems])
    sides = np.concatenate([numbers[phrases.first], numbers[phrases.second]])
    places = np.tile(np.arange(count), 2), sides
    own = sparse.csr_array((np.ones(2 * count), places), (count, COMMON + 1))[:, :COMMON]
    by_kind = np.hstack([kinds * column[:, None] for column in phrases.columns.values()])
    pairs = zip(phrases.first, phrases.second, strict=True)
    labels = [(stems[first], stems[second]) in wanted for first, second in pairs]
    return sparse.hstack([sparse.csr_array(by_kind), own]), labels


def extract(sentences: Sequence[str], order: Iterable[int], limit: int | None = None) -> str:
    """The best sentences in their own order, the last chosen cut to make `limit` words."""
    taken, left = {}, sys.maxsize if limit is None else limit
    for position in order:
        taken[position] = words(sentences[position])[:left]
        if not (left := left - len(taken[position])):
            break
    return " ".join(word for position in sorted(taken) for word in taken[position])


def _ranked(sentences: Sequence[str], limit: int) -> tuple[list[int], list[int]]:
    """The sentences of the best passages, and those of a summary of the default length."""
    units = passages([[Word(each, 0, 0)] for each in sentences], Transcript([], "en"))
    ours = Ranking([" ".join(sentences[n] for n in unit.sentences) for unit in units], "en")
    quotable = [unit.quotable for unit in units]
    best = islice((each for each in ours if quotable[each] or not any(quotable)), limit)
    order, chosen = (
        [n for each in found for n in units[each].quoted]
        for found in (best, choose(ours, units, sentences, None, None))
    )
    return order, chosen


def compare(data: Path, split: str) -> None:
    print("corpus,documents,length,system,words,rouge_1,rouge_l,rouge_2,low,high,gain,low,high")
    for corpus, read in CORPORA.items():
        documents = list(read(data, split))
        limit, count = LENGTHS[corpus]
        texts: dict[str, dict[str, list[str]]] = {}
        for sentences, _ in documents:
            ours, chosen = _ranked(sentences, limit)
            default = len(words(extract(sentences, chosen)))
            for system, order in (
                ("rbass", ours),
                ("lead", list(range(len(sentences)))),
                ("textrank", textrank.ranking(sentences)),
            ):
                for length, text in (
                    ("default", extract(sentences, order, default)),
                    (f"{limit} words", extract(sentences, order, limit)),
                    (f"{count} sentences", extract(sentences, order[:count])),
                ):
                    texts.setdefault(length, {}).setdefault(system, []).append(text)
        references = [given for _, given in documents]
        for length, systems in texts.items():
            scores = {name: rouge(each, references, stem=True) for name, each in systems.items()}
            for system, score in scores.items():
                gain = np.subtract(scores["rbass"]["rouge_2"], score["rouge_2"])
                own, paired = intervals([score["rouge_2"], gain], 2000, 0)
                figures = [np.mean([len(text.split()) for text in systems[system]])]
                figures += [np.mean(score[name]) for name in ("rouge_1", "rouge_l", "rouge_2")]
                cells = [f"{figure:.2f}" for figure in (*figures, *own, gain.mean(), *paired)]
                print(corpus, len(documents), length, system, *cells, sep=",")


if __name__ == "__main__":
    task, folder = sys.argv[1], Path(sys.argv[2])
    fit(folder) if task == "fit" else compare(folder, task)
