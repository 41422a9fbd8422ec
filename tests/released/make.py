"""Makes c596836.tar.xz: tiny bundles, a punctuator and a project, with what they gave then.

Run it in a checkout of that commit, whose modules and test helpers it imports:

    PYTHONPATH=src:tests OMP_NUM_THREADS=1 python PATH/TO/make.py ARCHIVE
"""

import json
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import soundfile
import torch
from helpers import FP32, edit_params, run, tiny_backbone, write_manifest
from projects import MINIATURE, SHORT
from rbass.cascade.punctuator import Punctuator
from rbass.data.demo_script import write_script
from rbass.model.bundle import Bundle
from rbass.model.conformer import Conformer
from rbass.model.gate import Gate
from rbass.model.scout import Scout
from rbass.model.stopper import Stopper
from recordings import RATE, TALK, speech
from studies import learnable_text, tiny_encoder

import rbass
from rbass.params import BlockParams, FeatureParams, SearchParams

SEARCH = SearchParams(beam=2, max_tokens=8, length_bonus=2.0, no_repeat_ngram=1)
WORDS = sorted(set(" ".join(TALK).split()))[:40]


def coarse(module):
    """Weights of few distinct values, so that the archive is small."""
    for weight in module.parameters():
        weight.data = (16 * weight.data).round() / 16
    return module.eval()


def bundles():
    def of(kind, updater="concatenation"):
        backbone = tiny_backbone(kind, words=WORDS)
        backbone.use_updater(updater)
        if kind == "conformer":
            computed = FeatureParams(mel_bins=12).model_dump()
            backbone.statistics |= {"computed": computed, "mean": [15.0] * 12, "std": [4.0] * 12}
        return Bundle(coarse(backbone), BlockParams(seconds=2, words=9), search=SEARCH)

    yield from ((kind, of(kind)) for kind in ("conformer", "bart", "t5", "whisper"))
    yield from ((updater, of("conformer", updater)) for updater in ("gated", "hierarchical"))
    fnet, plain = of("conformer"), of("conformer")
    fnet.backbone.use_fourier()
    yield "fnet", replace(fnet, blocks=BlockParams(seconds=120))
    yield "gate", replace(plain, gate=coarse(Gate(32, 16, 4, 0.0, 4)))
    yield "scout", replace(plain, scout=coarse(Scout(plain.backbone.glance_width, 8, 2, 0.0)))


def project(root):
    scripts = [write_script(Random(number)) for number in range(30)]
    splits = ["train"] * 20 + ["val"] * 5 + ["test"] * 5
    records = [
        {"id": str(number), "sentences": sentences, "summary": summary, "split": splits[number]}
        for number, (sentences, summary) in enumerate(scripts)
    ]
    words = sorted({word for each in scripts for word in " ".join([*each[0], each[1]]).split()})
    backbone, folder = coarse(tiny_backbone("t5", words=words)), root / "project"
    for part in (backbone.model, backbone.tokenizer):
        part.save_pretrained(folder / "t5")
    corpus = write_manifest(folder / "corpus.jsonl", records)
    run("rbass", "init", folder, "--recipe", "how2-text", "--corpus", corpus)
    changes = {"pretrained": {"name": "t5"}, "blocks": {"words": 7}, "precision": "fp32"}
    changes |= {"retrieval": SHORT, "select": {"drop_pct": 60, "rouge_l_budget": None}}
    changes |= {"evaluate": {"bert_model": None}}
    edit_params(folder, **MINIATURE | changes)
    run("rbass", "render", cwd=folder)
    run("dvc", "repro", cwd=folder)
    stopping = Bundle.load(folder / "work/bass_retrieval/bundle", FP32)
    replace(stopping, stopper=Stopper.load(folder / "work/bass_retrieval")).save(root / "stopper")
    (root / "script.txt").write_text(" ".join(scripts[-1][0]))


def make(root):
    soundfile.write(root / "talk.flac", speech(0, 2), RATE)
    (root / "talk.txt").write_text(" ".join(TALK))
    (root / "words.txt").write_text(learnable_text(1).replace(".", "").replace(",", ""))
    cases = []
    for name, bundle in bundles():
        bundle.save(root / name)
        cases.append(("model", name, "talk.txt" if name in ("bart", "t5") else "talk.flac"))
    project(root)
    stages = "bass", "gate_lexical", "scout_semantic", "bass_retrieval", "calibrate"
    cases += [("model", f"project/work/{stage}", "script.txt") for stage in stages]
    cases.append(("model", "stopper", "script.txt"))
    with tempfile.TemporaryDirectory() as encoder:
        (root / "punctuator").mkdir()
        coarse(Punctuator.from_encoder(tiny_encoder(encoder), 1, FP32)).save(root / "punctuator")
    cases.append(("punctuator", "punctuator", "words.txt"))
    # That commit ran FNet in the pipeline only. With one long block, `summarize` does the same.
    Conformer.reads_whole = property(lambda _: False, lambda *_: None)
    given = {
        name: [option, file, rbass.summarize(root / file, **{option: root / name}).to_dict()]
        for option, name, file in cases
    }
    (root / "expected.json").write_text(json.dumps(given))


def wanted(member):
    member.uname = member.gname = ""
    skipped = (".git", ".dvc/cache", ".dvc/tmp", "report.html", ".png")
    return None if member.name.endswith(skipped) else member


if __name__ == "__main__":
    # So that `precision: auto` is fp32, which every processor has.
    torch.cpu.get_capabilities = dict
    with tempfile.TemporaryDirectory() as name, tarfile.open(sys.argv[1], "w:xz") as archive:
        make(Path(name))
        archive.add(name, ".", filter=wanted)
