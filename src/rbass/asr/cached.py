"""Transcribes a stage's recordings, and keeps the words so that a rerun need not."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from rbass.options import RecognitionOptions
from rbass.runtime.progress import say
from rbass.storage.atomic import replacing
from rbass.storage.files import read_json, sha256, write_json
from rbass.text.transcript import Word


def cached_words(
    path: Path, name: str, options: RecognitionOptions, cache: Path, careful: bool = True
) -> list[Word]:
    key = repr((sha256(path), options, careful, version("rbass")))
    saved = cache / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    if not saved.exists():
        from rbass.asr.transcribe import transcribe

        say(f"{'transcribing' if careful else 'aligning'} {name} with {options.recogniser}")
        words = transcribe(path, options, careful).words
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(saved) as partial:
            write_json(partial, words)
    return [Word(*word) for word in read_json(saved)]
