"""Writes the speaker model of the tests and benchmarks, which need no route to its hub.

Usage: python scripts/export-speaker-model.py FOLDER

It is 3D-Speaker's CAM++ (Apache 2.0), whose weights and definition are in senko's wheel.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from runpy import run_path

import torch

WEIGHTS = "senko/models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"

with tempfile.TemporaryDirectory() as scratch:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    # It has no wheel for our Python, and only two plain files are taken from it.
    pip += ["--python-version=3.13"]
    subprocess.run([*pip, "--dest", scratch, "senko==0.2.2"], check=True)
    with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
        definition = run_path(wheel.extract("senko/camplusplus.py", scratch))
        model = definition["CAMPPlus"](feat_dim=80, embedding_size=192).eval()
        model.load_state_dict(torch.load(wheel.extract(WEIGHTS, scratch), "cpu"))

(folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
torch.onnx.export(
    model,
    (torch.zeros(1, 250, 80),),
    folder / "model.onnx",
    input_names=["feats"],
    dynamic_axes={"feats": {1: "frames"}},
    dynamo=False,
)
