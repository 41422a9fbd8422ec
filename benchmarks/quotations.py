"""The WER of summaries, and of `rbass transcribe` on the same passages, against human transcripts.

Usage: python benchmarks/quotations.py RECORDINGS WORK > benchmarks/results/quotations.csv

RECORDINGS holds NAME.mp3 beside NAME.txt, whose turns may start with a letter and a colon.
Results are kept in WORK, so a run that was stopped goes on where it was.
"""

import json
import re
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import jiwer

import rbass
from rbass.metrics.spoken import spoken

FILLER = re.compile(r"u+[hm]+|m+h*m*|h+m+|ah|er|oh|huh")
SPELLING = {"ok": "okay", "alright": "all right", "gonna": "going to", "wanna": "want to"}
COLUMNS = "words transcript_wer quoted_words summary_wer transcript_wer_on_passages".split()  # noqa: SIM905


def result(command: str, audio: Path, work: Path) -> dict:
    if not (saved := work / f"{audio.stem}.{command}.json").exists():
        partial = saved.with_suffix(".partial")
        partial.write_text(json.dumps(getattr(rbass, command)(audio).to_dict()))
        partial.rename(saved)
    return json.loads(saved.read_text())


def normalised(written: list[list[str]]) -> list[tuple[str, int]]:
    """Without fillers or repeats, each with the position of the written word that it is from."""
    said = [
        (part, n)
        for n, tokens in enumerate(written)
        for token in tokens
        if not FILLER.fullmatch(token)
        for part in SPELLING.get(token, token).split()
    ]
    return [next(same) for _, same in groupby(said, lambda pair: pair[0])]


def compare(reference: list[tuple[str, int]], hypothesis: list[tuple[str, int]]):
    return jiwer.process_words(*(" ".join(w for w, _ in each) for each in (reference, hypothesis)))


def errors(reference: list[tuple[str, int]], hypothesis: list[tuple[str, int]]) -> int:
    counts = compare(reference, hypothesis)
    return counts.substitutions + counts.deletions + counts.insertions


def count(audio: Path, work: Path) -> Counter:
    words = result("transcribe", audio, work)["words"]
    sentences = result("summarize", audio, work)["sentences"]
    human = re.sub(r"(?m)^[A-Z]:", "", audio.with_suffix(".txt").read_text()).split()
    texts = [human, [word["word"] for word in words], *(s["text"].split() for s in sentences)]
    reference, transcript, *quoted = map(normalised, spoken("en", *texts))

    # Where each word of the transcript stands in the reference, which has no times.
    places = [
        (chunk.ref_start_idx + n, chunk.ref_start_idx + n + 1)
        if chunk.type != "insert"
        else (chunk.ref_start_idx, chunk.ref_start_idx)
        for chunk in compare(reference, transcript).alignments[0]
        for n in range(chunk.hyp_end_idx - chunk.hyp_start_idx)
    ]
    middles = [(words[n]["start"] + words[n]["end"]) / 2 for _, n in transcript]
    counts = Counter(words=len(reference), transcript_wer=errors(reference, transcript))
    for sentence, quotation in zip(sentences, quoted, strict=True):
        inside = [
            n for n, time in enumerate(middles) if sentence["start"] <= time <= sentence["end"]
        ]
        passage = reference[places[inside[0]][0] : places[inside[-1]][1]] if inside else []
        counts["quoted_words"] += len(passage)
        counts["summary_wer"] += errors(passage, quotation)
        counts["transcript_wer_on_passages"] += errors(passage, [transcript[n] for n in inside])
    return counts


def row(name: str, counts: Counter) -> str:
    cells = [name]
    for column in COLUMNS:
        if column.endswith("words"):
            cells.append(str(total := counts[column]))
        else:
            cells.append(f"{100 * counts[column] / total:.2f}")
    return ",".join(cells)


if __name__ == "__main__":
    recordings, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    print("recording", *COLUMNS, sep=",")
    pooled = Counter()
    for audio in sorted(recordings.glob("*.mp3")):
        pooled.update(counts := count(audio, work))
        print(row(audio.stem, counts), flush=True)
    print(row("all", pooled))
