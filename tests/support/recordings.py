"""Recordings for tests: synthetic speech, and the ways in which real files are odd."""

import io
import subprocess
import sys
from fractions import Fraction
from functools import cache

import av
import numpy as np
import soundfile
import soxr

RATE = 16_000
TINY = "openai/whisper-tiny"
TALK = [
    "Today I am going to talk about how to grow tomatoes in a small garden.",
    "The weather was very nice when I came here this morning.",
    "Tomatoes need six hours of sun and plenty of water every day.",
    "My brother could not come because his car is broken.",
    "You should plant the tomatoes in the spring when the ground is warm.",
    "There is some coffee at the back of the room for anyone who wants it.",
    "A small garden can give you enough tomatoes for the whole summer.",
    "We went to the mountains last year with our children.",
    "Give the plants water in the morning and never in the evening.",
    "Somebody has left a black telephone on the table near the door.",
    "When the fruit is red you can pick it and take it to the kitchen.",
    "The library across the street is closed until next Monday.",
    "Birds will eat the young plants unless you cover them with a net.",
    "I remember that my teacher always told us to ask questions.",
    "In the winter the garden needs a rest and so do you.",
    "The last train to the city leaves at half past nine.",
    "Keep the best seeds in a dry place for the next year.",
    "That is all that I wanted to say about growing your own food.",
]
PAUSE = 0.6


@cache
def spoken(sentences=tuple(TALK), voice="en-us"):
    """Each sentence, by default of the talk. From another process, as eSpeak's state is global."""
    command = [sys.executable, __file__, voice, *sentences]
    done = subprocess.run(command, capture_output=True, check=True)
    return list(np.load(io.BytesIO(done.stdout)).values())


def speech(first=0, last=None):
    return np.concatenate([np.concatenate([each, silence(PAUSE)]) for each in spoken()[first:last]])


def starts():
    """When each sentence starts in `speech()`."""
    return np.cumsum([0] + [len(each) / RATE + PAUSE for each in spoken()])


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, level=0.05):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.float32)


def music(seconds):
    """Plucked chords over a drum."""
    time = np.arange(RATE // 2) / RATE
    beats = []
    for beat in range(2 * seconds):
        root = 220 * 2 ** ((0, 5, 7, 3)[beat // 2 % 4] / 12)
        notes = [root * ratio * overtone for ratio in (1, 1.25, 1.5) for overtone in (1, 2, 3)]
        chord = sum(np.sin(2 * np.pi * note * time) * root / note for note in notes)
        beats.append(0.1 * chord * np.exp(-3 * time) + noise(0.5, 0.2) * np.exp(-40 * time))
    return np.concatenate(beats).astype(np.float32)


def wav(path, *parts):
    soundfile.write(path, np.concatenate(parts), RATE)
    return path


def encode(path, codec, *tracks, rate=RATE, picture_seconds=0, **options):
    """Each track is a list of (start in seconds, samples)."""
    with av.open(path, "w", **options) as container:
        streams = [container.add_stream(codec, rate, layout="mono") for _ in tracks]
        if picture_seconds:
            video = container.add_stream("mpeg4", 1, width=32, height=32)
            for second in range(picture_seconds):
                picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                picture.pts = second
                container.mux(video.encode(picture))
            container.mux(video.encode())
        for stream, track in zip(streams, tracks, strict=True):
            for start, samples in track:
                samples = soxr.resample(samples, RATE, rate)
                for offset in range(0, len(samples), 1024):
                    part = samples[None, offset : offset + 1024]
                    frame = av.AudioFrame.from_ndarray(part, "flt", "mono")
                    frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
                    frame.pts = round(start * rate) + offset
                    container.mux(stream.encode(frame))
            container.mux(stream.encode())
    return path


if __name__ == "__main__":
    from rbass.corpus.espeak import Speaker

    speaker, archive = Speaker(), io.BytesIO()
    speaker.set_voice(sys.argv[1], 50)
    np.savez(archive, *(speaker.say(sentence, 150) for sentence in sys.argv[2:]))
    sys.stdout.buffer.write(archive.getvalue())
