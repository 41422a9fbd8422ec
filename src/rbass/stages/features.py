"""Extracts every recording's frames, and the training split's mean and deviation."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from rbass.data.audio import read_audio
from rbass.data.fbank import fbank
from rbass.data.manifest import media_path
from rbass.data.stored import FEATURE_TYPE, read_recordings
from rbass.errors import InputError
from rbass.files import write_json
from rbass.job import Job, progress
from rbass.params import FeatureParams
from rbass.records import FRAMES_PER_SECOND, SPLITS, Frames, Recording, Split


def run(job: Job, corpus: Path, features: FeatureParams) -> None:
    moments = None
    for split in SPLITS:
        spans = {}
        count = 0
        with (job.out / f"{split}.f16").open("wb") as file:
            for recording, frames in progress(_split_frames(corpus, split, features), split):
                if moments is None:
                    moments = np.zeros((3, frames.shape[1]))
                if frames.shape[1] != moments.shape[1]:
                    raise InputError(
                        f"{media_path(recording)}: {frames.shape[1]} values a frame, "
                        f"where earlier recordings have {moments.shape[1]}"
                    )
                if split == "train":
                    wide = frames.astype(np.float64)
                    moments += [np.full(wide.shape[1], len(wide)), wide.sum(0), (wide**2).sum(0)]
                file.write(frames.tobytes())
                spans[recording.id] = (count, count + len(frames))
                count += len(frames)
        write_json(job.out / f"{split}.json", spans)
        job.log({f"{split}_hours": count / FRAMES_PER_SECOND / 3600}, 0)
    assert moments is not None
    mean, mean_square = moments[1:] / moments[0]
    deviation = np.sqrt(np.maximum(mean_square - mean**2, 1e-6))
    write_json(job.out / "statistics.json", {"mean": mean.tolist(), "std": deviation.tolist()})


def _split_frames(
    corpus: Path, split: Split, features: FeatureParams
) -> Iterator[tuple[Recording, Frames]]:
    return Parallel(n_jobs=-1, return_as="generator")(
        delayed(_frames)(recording, corpus.absolute(), features.mel_bins)
        for recording in read_recordings(corpus, split)
    )


def _frames(recording: Recording, corpus: Path, mel_bins: int) -> tuple[Recording, Frames]:
    path = corpus / media_path(recording)
    chunks = [_read_matrix(path)] if recording.features else list(fbank(read_audio(path), mel_bins))
    if not sum(map(len, chunks)):
        raise InputError(f"{path}: empty, or shorter than one frame")
    with np.errstate(over="ignore"):
        frames = np.concatenate(chunks).astype(FEATURE_TYPE)
    if not np.isfinite(frames).all():
        raise InputError(f"{path}: holds values that are not finite, or are beyond ±65,504")
    seconds = len(frames) / FRAMES_PER_SECOND
    if recording.timed and (start := recording.transcript[-1].span[0]) > seconds + 1:
        raise InputError(
            f"{path}: {seconds:.1f} s long, but its transcript has a segment at {start:g}; "
            "times are in seconds"
        )
    return recording, frames


def _read_matrix(path: Path) -> Frames:
    try:
        with path.open("rb") as file:
            matrix = np.lib.format.read_array(file, allow_pickle=False)
    except ValueError:
        raise InputError(f"{path}: not a NumPy .npy file of numbers") from None
    if matrix.ndim != 2 or matrix.shape[1] < 7 or matrix.dtype.kind != "f":
        raise InputError(f"{path}: not a float matrix of frames by 7 or more values")
    return matrix
