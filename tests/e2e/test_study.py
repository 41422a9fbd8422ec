"""The study from end to end, with DVC and as pods run it."""

import shutil
from pathlib import Path
from random import Random

import jiwer
import pytest
from support.helpers import MINILM, cli, edit_params, make_job, run, write_manifest
from support.models import tiny_backbone
from support.projects import local_client, run_stages, runs_of, table
from support.servers import tool
from support.studies import TRAINING, WORDS, learnable_text, tiny_encoder

from rbass.bass.bundle import Bundle
from rbass.cluster.pinning import pin_corpus
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.experiments.projects import load_pipeline, pipeline_of_pod, start
from rbass.experiments.study.finding import finding
from rbass.experiments.study.params import RecognitionParams, RougeParams, StudyCorpusParams
from rbass.experiments.study.records import (
    SCENARIOS,
    SOURCES,
    SUMMARIES,
    StudyText,
    Summaries,
    read_records,
    write_records,
)
from rbass.experiments.study.stages import corpus, rouge
from rbass.metrics.spoken import spoken_words
from rbass.params import BlockParams
from rbass.storage.files import read_json
from rbass.workflow.object_store import fetch_output
from rbass.workflow.pod import Order, run_step
from rbass.workflow.runner import Launch

HUNGARIAN = (
    "A kutya a kertben van. A macska a házban volt. A kutya és a macska barátok, ugye? "
    "A város szép. A folyó mellett 2 ház van. Holnap esni fog."
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A Hungarian text, voiced and recognised, after every stage."""
    data, folder = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("study")
    (data / "train.txt").write_text(learnable_text(500), encoding="utf-8")
    (data / "test.txt").write_text(HUNGARIAN, encoding="utf-8")
    cli("init", folder, "--recipe", "study", "--corpus", data, "--language", "hu")
    edit_params(
        folder,
        recognition={"model": "openai/whisper-tiny", "voice": "hu"},
        punctuator=TRAINING | {"encoder": tiny_encoder(tmp_path_factory.mktemp("encoder"))},
        similarity={"encoder": MINILM},
    )
    assert run_stages(folder).count(": done in") == 9
    return folder


def test_a_voiced_hungarian_text_goes_through_every_stage(study):
    found = read_json(study / "results/study.json")
    assert (found["asr"], found["references"], found["sentences"]) == (["synthesised"], "MT-MP", 6)
    (source,) = read_records(study / "work/corpus" / SOURCES, StudyText)
    said, heard = (" ".join(words) for words in spoken_words("hu", HUNGARIAN, source.asr.text))
    assert found["wer"] == pytest.approx(100 * jiwer.wer(said, heard), abs=1e-3)
    assert jiwer.cer(said, heard) < 0.5
    assert found["punctuation_f1"]["mt"] > 30
    assert all(0 < found["similarity"][name] < 1 for name in ("bow", "wms"))
    assert list(found["rouge"]) == list(SCENARIOS)
    assert found["rouge"]["MT-MP"]["rouge_su4"] == {"recall": 100, "precision": 100, "f": 100}
    page = (study / "results/report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 4
    assert all(
        said in page for said in ("too few documents", "synthesised speech", "own MT-MP summary")
    )


def test_mlflow_has_the_stages_the_rows_and_the_punctuator(study):
    client = local_client(study)
    runs = {each.info.run_name: each for each in runs_of(client, "rbass-study")}
    assert {each.info.status for each in runs.values()} == {"FINISHED"}
    assert runs["punctuator"].data.metrics["val_f1_all"] > 90
    expected = float(table(study)["textrank AT-AP"]["rouge_1_recall"])
    assert runs["textrank AT-AP"].data.metrics["rouge_1_recall"] == expected
    assert client.get_registered_model("rbass-study-punctuator").latest_versions


def test_argo_accepts_the_graph(study):
    run(tool("argo"), "lint", "--offline", study / "pipelines/argo.yaml")


def test_pods_fetch_the_users_files_and_score_against_references(
    study, s3_settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    texts = [learnable_text(30, seed) for seed in range(3)]
    records = [
        {"id": f"<b>${n}", "genre": f"g{n % 2}", "text": text, "asr": text.replace("alma", "ház")}
        | {"summaries": [text[:60], text[-60:]]}
        for n, text in enumerate(texts)
    ]
    (given := tmp_path / "given").mkdir()
    shutil.copytree(study / "work/punctuator/bundle", given / "marks")
    Bundle(tiny_backbone("bart", words=WORDS), BlockParams()).save(given / "bart")
    (given / "v.txt").write_text("".join(f"{w} {n} 1 {n % 3}\n" for n, w in enumerate(WORDS)))
    start(tmp_path, "study", write_manifest(given / "m.jsonl", records), "hu", given / "marks")
    similarity = {"vectors": "given/v.txt", "encoder": MINILM}
    edit_params(tmp_path, similarity=similarity, summaries={"bundles": {"bart": "given/bart"}})
    cli("render")
    run("dvc", "remote", "add", "--default", "store", "s3://rbass/study-data")
    run("dvc", "remote", "modify", "store", "endpointurl", s3_settings["AWS_ENDPOINT_URL_S3"])
    run("dvc", "add", *given.iterdir())
    run("dvc", "push", *given.glob("*.dvc"))
    assert "given/bart" in run("dvc", "status", "summaries").stdout
    plan = make_plan([pin_corpus(load_pipeline(Path("params.yaml")))])
    shutil.rmtree(given)
    (tmp_path / ".rbass").mkdir()

    uris = {}
    for step in plan.steps:
        inputs = [f"{name}={uris[source]}" for name, source in step.inputs.items()]
        order = Order("s3://rbass/study", "run", step.name, inputs, step.shard)
        params = pipeline_of_pod(plan.parameters["params"])
        uris[step.name] = run_step(params, step.stage.name, order, Launch(0))
    results = fetch_output(uris["report"], tmp_path / "fetched")
    found = read_json(results / "study.json")
    words = " ".join(texts).split()
    assert found["wer"] == pytest.approx(100 * words.count("alma") / len(words), abs=1e-3)
    assert (found["references"], found["punctuation_f1"]) == ("human", {"mt": 100, "at": 100})
    assert found["rouge"]["MT-AP"] == found["rouge"]["MT-MP"] != found["rouge"]["AT-MP"]
    assert list(found["systems"]["bart"]["by_genre"]) == ["g0", "g1"]
    for name in ("textrank_equal_length", "bart_equal_length"):
        assert len({row["words"] for row in found["systems"][name]["overall"].values()}) == 1
    assert "<b>" not in (results / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("kept", "verdict"),
    [
        ({"AT-MP": (9, 10), "MT-AP": (4, 6)}, "Punctuation errors cost more"),
        ({"AT-MP": (4, 6), "MT-AP": (9, 10)}, "Recognition errors cost more"),
        ({"AT-MP": (2, 10), "MT-AP": (2, 10)}, "Neither"),
        ({"MT-AP": (6, 6)}, "Punctuation errors cost 44.4 (95%: 44.4 to 44.4) points"),
    ],
)
def test_the_finding_follows_the_paired_interval(tmp_path, kept, verdict):
    random = Random(0)

    def document(number):
        versions = {name: WORDS[: random.randint(*span)] for name, span in kept.items()}
        systems = {"textrank_equal_length": {"MT-MP": WORDS, **versions}}
        return Summaries(id=str(number), genre="", references=[], systems=systems)

    write_records(tmp_path / SUMMARIES, map(document, range(10)))
    rouge.run(job := make_job(tmp_path), tmp_path, RougeParams(), "hu", 0)
    assert finding(read_json(job.out / "rouge.json")["systems"]).startswith(verdict)


def test_a_corpus_with_asr_for_only_some_records_is_refused(tmp_path):
    path = write_manifest(
        tmp_path / "m.jsonl", [{"text": "a", "asr": ""}, {"id": "b", "text": "b"}]
    )
    with pytest.raises(InputError, match="'b' has no `asr` or `audio`"):
        corpus.run(
            make_job(tmp_path), StudyCorpusParams(path=str(path)), None, RecognitionParams(), "en"
        )
