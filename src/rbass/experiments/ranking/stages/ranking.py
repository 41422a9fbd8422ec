"""Fits two logistic regressions: which phrases a summary has, and which passages are filler."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain, pairwise
from operator import and_, or_
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rbass.errors import InputError
from rbass.experiments.ranking.documents import Document, read_documents
from rbass.experiments.ranking.pipeline import RankingParams
from rbass.storage.files import write_json
from rbass.summary.phrases import KINDS, Phrases
from rbass.text.language import stemmer, terms
from rbass.text.tokens import words
from rbass.workflow.job import Job

_FEW_TERMS = 3
Rows = tuple[np.ndarray, Any, list[bool]]
"""The features, the counts of all the document's stems (sparse), and the labels."""


def run(job: Job, corpus: Path, ranking: RankingParams) -> None:
    corpora = [
        [(Phrases(list(map(words, each.texts)), "en"), each) for each in documents]
        for documents in read_documents(corpus, "train").values()
    ]
    shares = []
    for documents in corpora:
        counts = Counter(stem for phrases, _ in documents for stem in dict.fromkeys(phrases.stems))
        shares.append(Counter({stem: count / len(documents) for stem, count in counts.items()}))
    # A word's own weight in a phrase would favour one corpus's subjects, unless all of them use it.
    common = sorted(stem for stem, _ in reduce(and_, shares).most_common(ranking.common_words))
    spoken = sorted(stem for stem, _ in reduce(or_, shares).most_common(ranking.filler_words))
    everything = list(chain(*corpora))
    example = everything[0][0]
    weights = {
        "phrases": _fit(_phrase_rows, everything, common, list(example.columns), (len(KINDS),)),
        "sentences": _fit(_passage_rows, everything, spoken, list(example.of_sentences), ()),
    }
    write_json(job.out / "ranking.json", weights)


def _fit(
    rows: Callable[[Phrases, Document], Rows],
    documents: Sequence[tuple[Phrases, Document]],
    common: list[str],
    names: list[str],
    shape: tuple[int, ...],
) -> dict[str, Any]:
    tables, labels, places = [], list[bool](), {stem: n for n, stem in enumerate(common)}
    for phrases, document in documents:
        features, stems, expected = rows(phrases, document)
        known = [(n, places[stem]) for n, stem in enumerate(phrases.stems) if stem in places]
        size = len(phrases.stems) + 1, len(common)
        choice = sparse.csr_array((np.ones(len(known)), np.reshape(known, (-1, 2)).T), size)
        tables.append(sparse.hstack([sparse.csr_array(features), stems @ choice]))
        labels += expected
    if len(set(labels)) < 2:
        raise InputError("corpus: the summaries take up all of their transcripts, or none")
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    (found,) = model.fit(sparse.vstack(tables), labels).coef_.round(2)
    features, habits = np.split(found, [len(found) - len(common)])
    return {
        "features": dict(zip(names, features.reshape(-1, *shape).tolist(), strict=True)),
        "english": dict(zip(common, habits.tolist(), strict=True)),
    }


def _phrase_rows(phrases: Phrases, document: Document) -> Rows:
    stems, count = [*phrases.stems, None], len(phrases.kind)
    said = list(map(stemmer("en"), words(document.summaries[0])))
    wanted = {*pairwise(said), *((stem, None) for stem in said)}
    kinds = np.eye(len(KINDS))[phrases.kind]
    places = np.tile(np.arange(count), 2), np.concatenate([phrases.first, phrases.second])
    return (
        np.hstack([kinds * column[:, None] for column in phrases.columns.values()]),
        sparse.csr_array((np.ones(2 * count), places), (count, len(stems))),
        [
            (stems[a], stems[b]) in wanted
            for a, b in zip(phrases.first, phrases.second, strict=True)
        ],
    )


def _passage_rows(phrases: Phrases, document: Document) -> Rows:
    """A passage has substance if a few of its terms are in the summaries or the answers."""
    references = *document.summaries, *document.answers
    wanted = {term for text in references for term in terms(text, "en")}
    stems, sentences, shares = phrases.stem_shares
    size = len(document.passages), len(phrases.stems) + 1
    return (
        np.column_stack(list(phrases.of_sentences.values())),
        sparse.csr_array((shares, (sentences, stems)), size),
        [len(wanted.intersection(terms(text, "en"))) >= _FEW_TERMS for text in document.texts],
    )
