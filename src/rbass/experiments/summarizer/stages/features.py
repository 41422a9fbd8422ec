"""Extracts every recording's frames, and the training split's mean and deviation."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from rbass.corpus.media import Extracted, check_width, read_media
from rbass.corpus.records import SPLITS, Recording
from rbass.experiments.summarizer.stored import read_recordings, split_file
from rbass.features.frames import FRAMES_PER_SECOND
from rbass.params import FeatureParams
from rbass.runtime.progress import progress
from rbass.storage.files import read_jsonl, write_json, write_jsonl
from rbass.workflow.job import Job
from rbass.workflow.parts import own_parts, part_lines, remove_parts

_PLACE = ("file", "width", "start", "count", "lengths")


def run(job: Job, corpus: Path, features: FeatureParams, part_size: int) -> None:
    splits = {split: map(_after_move, read_recordings(corpus, split)) for split in SPLITS}
    with Parallel(n_jobs=-1, return_as="generator") as parallel:
        parts = own_parts(job, splits, part_size, lambda each: each.id)
        for path, part in progress(parts, "extracting parts"):
            extracted = parallel(
                delayed(read_media)(recording, corpus.absolute(), features) for recording in part
            )
            target = job.out / f"{path.stem}.f16"
            write_jsonl(path, _write_frames(target, zip(part, extracted, strict=True)))
            job.offload(target)


def merge(job: Job, features: FeatureParams, **_: object) -> None:
    first = next(part_lines(job, "train"))
    rate = first["frames_per_second"]
    for split in SPLITS:
        places = (_place(line, first["width"]) for line in part_lines(job, split))
        write_jsonl(split_file(job.out, split), places)
        count = sum(place["count"] for place in read_jsonl(split_file(job.out, split)))
        job.log({f"{split}_hours": count / rate / 3600}, 0)
        if split == "train":
            sums = (np.array(line["sums"]) for line in part_lines(job, split))
            mean, mean_square = sum(sums, np.zeros((2, first["width"]))) / count
    deviation = np.sqrt(np.maximum(mean_square - mean**2, 1e-6))
    given = any(line["given"] for split in SPLITS for line in part_lines(job, split))
    computed = None if given else features.model_dump()
    statistics = {"mean": mean.tolist(), "std": deviation.tolist(), "computed": computed}
    if rate != FRAMES_PER_SECOND:
        statistics["frames_per_second"] = rate
    write_json(job.out / "statistics.json", statistics)
    remove_parts(job)


def _after_move(recording: Recording) -> Recording:
    """Media inside the project is named by its absolute path, and the project may have moved."""
    recording.audio = recording.audio and _found(recording.audio)
    recording.features = recording.features and _found(recording.features)
    for matrix in recording.matrices or ():
        matrix.file = _found(matrix.file)
    return recording


def _found(name: str) -> str:
    if not (path := Path(name)).is_absolute() or path.exists():
        return name
    here = (Path.cwd().joinpath(*path.parts[first:]) for first in range(1, len(path.parts)))
    return str(next(filter(Path.is_file, here), name))


def _write_frames(
    path: Path, extracted: Iterable[tuple[Recording, Extracted]]
) -> list[dict[str, Any]]:
    lines, start = [], 0
    with path.open("wb") as file:
        for recording, (frames, lengths) in extracted:
            file.write(frames.tobytes())
            wide = frames.astype(np.float64)
            lines.append(
                {
                    "media": recording.media,
                    "given": recording.has_features,
                    "frames_per_second": recording.frames_per_second,
                    "file": path.name,
                    "width": frames.shape[1],
                    "start": start,
                    "count": len(frames),
                    "lengths": lengths,
                    "sums": [wide.sum(axis=0).tolist(), np.square(wide).sum(axis=0).tolist()],
                }
            )
            start += len(frames)
    return lines


def _place(line: dict[str, Any], width: int) -> dict[str, Any]:
    check_width(line["media"], line["width"], width)
    return {key: line[key] for key in _PLACE if line[key] is not None}
