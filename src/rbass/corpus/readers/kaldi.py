"""Reads a corpus of Kaldi data directories, How2's release among them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, folders_in, is_there
from rbass.corpus.readers.kaldi_folder import DataFolder, Utterance, is_data_folder
from rbass.corpus.readers.kaldi_tables import Script
from rbass.corpus.splits import fill_splits, folder_split

_HOW2_FEATURES = "audio/fbank_pitch"
_HOW2_UTTERANCES = "all_utts_asr.scp"
_HOW2_UTTERANCE_ID = re.compile(r"(.+)_(\d{1,9})")


def find_data_folders(corpus: Path) -> list[Path]:
    found = []
    for folder, folders, names in folders_in(corpus):
        if is_data_folder(folder, names):
            found.append(folder)
            # Kaldi keeps parts of a directory inside it.
            folders.clear()
        # Recipes prepare their directories from what is in these.
        folders[:] = [name for name in folders if name not in ("local", "lang")]
    return found


def kaldi_entries(
    corpus: Path, folders: list[Path], needs_media: bool | None, problems: Problems
) -> Iterator[Entry]:
    release = _Release(corpus, needs_media, problems)
    paired = {_utterances_of(folder) for folder in folders if folder.name.endswith("_sum")}
    folders = [folder for folder in folders if folder not in paired]
    for folder in folders:
        with problems.at(folder):
            if folder.name.endswith("_sum") and not is_there(folder / "summary"):
                entries = release.entries(folder)
            else:
                entries = DataFolder(folder, problems).entries(needs_media)
            if folder_split(folder):
                yield from entries
            elif any(map(folder_split, folders)):
                raise ValueError("its name tells no split; put train, dev or test in it")
            else:
                fill_splits(unsplit := list(entries))
                yield from unsplit


def _utterances_of(videos: Path) -> Path:
    return videos.with_name(videos.name.removesuffix("_sum") + "_utt")


def _by_video(spoken: DataFolder, videos: DataFolder) -> dict[str, list[Utterance]]:
    """Without `segments`, an utterance's id tells its video and its place, as in VIDEO_12."""
    numbered = defaultdict(list)
    for key, (first, *_) in spoken.recordings.items():
        match = _HOW2_UTTERANCE_ID.fullmatch(key)
        if match and first.start is None and key not in videos.text:
            numbered[match[1]].append((int(match[2]), first))
    joined = {video: [each for _, each in sorted(found)] for video, found in numbered.items()}
    return joined | spoken.recordings


class _Release:
    """In How2's, NAME_sum has each video's summary as its text, and NAME_utt its utterances.

    Each has features of its own, and nothing says that the two share a clock. So the summarizer
    reads the former and the recogniser the latter, as in ESPnet's recipe.
    """

    def __init__(self, corpus: Path, needs_media: bool | None, problems: Problems) -> None:
        self._corpus, self._needs_media, self._problems = corpus, needs_media, problems
        self._script = cache(partial(Script, problems=problems))

    def entries(self, path: Path) -> Iterator[Entry]:
        videos, spoken = (DataFolder(each, self._problems) for each in (path, _utterances_of(path)))
        if not videos.text:
            raise ValueError("`text` is missing or empty")
        with_media = self._needs_media is not False
        whole = self._features(videos) if with_media else None
        parts = self._features(spoken) if whole and spoken.text else None
        if self._needs_media and not whole:
            raise ValueError(
                f"no feats.scp, and {self._corpus} holds no {_HOW2_FEATURES}/{path.name}.scp"
            )
        utterances = _by_video(spoken, videos)
        for key, (line, _) in videos.text.items():
            transcript = spoken.transcript(utterances.get(key, []))
            fields = {"id": key, "split": videos.split, "transcript": transcript}
            entry = Entry(videos.text.path, line, fields | {"summary": videos.words(key)})
            entry.derived["rough_times"] = bool(parts) or None
            if not videos.words(key):
                self._problems.add(entry.place, "no summary after the id")
            elif not (transcript or whole):
                self._problems.warn(entry.place, f"left out, as {spoken.path.name} lacks {key!r}")
            elif not whole or videos.add_matrices(entry, [Utterance(key)], whole):
                yield entry
        if parts:
            yield from self._for_recogniser(spoken, parts)

    def _for_recogniser(self, spoken: DataFolder, script: Script) -> Iterator[Entry]:
        for key, utterances in spoken.recordings.items():
            # ESPnet's recipe drops these too.
            for each in (each for each in utterances if each.id not in script):
                cause = f"left out of the recogniser's training, as it is not in {script.path.name}"
                self._problems.warn(spoken.text.place(each.id), cause)
            usable = [each for each in utterances if each.id in script and spoken.words(each.id)]
            if usable:
                entry = spoken.entry(f"{key} utterances", usable)
                if spoken.add_matrices(entry, usable, script):
                    yield entry

    def _features(self, folder: DataFolder) -> Script | None:
        release = folder.path.parent.parent
        shared = release / _HOW2_FEATURES
        if is_there(folder.path / "feats.scp"):
            return self._script(folder.path / "feats.scp", (release, shared, folder.path))
        names = [f"{folder.path.name}.scp", *[_HOW2_UTTERANCES] * folder.path.name.endswith("_utt")]
        # Outside the corpus, DVC would not watch it.
        for name in names if release.is_relative_to(self._corpus) else ():
            if is_there(shared / name):
                return self._script(shared / name, (shared, release))
        return None
