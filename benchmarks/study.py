"""Times TextRank and the punctuator on inputs of growing size, and scores the measures on STS-B.

python benchmarks/study.py PUNCTUATED_CORPUS PUNCTUATOR_BUNDLE STSB_CSV
"""

import csv
import sys
import time
from pathlib import Path

from scipy.stats import spearmanr

from rbass.experiments.study.corpus import extra_text
from rbass.experiments.study.params import SimilarityParams
from rbass.experiments.study.similarity import measure
from rbass.experiments.study.textrank import textrank
from rbass.metrics.spoken import spoken_words
from rbass.nn.device import Runtime
from rbass.punctuation.labels import PunctuatedText
from rbass.punctuation.punctuator import Punctuator
from rbass.runtime.allocator import reuse_freed_memory


def seconds(function, argument):
    started = time.perf_counter()
    function(argument)
    return time.perf_counter() - started


def main(corpus, bundle, stsb):
    reuse_freed_memory()
    text = PunctuatedText.join(source.gold for source in extra_text(corpus))
    sentences = [sentence.text for sentence in text.sentences()]
    for count in (1_000, 10_000, 100_000):
        part = sentences[:count]
        print(f"TextRank, {len(part):,} sentences: {seconds(textrank, part):.2f} s")

    punctuator = Punctuator.load(bundle)
    punctuator.punctuate(text[:1000])
    for count in (1_000, 2_000, 4_000, 8_000):
        part = text[:count]
        print(f"punctuator, {len(part):,} words: {seconds(punctuator.punctuate, part):.1f} s")

    with stsb.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    spoken = [words for row in rows for words in spoken_words("en", *row[:2])]
    pairs = [(position, position + 1) for position in range(0, len(spoken), 2)]
    scores = measure(spoken, pairs, SimilarityParams(), "en", Runtime.choose("auto"))
    for name, values in scores.items():
        correlation = spearmanr(values, [float(row[2]) for row in rows]).statistic
        print(f"STS-B, {name}: Spearman {100 * correlation:.1f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
