"""Reads How2's text release: folders of a file of transcripts and a file of descriptions."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rbass.corpus.problems import Problems
from rbass.corpus.readers.entries import Entry, corpus_lines, folders_in, is_there
from rbass.corpus.readers.kaldi_tables import KaldiTable
from rbass.corpus.splits import folder_split

_TRANSCRIPTS = re.compile(r"(.*)tran(\.tok\.txt|_text\.txt)")


class TextPair(NamedTuple):
    transcripts: Path
    summaries: Path


def find_text_pairs(corpus: Path) -> list[TextPair]:
    """Recognised transcripts, in sum_asr_train, give way to people's, in sum_train."""
    pairs = [
        TextPair(folder / name, folder / match.expand(r"\1desc\2"))
        for folder, _, names in folders_in(corpus)
        for name in names
        if (match := _TRANSCRIPTS.fullmatch(name))
    ]
    return [each for each in pairs if "_asr_" not in each.transcripts.parent.name] or pairs


def text_entries(pair: TextPair, problems: Problems) -> Iterator[Entry]:
    split = folder_split(pair.transcripts.parent)
    with problems.at(pair.transcripts):
        read = _by_id if pair.transcripts.name.endswith(".tok.txt") else _by_line
        for line, key, transcript, summary in read(pair, problems):
            if not summary.strip():
                problems.add(f"{pair.transcripts}:{line}", f"no summary in {pair.summaries.name}")
                continue
            fields = {"id": key, "split": split, "transcript": transcript, "summary": summary}
            yield Entry(pair.transcripts, line, fields)


def _by_id(pair: TextPair, problems: Problems) -> Iterator[tuple[int, str, str, str]]:
    transcripts, summaries = (KaldiTable(path, problems) for path in pair)
    if not summaries:
        raise ValueError(f"{pair.summaries.name} is missing or empty")
    for key, (line, transcript) in transcripts.items():
        yield line, key, transcript, summaries.pop(key, (0, ""))[1]
    for key in summaries:
        problems.add(summaries.place(key), f"{key!r} is not in {pair.transcripts.name}")


def _by_line(pair: TextPair, _: Problems) -> Iterator[tuple[int, str, str, str]]:
    """Lines have no ids, which are in the names of the video features, if those are listed."""
    transcripts, summaries = map(_filled_lines, pair)
    if len(transcripts) != len(summaries):
        raise ValueError(
            f"has {len(transcripts)} lines, where {pair.summaries.name} has {len(summaries)}"
        )
    actions = pair.transcripts.with_name(pair.transcripts.name.replace("tran_text", "action"))
    keys = [Path(line.strip()).stem for line in _filled_lines(actions)] if is_there(actions) else []
    if len(keys) != len(transcripts):
        keys = [f"{pair.transcripts.parent.name}:{at + 1}" for at in range(len(transcripts))]
    for line, row in enumerate(zip(keys, transcripts, summaries, strict=True), 1):
        if any(text.strip() for text in row[1:]):
            yield line, *row


def _filled_lines(path: Path) -> list[str]:
    lines = list(corpus_lines(path))
    while lines and not lines[-1].strip():
        lines.pop()
    return lines
