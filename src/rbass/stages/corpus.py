"""Turns a user's corpus, or the demo's seed, into one clean manifest per split."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rbass.bulk import local_copy
from rbass.data.entries import located
from rbass.data.kaldi_objects import check_allowed, unpack
from rbass.data.manifest import missing_splits, read_corpus
from rbass.data.problems import Problems
from rbass.data.stored import split_file, spread
from rbass.errors import InputError
from rbass.job import Job, progress, say
from rbass.params import CorpusParams
from rbass.records import SPLITS, Recording, Segment
from rbass.storage.atomic import replacing
from rbass.storage.files import digest, read_json, write_json


def run(job: Job, corpus: CorpusParams, needs_media: bool, seed: int = 0) -> None:
    if corpus.path is None:
        recordings = _demo(job.out, corpus, seed)
    else:
        recordings = _prepared(_chosen(Path(corpus.path), corpus, needs_media), corpus, job)
    counts: Counter[str] = Counter()
    media: dict[str, None] = {}
    with ExitStack() as stack:
        files = {
            split: stack.enter_context(split_file(job.out, split).open("wb")) for split in SPLITS
        }
        for recording in recordings:
            line = recording.model_dump_json(exclude_none=True) + "\n"
            files[recording.split].write(line.encode())
            counts[recording.split] += 1
            # The rest are in this output, or on a DVC remote under their hashes.
            if needs_media:
                media |= dict.fromkeys(filter(os.path.isabs, recording.files))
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


def _prepared(
    recordings: Iterator[Recording], corpus: CorpusParams, job: Job
) -> Iterator[Recording]:
    for number, recording in enumerate(recordings):
        made = unpack(recording, job.out, f"kaldi/{number:06}", corpus.run_commands)
        if not recording.text and recording.audio:
            recording.transcript = _transcript(recording, corpus, job)
        for path in made:
            job.offload(path)
        if recording.text or recording.matrices:
            yield recording


def _transcript(recording: Recording, corpus: CorpusParams, job: Job) -> list[Segment]:
    """One made before a kill is reused."""
    with local_copy(located(recording.audio or "", job.out)) as path:
        if not (saved := job.checkpoints / f"{digest([path])}.json").exists():
            say(f"transcribing {recording.id}")
            words = _words(path, corpus)
            with replacing(saved) as partial:
                write_json(partial, words)
    return [Segment(**word) for word in read_json(saved)]


def _words(path: Path, corpus: CorpusParams) -> list[dict[str, Any]]:
    from rbass.asr.transcribe import transcribe
    from rbass.options import RECOGNISER, Listening

    options = Listening(recogniser=corpus.recogniser or RECOGNISER, language=corpus.language)
    return [
        {"text": word.text.strip(), "start": word.start, "end": word.end}
        for word in transcribe(path, options).words
    ]


def _chosen(path: Path, corpus: CorpusParams, needs_media: bool) -> Iterator[Recording]:
    problems = Problems()
    counts: Counter[str] = Counter()
    for recording in read_corpus(path, needs_media, problems):
        check_allowed(recording, corpus.run_commands)
        counts[recording.split] += 1
    if fault := missing_splits(counts):
        problems.add(path, fault)
    if problems.warnings:
        more = len(problems.warnings) - 1
        say(problems.warnings[0] + (f" (`rbass check` lists {more:,} more)" if more else ""))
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
