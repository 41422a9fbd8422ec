"""Makes a file of each stretch that a manifest takes from a longer recording."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import soundfile

from rbass.audio.decode import SAMPLE_RATE, Samples


def write_stretches(
    chunks: Iterable[Samples], stretches: Mapping[Path, tuple[float, float]]
) -> None:
    """In one pass over the audio, however many there are. Their times may overlap."""
    waiting = sorted(
        (round(start * SAMPLE_RATE), round(end * SAMPLE_RATE), path)
        for path, (start, end) in stretches.items()
    )[::-1]
    writing: list[tuple[int, int, soundfile.SoundFile]] = []
    position = 0
    for chunk in chunks:
        while waiting and waiting[-1][0] < position + len(chunk):
            first, last, path = waiting.pop()
            path.parent.mkdir(exist_ok=True)
            writing.append((first, last, soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16")))
        for first, last, file in writing:
            file.write(chunk[max(first - position, 0) : last - position].clip(-1, 1))
            if last <= position + len(chunk):
                file.close()
        writing = [each for each in writing if not each[2].closed]
        position += len(chunk)
        if not (waiting or writing):
            break
    for *_, file in writing:
        file.close()
