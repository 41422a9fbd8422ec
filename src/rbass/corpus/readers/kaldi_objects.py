"""Reads what the lines of Kaldi's scp files name: parts of archives, and commands' output.

omniio is only ever given open files. Given a name that ends in `|`, it would run it.
"""

import io
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from rbass.corpus.records import Command, KaldiObject, Recording
from rbass.errors import InputError
from rbass.features.frames import Frames
from rbass.storage import s3
from rbass.storage.remote import locate

# Holds most utterances' matrices, so that each takes one request.
_REMOTE_BUFFER = 2**16


def read_matrix(source: KaldiObject) -> Frames:
    if not isinstance(matrix := _read(source), np.ndarray) or matrix.ndim != 2:
        raise InputError(f"{source.name}: not a Kaldi matrix")
    return matrix[slice(*source.rows or (None,)), slice(*source.columns or (None,))]


def first_command(recording: Recording) -> KaldiObject | None:
    return next((each for each in recording.kaldi_objects if each.command), None)


def check_allowed(recording: Recording, run_commands: bool) -> None:
    if not run_commands and (piped := first_command(recording)):
        raise InputError(
            f"{piped.name}: a shell command; if you trust this file, set `corpus.run_commands: "
            "true`, or give `rbass check` --run-commands"
        )


def unpack(recording: Recording, folder: Path, stem: str, run_commands: bool) -> list[Path]:
    """Makes files of what commands give and of archived audio, and points the recording at them."""
    check_allowed(recording, run_commands)
    made = []
    for number, source in enumerate(recording.kaldi_objects):
        if recording.matrices and not source.command:
            continue
        name = f"{stem}-{number}.mat" if recording.matrices else f"{stem}.wav"
        made.append(target := folder / name)
        target.parent.mkdir(exist_ok=True)
        if source.command:
            _run(source.command, target, source.name)
        else:
            _write_sound(source, target)
        if recording.matrices:
            recording.matrices[number] = KaldiObject(file=name)
        else:
            recording.audio, recording.packed_audio = name, None
    return made


def _run(command: Command, target: Path, place: str) -> None:
    with ExitStack() as stack:
        for path in sorted(set(map(Path, command.reads))):
            if s3.is_uri(uri := locate(path)):
                # Other commands may need the same file, and each removes its copy.
                stack.enter_context(FileLock(f"{path}.lock"))
                s3.download(uri, path)
                stack.callback(path.unlink)
        done = subprocess.run(
            command.line,
            shell=True,
            cwd=command.folder,
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context(target.open("wb")),
            stderr=subprocess.PIPE,
        )
    if done.returncode or not target.stat().st_size:
        said = done.stderr.decode(errors="replace").strip().splitlines() or ["no output"]
        raise InputError(f"{place}: the command failed ({said[-1]})")


def _write_sound(source: KaldiObject, target: Path) -> None:
    import soundfile

    if not isinstance(sound := _read(source), tuple):
        raise InputError(f"{source.name}: not audio")
    rate, samples = sound
    soundfile.write(target, samples, rate)


def _read(source: KaldiObject) -> Any:
    from omniio import kaldi

    remote = s3.is_uri(source.file)
    try:
        with (
            io.BufferedReader(_RemoteFile(source.file), _REMOTE_BUFFER)
            if remote
            else open(source.file, "rb") as file,
            np.errstate(all="ignore"),
        ):
            file.seek(source.offset or 0)
            return kaldi.read_object(file)
    except (RuntimeError, ValueError, OverflowError, OSError) as error:
        cause = str(error).partition(":")[0][:100]
        raise InputError(
            f"{source.name}: no whole Kaldi object starts here ({cause}); the archive is cut "
            "short, or is not the one that the scp file was written for"
        ) from None


class _RemoteFile(io.RawIOBase):
    """An object on S3, read by byte range."""

    def __init__(self, uri: str) -> None:
        self._uri, self._position = uri, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (self._position if whence == io.SEEK_CUR else 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        contents = s3.read(self._uri, self._position, len(buffer))
        buffer[: len(contents)] = contents
        self._position += len(contents)
        return len(contents)
