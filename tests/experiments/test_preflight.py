"""What would stop or cut a run is said before it starts, for every recording."""

from importlib.resources import files

import pytest
from support.helpers import make_job, write_manifest
from support.models import WORDS, tiny_backbone

from rbass.bass.blocks import Block, Example
from rbass.errors import InputError
from rbass.experiments.projects import parse_pipeline
from rbass.experiments.summarizer import preflight
from rbass.experiments.summarizer.stages import bass
from rbass.params import BlockParams
from rbass.storage.files import write_json
from rbass.storage.yaml_files import read_yaml

RECIPE = read_yaml(files("rbass.experiments") / "recipes/how2-text.yaml")


def project(**sections):
    return parse_pipeline(RECIPE | {"search": {"max_tokens": 10}} | sections, "test")


def example(name, *summaries, blocks=("w1", "w2")):
    return Example(name, [Block(name, n, text) for n, text in enumerate(blocks)], list(summaries))


def test_training_takes_no_step_with_summaries_that_the_backbone_cannot_read(tmp_path, capsys):
    backbone = tiny_backbone("bart")
    for part in (backbone.model, backbone.tokenizer):
        part.save_pretrained(tmp_path / "model")
    lengths = {
        "train": {"fits": [10], "long": [1023], "cut": [11], "second": [3, 2000]},
        "val": {"held": [1500]},
        "test": {"scored": [1500]},
    }
    for split, recordings in lengths.items():
        lines = [
            {"id": name, "pieces": [["w1", 0, 1]] * 2, "summaries": ["w2 " * n for n in counts]}
            for name, counts in recordings.items()
        ]
        write_manifest(tmp_path / f"{split}.jsonl", lines)
    write_json(tmp_path / "cutting.json", BlockParams().model_dump())
    params = project(pretrained={"name": str(tmp_path / "model")})
    job = make_job(tmp_path, log=lambda *_: pytest.fail("a step was taken"))
    listed = r"1,022 tokens.* 3 recordings.*: long \(1023\), second \(2000\), held \(1500\)$"
    with pytest.raises(InputError, match=listed):
        bass.run(
            job, tmp_path, params.bass, 0, "fp32", pretrained=params.pretrained, project=params
        )
    said = capsys.readouterr().err
    assert "cut at 10 tokens" in said
    assert said.endswith("2 recordings, with their tokens: cut (11), scored (1500)\n")


@pytest.mark.parametrize("kind", ["conformer", "bart", "t5", "whisper"])
def test_nothing_is_said_of_a_corpus_that_fits(kind, capsys):
    splits = {split: [example("a", "w1 w2")] for split in ("train", "val", "test")}
    preflight.check(tiny_backbone(kind), splits, project())
    assert "token" not in capsys.readouterr().err


def test_long_blocks_are_refused_only_where_their_words_are_read():
    splits = {"test": [example(name, "w1", blocks=["w1", "w2 " * 1100]) for name in "ab"]}
    with pytest.raises(InputError, match=r"blocks: .*: a \(1100\), b \(1100\)$"):
        preflight.check(tiny_backbone("t5"), splits, project())
    preflight.check(tiny_backbone("whisper"), splits, project())


def test_the_limit_is_the_backbones_own_less_what_retrieval_adds():
    splits = {"train": [example("a", "w1 " * 1020)]}
    preflight.check(tiny_backbone("bart"), splits, project())
    with pytest.raises(InputError, match=r"retrieval needs 5.*a \(1020\)"):
        preflight.check(tiny_backbone("bart"), splits, project(retrieval={}))
    with pytest.raises(InputError, match=r"446 tokens.*a \(1020\).*; search.max_tokens: .* 446"):
        preflight.check(tiny_backbone("whisper"), splits, project(search={"max_tokens": 500}))


def test_characters_that_the_tokenizer_lacks_are_named(capsys):
    splits = {"val": [example("a", "w1"), example("b", "w1 ő"), example("c", "w2", "w3 雨 ő")]}
    preflight.check(tiny_backbone("conformer", words=WORDS), splits, project())
    assert capsys.readouterr().err.endswith("summaries of 2 recordings: b (ő), c (雨 ő)\n")


def test_what_will_stop_a_later_stage_is_said(capsys):
    splits = {"train": [example("a", "w1", blocks=["w1"])], "val": [example("b", "w1")]}
    preflight.check(tiny_backbone("t5"), splits, project(select={"drop_pct": 60}))
    *_, gate, select = capsys.readouterr().err.splitlines()
    assert "every train recording is a single block" in gate
    assert "select.drop_pct: at most 50.0%" in select
