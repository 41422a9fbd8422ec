"""Fits a recipe to a user's corpus."""

from collections import Counter
from math import ceil
from pathlib import Path
from typing import Any

from rbass.corpus.read import read_corpus
from rbass.corpus.readers.kaldi_objects import first_command
from rbass.errors import InputError
from rbass.experiments.recipes import read_recipe
from rbass.runtime.progress import say

_MOST_PASSES = 40
_FEWEST_VALIDATIONS = 5


def fitted(settings: Any, corpus: Path) -> Any:
    counts, piped = Counter[str](), False
    for recording in read_corpus(corpus, needs_media="features" in settings):
        counts[recording.split] += 1
        piped = piped or bool(first_command(recording))
    if not counts:
        raise InputError(f"{corpus}: no recordings")
    if piped:
        say(f"{corpus}: its scp files hold commands; if you trust them, set corpus.run_commands")
    if settings["corpus"]["path"]:
        return settings
    # The recipe's own settings suit only the corpus that it generates.
    settings = read_recipe("with-corpus/" + ("demo" if "asr" in settings else "whisper"))
    # These stages' batches are of recordings, which a small corpus soon overfits.
    recordings = max(counts["train"], 1)
    for stage in (settings["bass"], settings["scout"]):
        stage["batch_size"] = min(stage["batch_size"], recordings)
        stage["steps"] = min(stage["steps"], ceil(_MOST_PASSES * recordings / stage["batch_size"]))
        stage["validate_every"] = min(
            stage["validate_every"], stage["steps"] // _FEWEST_VALIDATIONS
        )
    return settings
