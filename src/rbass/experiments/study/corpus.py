"""A study's corpus: which of its texts are studied, and which train the punctuator."""

import re
import zlib
from collections.abc import Iterator
from itertools import islice
from os.path import isfile
from pathlib import Path

from rbass.corpus.read import is_corpus_file, is_manifest
from rbass.corpus.records import SPLITS, Split
from rbass.corpus.splits import SPLIT_NAMES, splits_named
from rbass.errors import InputError
from rbass.experiments.study.manifests import read_manifest
from rbass.experiments.study.params import LEAST_TRAINING_WORDS, StudyCorpusParams
from rbass.experiments.study.records import StudyText
from rbass.experiments.study.text_files import read_text_file
from rbass.runtime.progress import say
from rbass.storage import s3

_ASR_IN_NAME = re.compile(r"(?i)[._-]?asr(?=\.|$)")


def studied(corpus: StudyCorpusParams) -> Iterator[StudyText]:
    for place, trains, source in _read(Path(corpus.path), corpus.train_share, False):
        if trains:
            continue
        audio = source.audio if source.asr is None else None
        if audio and not (s3.is_uri(audio) or isfile(audio)):
            raise InputError(f"{place}: {audio}: no such file")
        yield source


def within_limit(corpus: StudyCorpusParams, limit: int | None) -> Iterator[StudyText]:
    sources = studied(corpus)
    yield from islice(sources, limit)
    if corpus.include:
        yield from (each for each in sources if each.id in corpus.include)


def training_text(corpus: StudyCorpusParams) -> Iterator[StudyText]:
    for _, trains, source in _read(Path(corpus.path), corpus.train_share, True):
        if trains and source.punctuated:
            yield source


def extra_text(path: Path) -> Iterator[StudyText]:
    """All that is punctuated, but for a test split."""
    return training_text(StudyCorpusParams.model_construct(path=path, train_share=1.0))


def suggest_train_share(corpus: Path, trains: bool) -> float:
    """Checks the corpus. If the punctuator has no other text, half of the records must train it."""
    whole = StudyCorpusParams(path=str(corpus))
    if not sum(1 for _ in studied(whole)):
        raise InputError(f"{corpus}: nothing to study, as it has only training text")
    if not trains or any(training_text(whole)):
        return 0.0
    half = whole.model_copy(update={"train_share": 0.5})
    words = sum(len(source.gold) for source in training_text(half))
    if words >= LEAST_TRAINING_WORDS and any(studied(half)):
        say(f"{corpus}: has no training split, so half of it will train the punctuator")
        return half.train_share
    say(f"{corpus}: has no text to train a punctuator; set text.extra or punctuation.bundle")
    return 0.0


def audio_files(corpus: Path) -> Iterator[str]:
    for path in filter(lambda path: is_manifest(path.name), _files(corpus)):
        if _named_split(path) in (None, "test"):
            yield from (each.audio for *_, each in read_manifest(path) if each.audio)


def _read(
    corpus: Path, train_share: float, training: bool
) -> Iterator[tuple[str, bool, StudyText]]:
    """Each text's place, and whether it is for training."""
    seen: set[str] = set()
    for path, asr in _files(corpus).items():
        named = _named_split(path)
        if is_manifest(path.name):
            records = read_manifest(path)
        elif named is None or (named != "test") == training:
            records = iter([(str(path), None, _read_pair(path, asr))])
        else:
            continue
        for place, split, source in records:
            split = (split or "").strip().lower() or named
            if split not in (None, *SPLIT_NAMES):
                raise InputError(f"{place}: split: {split!r} is not train, val or test")
            if not source.gold.words:
                raise InputError(f"{place}: no transcript")
            if source.id in seen:
                raise InputError(f"{place}: the id {source.id!r} is used twice")
            seen.add(source.id)
            # By id, so that a text stays on its side when the corpus grows.
            drawn = zlib.crc32(source.id.encode()) < train_share * 2**32
            yield place, SPLIT_NAMES[split] != "test" if split else drawn, source


def _files(corpus: Path) -> dict[Path, Path | None]:
    """Each file with that of its ASR transcript. Validation text follows training text."""
    if not corpus.exists():
        raise InputError(f"{corpus}: no such file or folder")
    if not corpus.is_dir():
        return {corpus: None}
    files = sorted(p for p in corpus.iterdir() if p.is_file() and is_corpus_file(p.name))
    files = [path for path in files if is_manifest(path.name)] or files
    if not files:
        raise InputError(f"{corpus}: the folder holds no .jsonl manifest and no text file")
    asr_files = {
        path.with_name(_ASR_IN_NAME.sub("", path.name) or path.name): path
        for path in files
        if _ASR_IN_NAME.search(path.name) and not is_manifest(path.name)
    }
    for gold, asr in asr_files.items():
        if gold == asr or gold not in files:
            raise InputError(f"{asr}: an ASR transcript without its gold text, {gold.name}")
    files.sort(key=lambda path: _named_split(path) != "train")
    return {path: asr_files.get(path) for path in files if path not in asr_files.values()}


def _named_split(path: Path) -> Split | None:
    named = splits_named(path)
    if "test" in named and len(named) > 1:
        raise InputError(f"{path}: the file's name fits several splits; rename it")
    return min(named, key=SPLITS.index, default=None)


def _read_pair(path: Path, asr: Path | None) -> StudyText:
    source = StudyText(id=path.name, gold=read_text_file(path)[0], is_document=False)
    if asr:
        source.asr, is_table = read_text_file(asr)
        source.asr_has_gold_marks = is_table and any(source.asr.marks)
    return source
