"""Reads the texts to study, and recognises the audio of those that have no ASR transcript."""

from itertools import islice
from pathlib import Path

from rbass.bulk import local_copy
from rbass.errors import InputError
from rbass.job import Job, progress
from rbass.punctuation.labels import PunctuatedText
from rbass.records import Segment
from rbass.study.corpus import studied
from rbass.study.params import RecognitionParams, StudyCorpusParams
from rbass.study.records import SOURCES, write_records


def run(
    job: Job,
    corpus: StudyCorpusParams,
    limit: int | None,
    recognition: RecognitionParams,
    language: str,
) -> None:
    sources = list(islice(studied(corpus), limit))
    if not sources:
        raise InputError(f"{corpus.path}: nothing to study, as it has only training text")
    silent = [source for source in sources if source.asr is None and not source.audio]
    voice = None
    if silent and recognition.voice:
        from rbass.study.voicing import Voice

        voice = Voice(recognition.voice)
    elif 0 < len(silent) < len(sources):
        raise InputError(
            f"{corpus.path}: {silent[0].id!r} has no `asr` or `audio`, and others do; "
            "give one to every record or to none"
        )
    for source in progress([each for each in sources if each.asr is None], "recognising"):
        if source.audio:
            with local_copy(source.audio) as path:
                source.asr = _recognise(path, recognition.model, language)
            source.origin = "recognised"
        elif voice:
            path = job.scratch / "voiced.wav"
            source.gold = voice.read(source.gold, path)
            source.asr, source.origin = _recognise(path, recognition.model, language), "synthesised"
    # Without the paths, the output's hash does not depend on where the corpus lies.
    write_records(job.out / SOURCES, (each.model_copy(update={"audio": None}) for each in sources))


def _recognise(path: Path, model: str, language: str) -> PunctuatedText:
    from rbass.asr.transcribe import transcribe
    from rbass.options import Listening

    words = transcribe(path, Listening(recogniser=model, language=language)).words
    segments = [Segment(text=word.text, start=word.start, end=word.end) for word in words]
    return PunctuatedText.parse(segments)
