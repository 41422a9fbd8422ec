"""Voices the demo's scripts, one sentence to each three seconds."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import batched, chain
from pathlib import Path

import joblib
import numpy as np
import soundfile

from rbass.audio.decode import SAMPLE_RATE
from rbass.corpus.demo.scripts import SECONDS, recording_of, write_script
from rbass.corpus.espeak import Speaker
from rbass.corpus.records import SPLITS, Recording, Segment, Split

_SLOT = SECONDS * SAMPLE_RATE
_VOICES = [
    f"{accent}+{variant}"
    for accent in ("en-us", "en")
    for variant in ("m1", "m3", "m7", "f1", "f2", "f4")
]
_RECORDINGS_PER_PROCESS = 100


def generate(folder: Path, split: Split, count: int, seed: int) -> Iterator[Recording]:
    """Writes audio under `folder`, to which the recordings' paths are relative."""
    (folder / "audio").mkdir(exist_ok=True)
    shares = batched(range(count), _RECORDINGS_PER_PROCESS)
    # A fresh process for each share, or the synthesiser's state would depend on scheduling.
    with ProcessPoolExecutor(joblib.cpu_count(), max_tasks_per_child=1) as pool:
        yield from chain.from_iterable(pool.map(partial(_record_all, folder, split, seed), shares))


def _record_all(folder: Path, split: Split, seed: int, numbers: tuple[int, ...]) -> list[Recording]:
    speaker = Speaker()
    return [_record(speaker, folder, split, seed, number) for number in numbers]


def _record(speaker: Speaker, folder: Path, split: Split, seed: int, number: int) -> Recording:
    name, random = recording_of(split, number, seed)
    sentences, summary = write_script(random)
    # Each split has pitches of its own, so that no two share even a sentence's audio.
    pitch = random.randrange(30 + SPLITS.index(split), 70, len(SPLITS))
    speaker.set_voice(random.choice(_VOICES), pitch)
    noise = np.random.default_rng(random.getrandbits(64))
    samples = (noise.random(len(sentences) * _SLOT, np.float32) - 0.5) * random.uniform(0.004, 0.02)
    gain = random.uniform(0.4, 0.9)
    transcript = []
    for slot, sentence in enumerate(sentences):
        pace = random.randint(160, 200)
        while len(speech := speaker.say(sentence, pace)) > _SLOT:
            pace += 15
        start = slot * _SLOT + random.randint(0, _SLOT - len(speech))
        end = start + len(speech)
        samples[start:end] += gain * speech
        transcript.append(Segment(text=sentence, start=start / SAMPLE_RATE, end=end / SAMPLE_RATE))
    audio = f"audio/{name}.wav"
    soundfile.write(folder / audio, samples.clip(-1, 1), SAMPLE_RATE, "ULAW")
    return Recording(id=name, split=split, audio=audio, transcript=transcript, summaries=[summary])
