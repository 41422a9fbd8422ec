"""Turns a user's manifests, or the demo's seed, into one clean manifest per split."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rbass import s3
from rbass.bulk import local_copy
from rbass.data.manifest import read_corpus
from rbass.data.stored import split_file, spread
from rbass.errors import InputError
from rbass.files import digest, read_json, write_json
from rbass.job import Job, progress, say
from rbass.params import CorpusParams
from rbass.records import SPLITS, Recording, Segment


def run(job: Job, corpus: CorpusParams, needs_media: bool, seed: int = 0) -> None:
    if corpus.path is None:
        recordings = _demo(job.out, corpus, seed)
    else:
        recordings = _transcribed(_chosen(Path(corpus.path), corpus, needs_media), corpus, job)
    counts: Counter[str] = Counter()
    media = []
    with ExitStack() as stack:
        files = {
            split: stack.enter_context(split_file(job.out, split).open("wb")) for split in SPLITS
        }
        for recording in recordings:
            line = recording.model_dump_json(exclude_none=True) + "\n"
            files[recording.split].write(line.encode())
            counts[recording.split] += 1
            # The URI of an object on a DVC remote is its hash already.
            if needs_media and corpus.path and not s3.is_uri(recording.media):
                media.append(recording.media)
    if empty := [split for split in SPLITS if not counts[split]]:
        raise InputError(f"{corpus.path}: no speech in any recording for {' or '.join(empty)}")
    if media:
        # The media stays where it is. Its hash makes later stages rerun when it changes.
        write_json(job.out / "media.json", {"sha256": digest(map(Path, media))})
    job.log({f"{split}_recordings": counts[split] for split in SPLITS}, 0)


def _demo(folder: Path, corpus: CorpusParams, seed: int) -> Iterator[Recording]:
    from rbass.data.demo_corpus import generate

    for split in SPLITS:
        count = getattr(corpus, split)
        yield from progress(generate(folder, split, count, seed), f"voicing {split}", count)


def _transcribed(
    recordings: Iterator[Recording], corpus: CorpusParams, job: Job
) -> Iterator[Recording]:
    """Gives a transcript to each recording without one. Those made before a kill are reused."""
    for recording in recordings:
        if not recording.text:
            with local_copy(recording.audio or "") as path:
                if not (saved := job.checkpoints / f"{digest([path])}.json").exists():
                    say(f"transcribing {recording.id}")
                    write_json(partial := saved.with_suffix(".partial"), _words(path, corpus))
                    partial.replace(saved)
            recording.transcript = [Segment(**word) for word in read_json(saved)]
        if recording.text:
            yield recording


def _words(path: Path, corpus: CorpusParams) -> list[dict[str, Any]]:
    from rbass.cascade.options import RECOGNISER, Listening
    from rbass.cascade.transcription import transcribe

    options = Listening(recogniser=corpus.recogniser or RECOGNISER, language=corpus.language)
    return [
        word._asdict() | {"text": word.text.strip()} for word in transcribe(path, options).words
    ]


def _chosen(path: Path, corpus: CorpusParams, needs_media: bool) -> Iterator[Recording]:
    counts = Counter(recording.split for recording in read_corpus(path, needs_media))
    if empty := [split for split in SPLITS if not counts[split]]:
        raise InputError(
            f"{path}: no recordings for {' or '.join(empty)}; name a split in each record's "
            "`split` or in its file's name"
        )
    chosen = {
        split: set(spread(counts[split], limit))
        for split in SPLITS
        if (limit := getattr(corpus, split))
    }
    seen: Counter[str] = Counter()
    for recording in read_corpus(path, needs_media):
        if recording.split not in chosen or seen[recording.split] in chosen[recording.split]:
            yield recording
        seen[recording.split] += 1
