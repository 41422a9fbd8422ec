"""Miniature runs of `dvc repro`, with the real DVC, MLflow server and browser."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import fmean
from urllib.parse import quote

import pytest
from mlflow.artifacts import download_artifacts
from playwright.sync_api import expect, sync_playwright
from support.helpers import cli, edit_params, run, write_manifest
from support.models import FP32, tiny_backbone
from support.projects import (
    MINIATURE,
    SHORT,
    TINY_CONFORMER,
    local_client,
    mlflow_client,
    run_stages,
    runs_of,
    stages_run,
    table,
)
from support.servers import free_port

import rbass
from rbass.bass.bundle import Bundle
from rbass.bass.online import Online
from rbass.experiments.summarizer.stored import Examples, read_outputs, read_recordings
from rbass.metrics.rouge import rouge
from rbass.nn.device import Runtime
from rbass.storage.files import read_json
from rbass.storage.yaml_files import read_yaml

SYSTEMS = {"bass", "blind", "nearest", "first_block", "first_k", "random"} | {
    f"{policy}_{kind}" for policy in ("oracle", "gate", "scout") for kind in ("lexical", "semantic")
}
HOSTILE = "<script>document.title='run'</script>"


def assert_bundles_give_their_rows(folder, *stages):
    """Through the interface that users have, from the corpus's own audio or text."""
    recordings = list(read_recordings(folder / "work/corpus", "test"))
    for stage in stages:
        row = f"{stage} 0.5" if stage.startswith(("gate", "scout")) else stage
        summarizer = rbass.Summarizer(model=folder / "work" / stage)
        for recording, outputs in zip(
            recordings, read_outputs(folder / "work/decode"), strict=True
        ):
            scored = outputs.summaries["selected" if stage == "calibrate" else row]
            if recording.audio:
                summary = summarizer.summarize(folder / "work/corpus" / recording.audio)
            else:
                summary = summarizer.summarize_text(recording.text)
            assert summary.summary == scored.text, stage
            kept = tuple(index for index, block in enumerate(summary.blocks) if block.kept)
            assert kept == ((0,) if stage == "fnet" else scored.kept), stage


@contextmanager
def serving(folder, env=None):
    port = free_port()
    command = ["rbass", "ui", "--no-browser", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert f"127.0.0.1:{port}" in server.stdout.readline()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1800, "height": 1400})
        page.route(
            re.compile(r"^https?://(?!127\.0\.0\.1)|/assistant/"), lambda route: route.abort()
        )
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def test_a_second_repro_does_nothing(demo):
    assert stages_run(demo) == set()


def test_the_table_has_every_system_and_controls_at_matching_rates(demo):
    rows = table(demo)
    assert {row["system"] for row in rows.values()} == SYSTEMS
    assert {row["threshold"] for row in rows.values() if "gate" in row["system"]} == {"0.3", "0.5"}
    assert [rows[name]["dropped_pct"] for name in ("bass", "blind")] == ["0.0", "100.0"]
    written = demo / "work/decode", demo / "work/baselines"
    references = [each.summaries for each in Examples(demo / "work/blocks", "test")]
    for row in rows.values():
        texts = [each.summaries[row["name"]].text for each in read_outputs(*written)]
        expected = fmean(rouge(texts, references, stem=False)["rouge_l"])
        assert float(row["rouge_l"]) == pytest.approx(expected, abs=1e-3)
        assert float(row["rouge_l_low"]) <= float(row["rouge_l"]) <= float(row["rouge_l_high"])
        difference = float(row["rouge_l"]) - float(rows["bass"]["rouge_l"])
        assert float(row["rouge_l_vs_bass"]) == pytest.approx(difference, abs=1e-3)
        if row["matched_to"]:
            assert row["dropped_pct"] == rows[row["matched_to"]]["dropped_pct"]
    assert (rows["bass"]["rouge_l_vs_bass_low"], rows["bass"]["rouge_l_vs_bass_high"]) == (
        "0.0",
        "0.0",
    )
    blocks = sum(each.blocks for each in read_outputs(demo / "work/decode"))
    assert float(rows["first_block"]["dropped_pct"]) == pytest.approx(100 - 600 / blocks, abs=1e-3)


def test_one_row_is_selected_and_its_bundle_gives_its_summaries(demo):
    rows = table(demo)
    (selected,) = [row for row in rows.values() if row["selected"] == "1"]
    bundle = Bundle.load(demo / "work/calibrate/bundle", runtime := Runtime.choose("auto"))
    assert (selected["system"][:6], float(selected["threshold"])) == ("scout_", bundle.threshold)
    examples = Examples(demo / "work/blocks", "test", demo / "work/features")
    for example, outputs in zip(examples, read_outputs(demo / "work/decode"), strict=True):
        *verdicts, final = Online(bundle, runtime).read(example.blocks)
        reported = outputs.summaries["selected"]
        assert tuple(each.block for each in verdicts if each.kept) == reported.kept
        assert final.summary == reported.text
    assert (rows["bass"]["speedup"], rows["blind"]["speedup"]) == ("1.0", "")
    ratio = float(rows["bass"]["seconds"]) / float(selected["seconds"])
    assert float(selected["speedup"]) == pytest.approx(ratio, rel=0.5)


def test_every_audio_bundle_gives_the_summaries_of_its_row(demo):
    assert_bundles_give_their_rows(demo, "bass", "gate_lexical", "scout_semantic", "calibrate")


def test_another_search_and_precision_reach_every_bundle_without_training(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "copy")
    edit_params(folder, search={"max_tokens": 5, "beam": 2}, decode={"precision": "fp32"})
    cli("render", cwd=folder)
    policies = [f"{a}_{b}" for a in ("gate", "scout") for b in ("lexical", "semantic")]
    said = run_stages(folder, "bass", *policies, "calibrate", "decode")
    assert "validation loss" not in said
    assert said.count("its last output is reused") == 5
    assert "summaries will be cut at 5 tokens, short of the references of 6 recordings" in said
    stages = "bass", "gate_semantic", "scout_lexical", "calibrate"
    for stage in stages:
        bundle = Bundle.load(folder / "work" / stage / "bundle", FP32)
        assert (bundle.search.max_tokens, bundle.precision) == (5, "fp32")
    assert_bundles_give_their_rows(folder, *stages)


def test_dvc_shows_metrics_and_plots(demo):
    assert "gate_semantic.rouge_l" in run("dvc", "metrics", "show", cwd=demo).stdout
    run("dvc", "plots", "show", cwd=demo)
    shown = (demo / "dvc_plots/index.html").read_text()
    assert "dropped_pct" in shown
    assert "tradeoff.png" in shown


def test_mlflow_holds_the_run_tree_and_a_registered_bundle(demo, tmp_path):
    client = local_client(demo)
    runs = runs_of(client, "rbass-demo")
    (parent,) = [each for each in runs if "mlflow.parentRunId" not in each.data.tags]
    children = {each.info.run_name: each for each in runs if "rbass.stage" in each.data.tags}
    assert len(runs) == 1 + 16 + len(table(demo))
    assert {each.info.status for each in runs} == {"FINISHED"}
    assert {each.data.tags["data_sha256"] for each in runs} == {
        (demo / "work/corpus/data.sha256").read_text()
    }
    assert len(client.get_metric_history(children["asr"].info.run_id, "val_loss")) == 2
    assert "test_wer" in children["asr"].data.metrics
    assert "tradeoff.png" in {each.path for each in client.list_artifacts(parent.info.run_id)}
    source = client.get_model_version("rbass-demo-gate_semantic", "1").source
    download_artifacts(source, dst_path=str(tmp_path))
    assert Bundle.load(next(tmp_path.rglob("bundle.json")).parent, FP32).policy.kind == "gate"


def test_the_mlflow_ui_shows_dropped_blocks_and_rouge(demo, page):
    experiment = local_client(demo).get_experiment_by_name("rbass-demo").experiment_id
    with serving(demo) as url:
        search = quote("metrics.dropped_pct > 0 and metrics.rouge_l >= 0")
        page.goto(f"{url}/#/experiments/{experiment}/runs?searchFilter={search}")
        page.get_by_role("gridcell", name="pipeline").get_by_role("button").first.click()
        page.get_by_role("link", name="first_block", exact=True).click()
        for name in ("dropped_pct", "rouge_l"):
            row = page.get_by_role("row").filter(has=page.get_by_text(name, exact=True))
            shown = float(row.first.inner_text().split()[-1])
            assert shown == pytest.approx(float(table(demo)["first_block"][name]), abs=0.01)


def test_a_label_threshold_retrains_only_its_own_policies(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "copy")
    edit_params(folder, labels={"lexical": {"threshold": 0.2}}, tracking={"experiment": "other"})
    stale = set(json.loads(run("dvc", "status", "--json", cwd=folder).stdout))
    for name, stage in read_yaml(folder / "dvc.yaml")["stages"].items():
        if {Path(path).name for path in stage.get("deps", ())} & stale:
            stale.add(name)
    assert stale == {
        "labels_lexical",
        "gate_lexical",
        "scout_lexical",
        "calibrate",
        "decode",
        "evaluate",
        "report",
    }


def test_fnet_is_a_row_and_other_rows_can_be_left_out(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "copy")
    edit_params(
        folder,
        fnet=SHORT,
        decode={"systems": ["fnet", "selected"]},
        tracking={"experiment": "fnet"},
    )
    cli("render", cwd=folder)
    run_stages(folder, "fnet", "decode")
    outputs = next(read_outputs(folder / "work/decode"))
    controls = {"random as selected", "first_k as selected"}
    assert set(outputs.summaries) == {"bass", "fnet", "selected"} | controls
    assert len(outputs.summaries["fnet"].kept) == outputs.blocks
    assert_bundles_give_their_rows(folder, "fnet")


def test_a_killed_stage_resumes_in_the_same_run(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "copy")
    edit_params(folder, bass={"steps": 80}, tracking={"experiment": "killed"})
    with subprocess.Popen(["rbass", "stage", "bass"], cwd=folder) as process:
        while not list(folder.glob(".rbass/checkpoints/bass/*/last.safetensors")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert "resuming from step" in cli("stage", "bass", cwd=folder).stderr
    weights = folder / "work/bass/bundle/model.safetensors"
    resumed = weights.read_bytes()
    assert len(runs_of(local_client(folder), "killed")) == 2
    assert "resuming" not in cli("stage", "bass", cwd=folder).stderr
    assert weights.read_bytes() == resumed


@pytest.fixture(scope="module")
def text_project(tmp_path_factory):
    """Transcripts, a T5, further fine-tuning, and tracking on a server."""
    root = tmp_path_factory.mktemp("text")
    random, facts = Random(0), ["red", "green", "blue", "black"]
    chatter = [f"chat{number}" for number in range(12)]
    records = []
    for number, split in enumerate(["train"] * 64 + ["val"] * 10 + ["test"] * 16):
        # One of five blocks tells the fact.
        blocks, fact = [random.choices(chatter, k=3) for _ in range(5)], random.choice(facts)
        blocks[number % 5] = [fact] * 3
        sentences = list(map(" ".join, blocks))
        records.append({"id": f"{HOSTILE}{number}", "sentences": sentences, "split": split})
        records[-1]["summaries"] = [f"paint {fact}", *[HOSTILE] * (split == "test")]
    words = ["paint", *facts, *chatter]
    backbone = tiny_backbone("t5", words=words)
    for part in (backbone.model, backbone.tokenizer):
        part.save_pretrained(root / "model")
    folder, corpus = root / "project", write_manifest(root / "m.jsonl", records)
    cli("init", folder, "--recipe", "how2-text", "--corpus", corpus)
    changes = {"pretrained": {"name": str(root / "model")}, "blocks": {"words": 3}, "adapt": SHORT}
    changes |= {"retrieval": SHORT, "labels": {"gain": {"drop_share": 0.5}}}
    changes["select"] = {"drop_pct": 60, "rouge_l_budget": None}
    changes["labels"] |= {"lexical": {"drop_share": None}}
    for stage, steps in ("bass", 150), ("gate", 90), ("scout", 60):
        changes[stage] = MINIATURE[stage] | {
            "steps": steps,
            "validate_every": 30,
            "learning_rate": 5e-3,
        }
    edit_params(folder, **MINIATURE | changes)
    cli("render", cwd=folder)
    with serving(root, os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{root}/server.db"}) as url:
        said = run_stages(folder, env={"MLFLOW_TRACKING_URI": url})
        yield folder, set(re.findall(r"(\w+): done in", said)), url


def test_transcripts_skip_the_audio_stages_and_log_to_a_server(text_project, tmp_path):
    folder, ran, url = text_project
    assert not ran & {"features", "asr"}
    assert ran >= {"adapt_lexical", "adapt_semantic", "report"}
    further = {"bass_retrieval", "consensus", "oracle_gain", "gate_gain", "scout_gain", "stopper"}
    further |= {"adapt_lexical", "adapt_semantic", "adapt_gain"}
    rows = table(folder)
    assert {row["system"] for row in rows.values()} == SYSTEMS | further
    for name in ("selected", "random as selected", "retrieval+scout_gain 0.5"):
        assert rows[name]["model"] == "bass_retrieval"
        difference = float(rows[name]["rouge_l"]) - float(rows["bass_retrieval"]["rouge_l"])
        assert float(rows[name]["rouge_l_vs_model"]) == pytest.approx(difference, abs=1e-3)
    assert not (folder / ".rbass/mlflow.db").exists()
    client = mlflow_client(url)
    version = client.get_model_version("rbass-how2-text-gate_semantic", "1")
    adapted = Bundle.load(Path(client.download_artifacts(version.run_id, "bundle", tmp_path)), FP32)
    base = Bundle.load(folder / "work/bass/bundle", FP32)
    changed = {
        name.split(".")[1]
        for name, tensor in adapted.backbone.state_dict().items()
        if not tensor.equal(base.backbone.state_dict()[name])
    }
    assert changed == {"decoder"}


def test_the_model_learns_and_its_policies_beat_chance(text_project):
    rows = {
        name: (float(row["rouge_l"]), float(row["dropped_pct"]))
        for name, row in table(text_project[0]).items()
    }
    assert rows["bass"][0] > 95 > 70 > rows["blind"][0]
    for name in ("oracle_lexical", "gate_lexical 0.3", "scout_lexical 0.5"):
        score, dropped = rows[name]
        assert (score > 95, dropped > 50) == (True, True), rows[name]
        assert (
            max(rows[f"{control} as {name}"][0] for control in ("random", "first_k")) < score - 10
        )


def test_a_policy_on_an_adapted_model_is_compared_with_that_model(text_project):
    rows = table(text_project[0])
    for kind in ("lexical", "semantic", "gain"):
        gate, model = f"gate_{kind} 0.5", rows[f"adapt_{kind}"]
        assert (model["dropped_pct"], model["speedup"]) == ("0.0", "1.0")
        matched = [f"{system} as {gate}" for system in ("random", "first_k", f"scout_{kind}")]
        for row in (rows[name] for name in (gate, f"scout_{kind} 0.5", *matched)):
            assert row["model"] == model["name"]
            for score in ("rouge_l", "rouge_1", "bert_score"):
                difference = float(row[score]) - float(model[score])
                assert float(row[f"{score}_vs_model"]) == pytest.approx(difference, abs=1e-3)
    assert rows["oracle_lexical"]["model"] == "bass"


def test_every_transcript_bundle_gives_the_summaries_of_its_row(text_project):
    models = "bass", "adapt_gain", "bass_retrieval"
    policies = "gate_lexical", "scout_semantic", "calibrate"
    assert_bundles_give_their_rows(text_project[0], *models, *policies)


def test_a_drop_rate_is_met_on_validation(text_project):
    folder, *_ = text_project
    calibration = read_json(folder / "work/calibrate/selected.json")
    (chosen,) = [
        each
        for each in calibration["validation"]
        if (each["system"], each["threshold"])
        == (calibration["row"]["system"], calibration["row"]["threshold"])
    ]
    assert chosen["dropped_pct"] == pytest.approx(60, abs=2)


def test_shards_in_local_processes_give_the_same_calibration(text_project, tmp_path):
    folder, *_ = text_project
    copy = shutil.copytree(
        folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".dvc", "dvc.*")
    )
    shutil.rmtree(copy / "work/calibrate")
    run("rbass", "stage", "calibrate", "--processes", 2, cwd=copy)
    result = "work/calibrate/selected.json"
    assert read_json(copy / result) == read_json(folder / result)


def test_the_page_shows_strips_and_keeps_users_text_as_text(text_project, page):
    folder, *_ = text_project
    page.goto((folder / "results/report.html").as_uri())
    assert page.title() == "rbass results"
    assert page.locator("script").count() == 0
    assert page.locator("#systems tr").count() == 1 + len(table(folder))
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 2
    outputs = next(read_outputs(folder / "work/decode"))
    first = page.locator("summary").first
    expect(first).to_contain_text(HOSTILE)
    assert first.locator(".strip > b").count() == len(outputs.summaries["selected"].kept)
    assert first.locator(".strip > *").count() == outputs.blocks


def test_the_recogniser_trains_on_human_speech(shared, tmp_path):
    cli("init", tmp_path, "--corpus", shared / "speech")
    edit_params(tmp_path, conformer=TINY_CONFORMER, asr=SHORT | {"steps": 30, "validate_every": 15})
    run_stages(tmp_path, "corpus", "features", "asr")
    assert set(read_json(tmp_path / "work/asr/wer.json")) == {"val_wer", "test_wer"}
    client = local_client(tmp_path)
    (asr,) = [each for each in runs_of(client, "rbass-demo") if each.info.run_name == "asr"]
    losses = [each.value for each in client.get_metric_history(asr.info.run_id, "train_loss")]
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])
