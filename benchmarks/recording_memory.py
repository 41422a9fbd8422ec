"""The time and peak memory of `rbass summarize`, as a recording is repeated to greater lengths.

Usage: python benchmarks/recording_memory.py AUDIO > benchmarks/results/recording-memory.csv
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile

from rbass.audio.decode import SAMPLE_RATE, excerpt, read_audio

MINUTES = (10, 180)


def repeat(source: Path, target: Path, seconds: int) -> None:
    with soundfile.SoundFile(target, "w", SAMPLE_RATE, 1) as file:
        while (left := seconds - file.frames / SAMPLE_RATE) > 0:
            for chunk in excerpt(read_audio(source), 0, left):
                file.write(chunk)


if __name__ == "__main__":
    print("minutes,seconds,peak_mib")
    for minutes in MINUTES:
        with tempfile.TemporaryDirectory() as folder:
            repeat(Path(sys.argv[1]), audio := Path(folder, "audio.flac"), 60 * minutes)
            started = time.perf_counter()
            process = subprocess.Popen(["rbass", "summarize", audio], stdout=sys.stderr)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("rbass failed")
        print(f"{minutes},{time.perf_counter() - started:.1f},{usage.ru_maxrss / 1024:.0f}")
