"""How well and how fast rbass and senko tell who speaks. Neither is told how many do.

Usage: python benchmarks/speakers.py DATA WORK > benchmarks/results/speakers.csv

It needs `pip install senko pyannote.metrics`. DATA holds consultations/NAME.mp3 beside NAME.txt,
whose turns start with a letter and a colon, and speakers/NAME.flac with the turns in clips.rttm
or NAME.json. Transcriptions are kept in WORK.
"""

import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import senko
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate
from quotations import compare, normalised, result
from scipy.optimize import linear_sum_assignment

from rbass.audio.buffer import AudioBuffer
from rbass.audio.decode import SAMPLE_RATE, read_audio
from rbass.metrics.spoken import spoken
from rbass.options import RecognitionOptions
from rbass.speakers.labels import Speakers
from rbass.text.transcript import Word

COLLAR_SECONDS = 0.5
"""In all, around each true boundary. Speech that overlaps is scored."""
GAP_SECONDS = 4
"""A pause up to this long lies inside a turn, as in senko's output."""


def annotation(turns) -> Annotation:
    found = Annotation()
    for n, (start, end, speaker) in enumerate(turns):
        found[Segment(start, end), n] = speaker
    return found


def ours(samples: np.ndarray, words: list[Word]) -> tuple[list[str], Annotation]:
    with AudioBuffer() as buffer:
        list(buffer.fill([samples]))
        words = Speakers(buffer, RecognitionOptions(speakers=True)).find(words)
    turns = []
    for word in words:
        goes_on = (
            turns and turns[-1][2] == word.speaker and word.start - turns[-1][1] <= GAP_SECONDS
        )
        turns.append((turns.pop()[0] if goes_on else word.start, word.end, word.speaker))
    return [word.speaker for word in words], annotation(turns)


def theirs(samples: np.ndarray, words: list[Word]) -> tuple[list[str], Annotation]:
    """A word goes to the turn that it overlaps most, or else to the nearest."""
    found = (DIARIZER.diarize_samples(samples) or {}).get("merged_segments", [])
    turns = [(each["start"], each["end"], each["speaker"]) for each in found] or [(0, 0, "none")]
    nearest = (max(turns, key=lambda t: min(t[1], w.end) - max(t[0], w.start)) for w in words)
    return [speaker for *_, speaker in nearest], annotation(turns)


def word_pairs(text: str, words: list[Word]) -> list[tuple[str, int]]:
    """The true speaker and the position of each recognised word that lines up with a true one."""
    turns = re.split(r"(?m)^([A-Z]):", text)[1:]
    pairs = zip(turns[::2], turns[1::2], strict=True)
    speakers, human = zip(
        *((who, word) for who, turn in pairs for word in turn.split()), strict=True
    )
    reference, heard = map(normalised, spoken("en", human, [word.text.strip() for word in words]))
    return [
        (speakers[reference[chunk.ref_start_idx + n][1]], heard[chunk.hyp_start_idx + n][1])
        for chunk in compare(reference, heard).alignments[0]
        if chunk.type in ("equal", "substitute")
        for n in range(chunk.hyp_end_idx - chunk.hyp_start_idx)
    ]


def right_words(pairs: list[tuple[str, int]], labels: list[str]) -> int:
    counts = Counter((true, labels[n]) for true, n in pairs)
    table = np.array([[counts[a, b] for b in set(labels)] for a in {true for true, _ in pairs}])
    return table[linear_sum_assignment(table, maximize=True)].sum()


def true_turns(audio: Path) -> Annotation:
    if (own := audio.with_suffix(".json")).exists():
        turns = json.loads(own.read_text())["turns"]
        return annotation((each["start"], each["end"], each["speaker"]) for each in turns)
    return load_rttm(audio.with_name("clips.rttm"))[audio.stem]


def measure(audio: Path, work: Path, system) -> tuple[Counter, str]:
    found = result("transcribe", audio, work)["words"]
    words = [Word(f"{each['word']} ", each["start"], each["end"]) for each in found]
    samples = np.concatenate(list(read_audio(audio, 1, 10, print))).clip(-1, 1)
    started = time.perf_counter()
    labels, turns = system(samples, words)
    counts = Counter(seconds=time.perf_counter() - started)
    if audio.suffix == ".mp3":
        pairs = word_pairs(audio.with_suffix(".txt").read_text(), words)
        counts.update(total=len(pairs), wrong=len(pairs) - right_words(pairs, labels))
        true = len({speaker for speaker, _ in pairs})
    else:
        whole = Timeline([Segment(0, len(samples) / SAMPLE_RATE)])
        errors = DiarizationErrorRate(COLLAR_SECONDS)(true_turns(audio), turns, True, uem=whole)
        wrong = errors["confusion"] + errors["missed detection"] + errors["false alarm"]
        counts.update(total=errors["total"], wrong=wrong, confused=errors["confusion"])
        true = len(true_turns(audio).labels())
    return counts, f"{true},{len(set(labels))}"


def row(name: str, system: str, counts: Counter, speakers: str = ",") -> str:
    error = 100 * counts["wrong"] / counts["total"]
    confusion = f"{100 * counts['confused'] / counts['total']:.2f}" if "confused" in counts else ""
    return f"{name},{system},{speakers},{error:.2f},{confusion},{counts['seconds']:.2f}"


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    DIARIZER = senko.Diarizer(device="cpu", warmup=False)
    # Both load their models, and run once, before they are timed.
    for system in ours, theirs:
        measure(min(data.glob("speakers/*.flac")), work, system)
    print("recording,system,speakers,found,error_pct,confusion_pct,seconds")
    for folder, suffix in ("consultations", "mp3"), ("speakers", "flac"):
        pooled = {"rbass": Counter(), "senko": Counter()}
        for audio in sorted((data / folder).glob(f"*.{suffix}")):
            for name, system in ("rbass", ours), ("senko", theirs):
                counts, speakers = measure(audio, work, system)
                pooled[name].update(counts)
                print(row(audio.stem, name, counts, speakers), flush=True)
        for name, counts in pooled.items():
            print(row(f"all {folder}", name, counts))
