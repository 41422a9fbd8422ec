"""How well `rbass summarize` finds the ends of sentences in text without punctuation.

Usage: python benchmarks/sentence_ends.py iwslt2011/test2011 > benchmarks/results/sentence-ends.csv
"""

import sys
from itertools import accumulate
from pathlib import Path

from rbass.experiments.study.text_files import read_text_file
from rbass.text.sentences import split
from rbass.text.transcript import Transcript, Word

if __name__ == "__main__":
    gold, _ = read_text_file(Path(sys.argv[1]))
    ends, words = set(gold.sentence_ends), [Word(f"{word} ", 0, 0) for word in gold.words]
    found = {
        "rbass": set(accumulate(map(len, split(Transcript(words, "en", timed=False))))),
        "even": set(range(0, len(words), round(len(words) / len(ends)))),
    }
    print("system,precision,recall,f1")
    for name, cuts in found.items():
        right = 100 * len(cuts & ends)
        figures = right / len(cuts), right / len(ends), 2 * right / (len(cuts) + len(ends))
        print(name, *(f"{figure:.1f}" for figure in figures), sep=",")
