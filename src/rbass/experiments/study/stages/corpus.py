"""Reads the texts to study, and recognises the audio of those that have no ASR transcript."""

from pathlib import Path

from rbass.asr.cached import cached_words
from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.experiments.study.corpus import within_limit
from rbass.experiments.study.params import RecognitionParams, StudyCorpusParams
from rbass.experiments.study.records import SOURCES, write_records
from rbass.options import RecognitionOptions
from rbass.punctuation.labels import PunctuatedText
from rbass.runtime.progress import progress
from rbass.runtime.timing import timed
from rbass.storage.remote import local_copy
from rbass.workflow.job import Job


@timed("test")
def run(
    job: Job,
    corpus: StudyCorpusParams,
    limit: int | None,
    recognition: RecognitionParams,
    language: str,
) -> None:
    sources = list(within_limit(corpus, limit))
    if not sources:
        raise InputError(f"{corpus.path}: nothing to study, as it has only training text")
    silent = [source for source in sources if source.asr is None and not source.audio]
    voice = None
    if silent and recognition.voice:
        from rbass.experiments.study.voicing import Voice

        voice = Voice(recognition.voice)
    elif 0 < len(silent) < len(sources):
        raise InputError(
            f"{corpus.path}: {silent[0].id!r} has no `asr` or `audio`, and others do; "
            "give one to every record or to none"
        )
    options = RecognitionOptions(recogniser=recognition.model, language=language)

    def recognise(path: Path, name: str) -> PunctuatedText:
        words = cached_words(path, name, options, job.cache or job.checkpoints)
        return PunctuatedText.parse([Segment(text=w.text, start=w.start, end=w.end) for w in words])

    for source in progress([each for each in sources if each.asr is None], "recognising"):
        if source.audio:
            with local_copy(source.audio) as path:
                source.asr = recognise(path, source.id)
            source.origin = "recognised"
        elif voice:
            path = job.scratch / "voiced.wav"
            source.gold = voice.read(source.gold, path)
            source.asr, source.origin = recognise(path, source.id), "synthesised"
    # Without the paths, the output's hash does not depend on where the corpus lies.
    write_records(job.out / SOURCES, (each.model_copy(update={"audio": None}) for each in sources))
