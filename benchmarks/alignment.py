"""How many words lie in the block where they are spoken, spread evenly and aligned.

The true times of synthetic speech are eSpeak NG's own. Those of human speech come from another
method than rbass's: CTC forced alignment with wav2vec2, within each turn where its times are known.
Usage: python benchmarks/alignment.py DATA WORK
DATA holds consultations/, speakers/, speech/ and hungarian/. WORK keeps the audio and what was
recognised, so that a second run is quick.
"""

import ctypes
import re
import sys
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import soundfile

from rbass.audio.decode import SAMPLE_RATE, read_audio
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.espeak import Speaker
from rbass.corpus.problems import Problems
from rbass.corpus.records import Recording, Segment
from rbass.corpus.timing import Timer
from rbass.params import BlockParams, CorpusParams
from rbass.storage.files import read_json, read_jsonl, write_json

CTC_MODEL = "facebook/wav2vec2-base-960h"
CTC_HOP = 320
BLOCKS = BlockParams(seconds=10)


class Turn(NamedTuple):
    text: str
    start: float
    end: float
    middles: list[float]
    """The true time of each word."""


@cache
def ctc_model():
    from transformers import AutoModelForCTC, AutoTokenizer

    return AutoModelForCTC.from_pretrained(CTC_MODEL).eval(), AutoTokenizer.from_pretrained(
        CTC_MODEL
    )


def ctc_middles(samples: np.ndarray, text: str) -> list[float]:
    import torch
    from torchaudio.functional import forced_align, merge_tokens
    from unicode_rbnf import RbnfEngine

    model, tokenizer = ctc_model()
    step, margin = 15 * SAMPLE_RATE, SAMPLE_RATE
    padded, scores = np.pad(samples, margin), []
    for start in range(0, len(samples), step):
        window = torch.from_numpy(padded[start : start + step + 2 * margin])
        with torch.inference_mode():
            logits = model(((window - window.mean()) / (window.std() + 1e-7))[None]).logits[0]
        scores.append(logits[margin // CTC_HOP :][: step // CTC_HOP].log_softmax(-1))
    numbers, vocabulary = RbnfEngine.for_language("en"), tokenizer.get_vocab()
    tokens, owners = [], []
    for number, word in enumerate(text.split()):
        spelt = re.sub(r"\d+", lambda digits: numbers.format_number(int(digits[0])).text, word)
        letters = re.sub(r"[^A-Z']", "", re.sub(r"^OK\b", "OKAY", spelt.upper())) or "'"
        tokens += [vocabulary[letter] for letter in f"{letters}|"]
        owners += [number] * len(letters) + [-1]
    emissions = torch.cat(scores)[None, : len(samples) // CTC_HOP + 2]
    path, path_scores = forced_align(emissions, torch.tensor([tokens]))
    frames = np.array(
        [(span.start + span.end) / 2 for span in merge_tokens(path[0], path_scores[0])]
    )
    seconds, owned = frames * CTC_HOP / SAMPLE_RATE, np.array(owners)
    return [float(np.median(seconds[owned == number])) for number in range(len(text.split()))]


class TimingSpeaker(Speaker):
    class Event(ctypes.Structure):
        """speak_lib.h's espeak_EVENT. Type 0 ends a list, and type 1 starts a word."""

        _fields_ = (
            *((name, ctypes.c_int) for name in ("type", "id", "at", "length", "ms", "sample")),
            *((name, ctypes.c_void_p) for name in ("user_data", "name")),
        )

    def timed(self, text: str, pace: int) -> tuple[np.ndarray, list[float]]:
        self.starts = {0: 0.0}
        samples = self.say(text, pace)
        marks = self.starts | {len(text): len(samples) / SAMPLE_RATE}
        middles = [(word.start() + word.end()) / 2 for word in re.finditer(r"\S+", text)]
        return samples, np.interp(middles, *zip(*sorted(marks.items()), strict=True)).tolist()

    def _collect(self, address, count, events):
        for event in ctypes.cast(events, ctypes.POINTER(self.Event)):
            if not event.type:
                break
            if event.type == 1:
                self.starts.setdefault(event.at - 1, event.ms / 1000)
        return super()._collect(address, count, events)


def samples_of(path: Path) -> np.ndarray:
    return np.concatenate(list(read_audio(path)))


def joined(path: Path, parts: Iterable[tuple[str, np.ndarray, list[float]]]) -> list[Turn]:
    """Writes the parts with pauses between them: most of about a second, and some of 5 to 20."""
    random, turns = Random(0), []
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1) as file:
        for text, samples, middles in parts:
            pause = random.uniform(5, 20) if random.random() < 0.08 else random.uniform(0.1, 1.5)
            file.write(np.zeros(round(pause * SAMPLE_RATE)))
            start = file.frames / SAMPLE_RATE
            file.write(samples.clip(-1, 1))
            turns.append(Turn(text, start, file.frames / SAMPLE_RATE, [start + t for t in middles]))
    return turns


def voiced(texts: Iterable[str], language: str) -> Iterator[tuple[str, np.ndarray, list[float]]]:
    speaker, random = TimingSpeaker(), Random(0)
    for number, text in enumerate(texts):
        speaker.set_voice(f"{language}+{('m3', 'f2')[number % 2]}", 50)
        yield text, *speaker.timed(text, random.randint(130, 190))


def turns_in(path: Path) -> list[str]:
    return [" ".join(turn.split()) for turn in re.split(r"(?m)^[DP]:", path.read_text())[1:]]


def consultation(audio: Path) -> list[Turn]:
    """The turns' times are not known, so they are those of their words."""
    texts = turns_in(audio.with_suffix(".txt"))
    middles = iter(ctc_middles(samples_of(audio), " ".join(texts)))
    times = [[next(middles) for _ in text.split()] for text in texts]
    return [Turn(text, at[0], at[-1], at) for text, at in zip(texts, times, strict=True)]


def meeting(audio: Path) -> list[Turn]:
    samples, turns = samples_of(audio), []
    for turn in read_json(audio.with_suffix(".json"))["turns"]:
        text, start, end = turn["text"], turn["start"], turn["end"]
        middles = ctc_middles(samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)], text)
        turns.append(Turn(text, start, end, [start + t for t in middles]))
    return turns


def audiobooks(folder: Path) -> Iterator[tuple[str, np.ndarray, list[float]]]:
    for line in read_jsonl(folder / "manifest.jsonl"):
        if "test-other" in line["audio"]:
            samples = samples_of(folder / line["audio"])
            yield line["text"], samples, ctc_middles(samples, line["text"])


def recordings(data: Path, work: Path) -> Iterator[tuple[str, Path, list[Turn]]]:
    consultations = sorted((data / "consultations").glob("*.mp3"))
    dialogue = [turn for path in consultations[:3] for turn in turns_in(path.with_suffix(".txt"))]
    hungarian = (data / "hungarian/test.txt").read_text(encoding="utf-8").splitlines()[:50]
    for name, audio, make in [
        ("meeting", data / "speakers/ES2004a-excerpt.flac", meeting),
        ("synthetic dialogue", work / "en.flac", lambda to: joined(to, voiced(dialogue, "en-us"))),
        ("synthetic Hungarian", work / "hu.flac", lambda to: joined(to, voiced(hungarian, "hu"))),
        ("audiobooks", work / "books.flac", lambda to: joined(to, audiobooks(data / "speech"))),
        *(("consultations", path, consultation) for path in consultations),
    ]:
        if not (saved := work / f"{audio.stem}.json").exists():
            write_json(saved, make(audio))
        yield name, audio, [Turn(*turn) for turn in read_json(saved)]


def words_in_place(recording: Recording, turns: list[Turn], frames: int) -> int:
    """Fails if a word is lost or changed."""
    assert recording.text == " ".join(turn.text for turn in turns)
    # Each word is replaced by its number, so that it is not mistaken for another of its spelling.
    numbers, numbered = count(), recording.model_copy(deep=True)
    for segment in numbered.transcript:
        labels = [f"{next(numbers)} " for _ in segment.text.split()]
        segment.text = "".join(labels)
        if segment.word_times:
            times = zip(labels, segment.word_times, strict=True)
            segment.word_times = [(label, start, end) for label, (_, start, end) in times]
    pieces = cut_blocks(numbered, frames, BLOCKS)
    found = sorted((int(word), n) for n, piece in enumerate(pieces) for word in piece.text.split())
    middles = [middle for turn in turns for middle in turn.middles]
    return sum(
        block == min(middle // BLOCKS.seconds, len(pieces) - 1)
        for (_, block), middle in zip(found, middles, strict=True)
    )


def most_in_order(turns: list[Turn]) -> int:
    """The most words that can lie in their blocks if none leaves its place in the transcript."""
    ends: list[float] = []
    for block in (middle // BLOCKS.seconds for turn in turns for middle in turn.middles):
        length = bisect_right(ends, block)
        ends[length : length + 1] = [block]
    return len(ends)


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    timer = Timer(CorpusParams(path=str(data)), BLOCKS.seconds, Path(), work / "recognised")
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for name, audio, turns in recordings(data, work):
        frames = len(samples_of(audio)) * 100 // SAMPLE_RATE
        total = totals[name]
        total.update(frames=frames, words=sum(len(turn.middles) for turn in turns))
        total["most_in_order"] += most_in_order(turns)
        for given, segments in {
            "untimed": [Segment(text=turn.text) for turn in turns],
            "turns": [Segment(text=turn.text, start=turn.start, end=turn.end) for turn in turns],
        }.items():
            recording = Recording(id=name, split="test", audio=str(audio), transcript=segments)
            total[f"{given}_spread"] += words_in_place(recording, turns, frames)
            started = time.process_time()
            timer.time(name, recording, Problems())
            total["cpu_seconds"] += time.process_time() - started
            total[f"{given}_aligned"] += words_in_place(recording, turns, frames)
    shares = [f"{given}_{how}" for given in ("untimed", "turns") for how in ("spread", "aligned")]
    shares.append("most_in_order")
    print("speech", "minutes", "words", *shares, "cpu_seconds", sep=",")
    for name, total in totals.items():
        figures = (f"{100 * total[each] / total['words']:.1f}" for each in shares)
        size = f"{total['frames'] / 6000:.1f}", total["words"]
        print(name, *size, *figures, round(total["cpu_seconds"]), sep=",")


if __name__ == "__main__":
    main(*(Path(each).resolve() for each in sys.argv[1:]))
