"""Our filterbank against lhotse's, from the same files to the same frames."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import soundfile

from rbass.audio.decode import SAMPLE_RATE, read_audio
from rbass.bench.measure import compare, measure
from rbass.errors import InputError
from rbass.features.fbank import fbank
from rbass.features.frames import FRAMES_PER_SECOND
from rbass.params import FeatureParams

_FILES, _SHORTEST, _LONGEST = 60, 3, 40


def run(files: Sequence[Path], repeats: int) -> dict[str, Any]:
    try:
        from lhotse import Fbank, FbankConfig, Recording
    except ImportError:
        raise InputError("this benchmark needs lhotse: uv pip install 'rbass[bench]'") from None
    bins = FeatureParams().mel_bins
    extractor = Fbank(FbankConfig(num_filters=bins))
    with TemporaryDirectory() as folder:
        paths = files or _noise_files(Path(folder))

        def ours() -> int:
            return sum(len(np.concatenate([*fbank(read_audio(path), bins)])) for path in paths)

        frames = ours()
        # lhotse makes these when it prepares a corpus, so they are left out of its time.
        recordings = [Recording.from_file(path).resample(SAMPLE_RATE) for path in paths]

        def theirs() -> None:
            for recording in recordings:
                extractor.extract(recording.load_audio().mean(axis=0), SAMPLE_RATE)

        seconds = measure({"lhotse": theirs, "rbass": ours}, repeats)
    return compare(seconds, "lhotse", "rbass") | {
        "files": len(paths),
        "audio_seconds": frames / FRAMES_PER_SECOND,
    }


def _noise_files(folder: Path) -> list[Path]:
    random = np.random.default_rng(0)
    paths = [folder / f"{number}.{('flac', 'wav')[number % 2]}" for number in range(_FILES)]
    for path in paths:
        length = random.integers(_SHORTEST * SAMPLE_RATE, _LONGEST * SAMPLE_RATE)
        soundfile.write(path, random.normal(0, 0.05, length), SAMPLE_RATE)
    return paths
