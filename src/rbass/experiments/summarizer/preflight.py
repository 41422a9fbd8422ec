"""What would stop or cut a run of the summarizers, said for all recordings before it starts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import batched, islice
from pathlib import Path

from rbass.bass.backbones.base import Backbone
from rbass.bass.blocks import Block, Example
from rbass.corpus.cutting import cut_blocks
from rbass.corpus.records import Split
from rbass.errors import InputError
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.stored import read_with_frames
from rbass.nn.device import has_int8
from rbass.params import BlockParams
from rbass.runtime.progress import say

_NAMED_IN_WARNINGS = 10
_AT_ONCE = 256
# Retrieval shows a training summary to the encoder after its rank and cosine.
_RETRIEVAL_PREFIX = "similar 10, 100: "


@dataclass
class _Findings:
    """Numbers of tokens are by recording: those of its longest text."""

    long_summaries: dict[str, int] = field(default_factory=dict)
    long_blocks: dict[str, int] = field(default_factory=dict)
    cut_summaries: dict[str, int] = field(default_factory=dict)
    unknown: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """For summaries and for transcripts, the characters that the tokenizer lacks."""
    recordings: dict[Split, int] = field(default_factory=lambda: defaultdict(int))
    blocks: dict[Split, int] = field(default_factory=lambda: defaultdict(int))


def check(backbone: Backbone, splits: Mapping[Split, Iterable[Example]], project: Params) -> None:
    """Says what would be cut, and refuses what the backbone cannot take."""
    found = _findings(backbone, splits, project)
    for warning in (*_cuts(found, project), *_later_stops(found, project)):
        say(warning)
    if faults := list(_faults(found, backbone, project)):
        raise InputError("; ".join(faults))


def cut(corpus: Path, features: Path, split: Split, blocks: BlockParams) -> Iterator[Example]:
    """The recordings that will be summarized, for a stage that may run before `blocks`."""
    for recording, frames in read_with_frames(corpus, features, split):
        if frames and recording.summaries:
            pieces = enumerate(cut_blocks(recording, frames["count"], blocks))
            texts = [Block(recording.id, index, piece.text) for index, piece in pieces]
            yield Example(recording.id, texts, recording.summaries)


def _findings(
    backbone: Backbone, splits: Mapping[Split, Iterable[Example]], project: Params
) -> _Findings:
    found, most = _Findings(), backbone.most_tokens

    @cache
    def lacks(character: str) -> bool:
        return backbone.unknown_token in backbone.tokenize(character)

    def lengths(kind: str, texts: Sequence[tuple[str, str]]) -> dict[str, int]:
        longest: dict[str, int] = defaultdict(int)
        tokenized = backbone.tokenize_all([text for _, text in texts])
        for (name, text), tokens in zip(texts, tokenized, strict=True):
            longest[name] = max(longest[name], len(tokens))
            if backbone.unknown_token in tokens:
                characters = found.unknown[kind].get(name, "") + text
                found.unknown[kind][name] = "".join(filter(lacks, dict.fromkeys(characters)))
        return longest

    for split, examples in splits.items():
        # The test split's references are only scored, unless gain labels are made from them.
        read = split != "test" or project.labels.gain
        limit = most - _added_tokens(backbone, project) * (split == "train")
        for some in batched(examples, _AT_ONCE):
            found.recordings[split] += len(some)
            found.blocks[split] += sum(len(each.blocks) for each in some)
            summaries = [(each.id, text) for each in some for text in each.summaries]
            for name, count in lengths("summaries", summaries).items():
                if read and count > limit:
                    found.long_summaries[name] = count
                elif count > project.search.max_tokens:
                    found.cut_summaries[name] = count
            # Tokenizing a whole corpus takes minutes, and few blocks can be at fault.
            read_by_all = (block for each in some for block in (*each.blocks, each.query) if block)
            doubtful = [
                (block.recording, block.text)
                for block in (dict.fromkeys(read_by_all) if backbone.reads_text else ())
                if len(block.text.encode()) > most // 2 or any(map(lacks, set(block.text)))
            ]
            counts = lengths("transcripts", doubtful)
            found.long_blocks |= {name: count for name, count in counts.items() if count > most}
    return found


def _added_tokens(backbone: Backbone, project: Params) -> int:
    return len(backbone.tokenize(_RETRIEVAL_PREFIX)) if project.retrieval else 0


def _faults(found: _Findings, backbone: Backbone, project: Params) -> Iterator[str]:
    most = backbone.most_tokens
    if found.long_summaries:
        added = _added_tokens(backbone, project)
        yield (
            f"corpus.path: the backbone takes {most:,} tokens"
            + (f", of which retrieval needs {added}" if added else "")
            + f", so shorten or remove the summaries of {_listed(found.long_summaries)}"
        )
    if found.long_blocks:
        yield (
            f"blocks: the backbone reads {most:,} tokens, so lower `seconds` or `words` for the "
            f"blocks of {_listed(found.long_blocks)}"
        )
    lengths = {"search.max_tokens": project.search.max_tokens}
    lengths |= {"gate.draft_tokens": project.gate.draft_tokens} if project.gate else {}
    for key, count in lengths.items():
        if count > most:
            yield f"{key}: the backbone writes at most {most:,} tokens"


def _cuts(found: _Findings, project: Params) -> Iterator[str]:
    if found.cut_summaries:
        yield (
            f"search.max_tokens: summaries will be cut at {project.search.max_tokens:,} tokens, "
            f"short of the references of {_listed(found.cut_summaries, _NAMED_IN_WARNINGS)}"
        )
    for kind, lacking in found.unknown.items():
        listed = (f"{name} ({' '.join(characters)})" for name, characters in lacking.items())
        yield (
            f"the tokenizer lacks characters, which the model can neither read nor write, in the "
            f"{kind} of {_recordings(len(lacking))}: {', '.join(listed)}"
        )


def _later_stops(found: _Findings, project: Params) -> Iterator[str]:
    """These spare the summarizer, which may be all that is asked for."""
    for split in ("train", "val"):
        if project.gate and 0 < found.recordings[split] == found.blocks[split]:
            yield (
                f"blocks: every {split} recording is a single block, so the gates' stages will "
                "stop; use shorter blocks, or remove `gate`"
            )
    if project.decode.precision == "int8" and not has_int8():
        yield "decode.precision: int8 needs a CPU with VNNI, so `decode` would stop on this one"
    if project.select and project.select.drop_pct and found.blocks["val"]:
        droppable = 100 * (found.blocks["val"] - found.recordings["val"]) / found.blocks["val"]
        if project.select.drop_pct > droppable:
            yield (
                f"select.drop_pct: at most {droppable:.1f}% of the validation blocks can be "
                "dropped, so `calibrate` will stop"
            )


def _listed(tokens: Mapping[str, int], most: int | None = None) -> str:
    listed = [f"{name} ({count})" for name, count in islice(tokens.items(), most)]
    listed += ["..."] * (len(listed) < len(tokens))
    return f"{_recordings(len(tokens))}, with their tokens: {', '.join(listed)}"


def _recordings(count: int) -> str:
    return f"{count:,} recording{'s' * (count != 1)}"
