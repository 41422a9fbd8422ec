"""Extracts every recording's frames, and the training split's mean and deviation."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from rbass import s3
from rbass.bulk import local_copy, locate
from rbass.data.audio import read_audio
from rbass.data.fbank import extract
from rbass.data.parts import own_parts, part_lines, remove_parts
from rbass.data.stored import read_recordings, split_file
from rbass.errors import InputError
from rbass.files import read_jsonl, write_json, write_jsonl
from rbass.frames import FEATURE_TYPE, FRAMES_PER_SECOND, Frames
from rbass.job import Job, progress
from rbass.params import FeatureParams
from rbass.records import SPLITS, Recording

_PLACE = ("file", "width", "start", "count")


def run(job: Job, corpus: Path, features: FeatureParams, part_size: int) -> None:
    splits = {split: read_recordings(corpus, split) for split in SPLITS}
    with Parallel(n_jobs=-1, return_as="generator") as parallel:
        for path, part in progress(own_parts(job, splits, part_size), "extracting parts"):
            extracted = parallel(
                delayed(_frames)(recording, corpus.absolute(), features) for recording in part
            )
            target = job.out / f"{path.stem}.f16"
            write_jsonl(path, _write_frames(target, zip(part, extracted, strict=True)))
            job.offload(target)


def merge(job: Job, features: FeatureParams, **_: object) -> None:
    first = next(part_lines(job, "train"))
    for split in SPLITS:
        places = (_place(line, first["width"]) for line in part_lines(job, split))
        write_jsonl(split_file(job.out, split), places)
        count = sum(place["count"] for place in read_jsonl(split_file(job.out, split)))
        job.log({f"{split}_hours": count / FRAMES_PER_SECOND / 3600}, 0)
        if split == "train":
            sums = (np.array(line["sums"]) for line in part_lines(job, split))
            mean, mean_square = sum(sums, np.zeros((2, first["width"]))) / count
    deviation = np.sqrt(np.maximum(mean_square - mean**2, 1e-6))
    given = any(line["given"] for split in SPLITS for line in part_lines(job, split))
    computed = None if given else features.model_dump()
    statistics = {"mean": mean.tolist(), "std": deviation.tolist(), "computed": computed}
    write_json(job.out / "statistics.json", statistics)
    remove_parts(job)


def _write_frames(
    path: Path, extracted: Iterable[tuple[Recording, Frames]]
) -> list[dict[str, Any]]:
    lines, start = [], 0
    with path.open("wb") as file:
        for recording, frames in extracted:
            file.write(frames.tobytes())
            wide = frames.astype(np.float64)
            lines.append(
                {
                    "media": recording.media,
                    "given": recording.features is not None,
                    "file": path.name,
                    "width": frames.shape[1],
                    "start": start,
                    "count": len(frames),
                    "sums": [wide.sum(axis=0).tolist(), np.square(wide).sum(axis=0).tolist()],
                }
            )
            start += len(frames)
    return lines


def _place(line: dict[str, Any], width: int) -> dict[str, Any]:
    if line["width"] != width:
        raise InputError(
            f"{line['media']}: {line['width']} values a frame, where the first has {width}"
        )
    return {key: line[key] for key in _PLACE}


def _frames(recording: Recording, corpus: Path, params: FeatureParams) -> Frames:
    name = recording.media if s3.is_uri(recording.media) else locate(corpus / recording.media)
    with local_copy(name) as path:
        chunks = (
            [_read_matrix(path)] if recording.features else [*extract(read_audio(path), params)]
        )
    if not sum(map(len, chunks)):
        raise InputError(f"{name}: empty, or shorter than one frame")
    with np.errstate(over="ignore"):
        frames = np.concatenate(chunks).astype(FEATURE_TYPE)
    if not np.isfinite(frames).all():
        raise InputError(f"{name}: holds values that are not finite, or are beyond ±65,504")
    seconds = len(frames) / FRAMES_PER_SECOND
    if recording.timed and (start := recording.transcript[-1].span[0]) > seconds + 1:
        raise InputError(
            f"{name}: {seconds:.1f} s long, but its transcript has a segment at {start:g}; "
            "times are in seconds"
        )
    return frames


def _read_matrix(path: Path) -> Frames:
    try:
        with path.open("rb") as file:
            matrix = np.lib.format.read_array(file, allow_pickle=False)
    except ValueError:
        raise InputError(f"{path}: not a NumPy .npy file of numbers") from None
    if matrix.ndim != 2 or matrix.shape[1] < 7 or matrix.dtype.kind != "f":
        raise InputError(f"{path}: not a float matrix of frames by 7 or more values")
    return matrix
