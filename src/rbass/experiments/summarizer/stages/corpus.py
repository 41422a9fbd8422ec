"""Turns a user's corpus, or the demo's seed, into one clean manifest per split."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from rbass.corpus.inspection import inspect
from rbass.corpus.problems import Problems
from rbass.corpus.read import check_splits, read_placed
from rbass.corpus.records import SPLITS, Recording, Split
from rbass.corpus.timing import Timer, needs_audio
from rbass.errors import InputError
from rbass.experiments.summarizer.stored import split_file, spread
from rbass.params import BlockParams, CorpusParams
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.files import digest, write_json
from rbass.workflow.job import Job

_Line = tuple[Split, bytes]


@timed("corpus")
def run(
    job: Job,
    corpus: CorpusParams,
    needs_media: bool,
    seed: int = 0,
    seconds: float = BlockParams().seconds,
    checkpoint: str | None = None,
) -> None:
    """`seconds` is a block's length, and `checkpoint` the recogniser that reads the features."""
    if corpus.path is None:
        lines: Iterable[_Line] = map(_line, _demo(job.out, corpus, seed))
    else:
        lines = _prepared(job, corpus, needs_media, seconds, checkpoint)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        files = {
            split: stack.enter_context(split_file(job.out, split).open("wb")) for split in SPLITS
        }
        for split, line in lines:
            files[split].write(line)
            counts[split] += 1
    if empty := [split for split in SPLITS if not counts[split]]:
        raise InputError(f"{corpus.path}: no speech in any recording for {' or '.join(empty)}")
    job.log({f"{split}_recordings": counts[split] for split in SPLITS}, 0)


def _line(recording: Recording) -> _Line:
    return recording.split, (recording.model_dump_json(exclude_none=True) + "\n").encode()


def _demo(folder: Path, corpus: CorpusParams, seed: int) -> Iterator[Recording]:
    from rbass.corpus.demo.voicing import generate

    for split in SPLITS:
        count = getattr(corpus, split)
        yield from progress(generate(folder, split, count, seed), f"voicing {split}", count)


def _prepared(
    job: Job, corpus: CorpusParams, needs_media: bool, seconds: float, checkpoint: str | None
) -> Iterator[_Line]:
    """Every recording is checked before any is transcribed or aligned, which takes far longer."""
    problems = Problems(keep_going=True)
    chosen = _chosen(corpus, needs_media, _stated_frame_shift(checkpoint), problems)
    block_seconds = seconds if needs_media and corpus.align else None
    splits: list[Split] = []
    untimed: dict[int, str] = {}
    media: dict[str, None] = {}
    with (job.scratch / "checked.jsonl").open("w+b") as checked:
        for each in progress(inspect(chosen, job.out, corpus.run_commands, problems), "checking"):
            if needs_audio(each, block_seconds, problems):
                untimed[len(splits)] = each.place
            split, line = _line(each.recording)
            splits.append(split)
            checked.write(line)
            for path in each.made:
                job.offload(path)
            # The rest are in this output, or on a DVC remote under their hashes.
            if needs_media:
                media |= dict.fromkeys(filter(os.path.isabs, each.recording.files))
        problems.say_warnings()
        problems.raise_faults()
        checked.seek(0)
        timer = Timer(corpus, seconds, job.out, job.cache or job.checkpoints)
        for number, (split, line) in enumerate(zip(splits, checked, strict=True)):
            if place := untimed.get(number):
                timer.time(place, recording := Recording.model_validate_json(line), problems)
                problems.say_warnings()
                if recording.text or recording.matrices:
                    yield _line(recording)
            else:
                yield split, line
    problems.raise_faults()
    if media:
        # The media stays where it is. Its hash makes later stages rerun when it changes.
        write_json(job.out / "media.json", {"sha256": digest(map(Path, media))})


def _stated_frame_shift(checkpoint: str | None) -> float | None:
    if checkpoint is None:
        return None
    from rbass.bass.backbones.espnet_config import find_files, read_config

    return read_config(find_files(Path(checkpoint))[0]).frame_shift


def _chosen(
    corpus: CorpusParams, needs_media: bool, frame_shift: float | None, problems: Problems
) -> Iterator[tuple[str, Recording, bool]]:
    """The recordings within each split's limit, with their places and whether to read media."""
    path = Path(corpus.path or "")
    limits = {split: limit for split in SPLITS if (limit := getattr(corpus, split))}
    counted = read_placed(path, needs_media, Problems(keep_going=True)) if limits else ()
    counts = Counter(recording.split for _, recording in counted)
    chosen = {split: set(spread(counts[split], limit)) for split, limit in limits.items()}
    seen: Counter[Split] = Counter()
    kinds = set()
    for place, recording in read_placed(path, needs_media, problems):
        within = recording.split not in chosen or seen[recording.split] in chosen[recording.split]
        if within or recording.id in corpus.include:
            kinds.add((recording.split, recording.summarized))
            if recording.has_features:
                recording.frame_shift = recording.frame_shift or frame_shift
            yield place, recording, needs_media or not recording.text
        seen[recording.split] += 1
    check_splits(path, kinds, problems)
