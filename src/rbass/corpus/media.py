"""A recording's frames: computed from its audio, or given in NumPy or Kaldi files."""

from pathlib import Path
from tokenize import TokenError
from typing import NamedTuple

import numpy as np

from rbass.audio.decode import Warn, read_audio
from rbass.corpus.readers.entries import located
from rbass.corpus.readers.kaldi_objects import read_matrix
from rbass.corpus.records import Recording
from rbass.errors import InputError
from rbass.features.fbank import extract
from rbass.features.frames import FEATURE_TYPE, Frames
from rbass.params import FeatureParams
from rbass.runtime.progress import say
from rbass.storage.remote import local_copy


class Extracted(NamedTuple):
    frames: Frames
    lengths: list[int] | None
    """Of each utterance, where it has a matrix of its own."""


def read_media(
    recording: Recording, folder: Path, params: FeatureParams, warn: Warn = say
) -> Extracted:
    """Relative paths start from `folder`."""
    name, lengths = located(recording.media, folder), None
    if recording.matrices:
        chunks = []
        for each in recording.matrices:
            each = each.model_copy(update={"file": located(each.file, folder)})
            chunks.append(_checked(read_matrix(each), name := each.name))
            check_width(name, chunks[-1].shape[1], chunks[0].shape[1])
        lengths = list(map(len, chunks)) if recording.matrix_per_segment else None
    else:
        with local_copy(name) as path:
            if recording.features:
                chunks = [_checked(_read_npy(path), name)]
            else:
                chunks = [*extract(read_audio(path, warn=warn), params)]
    if not sum(map(len, chunks)):
        raise InputError(f"{name}: empty, or shorter than one frame")
    with np.errstate(over="ignore"):
        frames = np.concatenate(chunks, dtype=FEATURE_TYPE)
    if not np.isfinite(frames).all():
        raise InputError(f"{name}: holds values that are not finite, or are beyond ±65,504")
    return Extracted(frames, lengths)


def check_width(name: str, width: int, first: int) -> None:
    if width != first:
        raise InputError(f"{name}: {width} values a frame, where the first has {first}")


def _read_npy(path: Path) -> Frames:
    try:
        # Mapped, so that a header which promises more than the file holds allocates nothing.
        return np.lib.format.open_memmap(path, "r")
    except ValueError, OverflowError, SyntaxError, TokenError:
        raise InputError(f"{path}: not a NumPy .npy file of numbers") from None


def _checked(matrix: Frames, name: str) -> Frames:
    if matrix.ndim != 2 or matrix.shape[1] < 7 or matrix.dtype.kind != "f":
        raise InputError(f"{name}: not a float matrix of frames by 7 or more values")
    return matrix
