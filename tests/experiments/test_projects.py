"""Parameters, recipes, `rbass init` and `rbass render`."""

import sys
from contextlib import chdir
from importlib.resources import files

import pytest
from dvc.repo import Repo
from pydantic import BaseModel
from support.corpora import archive, matrix, noise, write
from support.helpers import ROOT, cli, edit_params, write_manifest

import rbass.params
from rbass.errors import InputError
from rbass.experiments.projects import load_pipeline, parse_pipeline, start
from rbass.experiments.ranking.pipeline import RankingPipeline
from rbass.experiments.recipes import read_recipe, recipe_names
from rbass.experiments.study.params import StudyParams
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.recipe import fitted
from rbass.storage.yaml_files import read_yaml

RECIPES = files("rbass.experiments") / "recipes"
DEMO = (RECIPES / "demo.yaml").read_text()


def load(folder, text):
    (folder / "params.yaml").write_bytes(text.encode())
    return load_pipeline(folder / "params.yaml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  beam:", "  beams:", "search.beams: unknown parameter"),
        ("beam: 4", "beam: four", "search.beam: Input should be a valid integer"),
        ("beam: 4", "beam: true", "search.beam"),
        ("beam: 4", "beam: 0", "search.beam"),
        ("beam: 4", "beam: 4\n  beam: 8", r"params.yaml:\d+: found duplicate key"),
        ("threshold: 0.4", "threshold: 0,4", "labels.semantic.threshold"),
        ("width: 96", "width: 97", "conformer: width must be"),
        ("seed: 0", "", "seed: missing"),
        ("seed: 0", "seed: 0\npretrained: {}", "either"),
        ("  beam", "\tbeam", r"params.yaml:\d+"),
        ("bert_model: roberta-large", "bert_model: mine\n  bert_layer: 0", "evaluate.bert_layer"),
    ],
)
def test_bad_parameters_are_refused_by_name(tmp_path, old, new, message):
    assert old in DEMO
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path, DEMO.replace(old, new))
    assert "\n" not in str(caught.value)


def test_params_read_the_same_from_windows_and_with_exponents(tmp_path):
    saved = "\ufeff" + DEMO.replace("\n", "\r\n").replace("3.0e-3", "3e-3")
    assert load(tmp_path, saved) == load(tmp_path, DEMO)


@pytest.mark.parametrize("text", ["a: 2020-13-45", "a: !!bool x", 'a: "\\U99999999"', "[" * 2000])
def test_yaml_that_cannot_be_built_is_refused_by_name(tmp_path, text):
    with pytest.raises(InputError, match=r"params\.yaml"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("kind", "pages"),
    [(Params, "parameters"), (StudyParams, "parameters study"), (RankingPipeline, "parameters")],
)
def test_every_parameter_is_documented(kind, pages):
    page = "".join((ROOT / f"docs/{n}.md").read_text() for n in pages.split())
    sections = [*vars(sys.modules[kind.__module__]).values(), *vars(rbass.params).values()]
    models = [each for each in sections if isinstance(each, type) and issubclass(each, BaseModel)]
    assert [name for each in models for name in each.model_fields if f"`{name}`" not in page] == []


@pytest.mark.parametrize("recipe", recipe_names())
def test_a_recipe_holds_every_key_that_dvc_tracks(recipe):
    path = RECIPES / f"{recipe}.yaml"
    graph = load_pipeline(path).graph
    assert ("asr" in graph) == (recipe in ("demo", "how2"))
    assert ("features" in graph) == (recipe in ("demo", "how2", "whisper"))
    for key in {key for stage in graph.values() for key in stage.tracked}:
        section, _, name = key.partition(".")
        assert not name or name in read_yaml(path)[section]


@pytest.mark.parametrize(("recipe", "tokens"), [("whisper", 446), ("demo", 1000)])
@pytest.mark.parametrize("recordings", [4, 48])
def test_a_real_corpus_gets_settings_for_real_recordings(tmp_path, recipe, tokens, recordings):
    splits = ["train"] * recordings + ["val", "test"]
    for number in range(len(splits)):
        (tmp_path / f"{number}.wav").write_text(str(number))
    records = [{"audio": f"{n}.wav", "text": "a", "split": each} for n, each in enumerate(splits)]
    settings = fitted(read_recipe(recipe), write_manifest(tmp_path / "m.jsonl", records))
    settings["corpus"]["path"] = "m.jsonl"
    params = parse_pipeline(settings, "test")
    assert (params.blocks.seconds, params.search.max_tokens) == (10, tokens)
    assert (params.corpus.train, params.labels.semantic.drop_share) == (None, 0.6)
    assert params.bass.steps * params.bass.batch_size == 40 * recordings
    assert params.bass.batch_size <= recordings
    assert "calibrate" in params.graph


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"queries": None}, "need a `queries` section"),
        ({"retrieval": {}}, "without `retrieval`"),
        ({"scout": {"labels": ["gain"]}}, "no section 'gain'"),
        ({"scout": {"labels": ["lexical"]}}, "no scout is trained on span"),
    ],
)
def test_queries_need_the_sections_that_go_with_them(changes, message):
    with pytest.raises(InputError, match=message):
        parse_pipeline(read_yaml(RECIPES / "qmsum.yaml") | changes, "p")


def test_a_study_needs_its_training_sections_only_to_train():
    study = read_yaml(RECIPES / "study.yaml")
    del study["punctuator"]
    with pytest.raises(InputError, match=r"^p: punctuator: missing; [^;]*punctuation.bundle[^;]*$"):
        parse_pipeline(study, "p")
    del study["text"]
    study["punctuation"]["bundle"] = "trained"
    assert {"punctuate", "punctuator"} & set(parse_pipeline(study, "p").graph) == {"punctuate"}


@pytest.mark.parametrize(("recipe", "stray"), [("study", "bass"), ("demo", "punctuator")])
def test_a_missing_or_stray_section_is_one_error(recipe, stray):
    settings = read_yaml(RECIPES / f"{recipe}.yaml")
    with pytest.raises(InputError, match=f"^p: {stray}: unknown parameter$"):
        parse_pipeline(settings | {stray: {}}, "p")
    del settings["rouge" if recipe == "study" else "bass"]
    with pytest.raises(InputError, match=r"^p: \w+: missing$"):
        parse_pipeline(settings, "p")


def test_calibration_runs_each_scout_on_the_model_that_it_was_trained_beside(tmp_path):
    calibrate = load(tmp_path, DEMO + "adapt: {}").graph["calibrate"]
    systems = {"adapt_lexical": "scout_lexical", "adapt_semantic": "scout_semantic"}
    assert {each.model: each.name for each in calibrate.constants["systems"]} == systems
    assert set(systems) < set(calibrate.inputs)


def test_a_bad_parameter_stops_any_stage_before_it_starts(tmp_path):
    (tmp_path / "params.yaml").write_text(DEMO.replace("  beam:", "  beams:"))
    done = cli("stage", "corpus", cwd=tmp_path, check=False)
    assert (done.returncode, done.stderr) == (
        1,
        "rbass: params.yaml: search.beams: unknown parameter\n",
    )
    assert [path.name for path in tmp_path.iterdir()] == ["params.yaml"]


@pytest.mark.parametrize(
    ("recipe", "corpus", "message"),
    [
        ("nope", None, "choose from demo, how2, .*study"),
        ("how2-text", None, "needs --corpus"),
        ("study", None, "needs --corpus"),
        ("study", "absent", "no such file"),
        ("how2-text", "absent", "no such file"),
        ("how2", "m.jsonl", "no `audio` or `features`"),
        ("how2-text", ".", "inside the corpus"),
    ],
)
def test_a_refused_init_leaves_nothing(tmp_path, recipe, corpus, message):
    write_manifest(tmp_path / "m.jsonl", [{"text": "a"}])
    with pytest.raises(InputError, match=message):
        start(tmp_path / "new", recipe, corpus and tmp_path / corpus)
    assert not (tmp_path / "new").exists()


def test_init_never_overwrites(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        start(tmp_path, "demo", None)
    assert (tmp_path / "params.yaml").read_text() == "mine"


def test_a_stale_pipeline_is_refused_until_it_is_rendered(tmp_path):
    cli("init", tmp_path)
    with Repo(tmp_path) as repo:
        assert repo.config["core"]["analytics"] is repo.config["core"]["check_update"] is False
    edit_params(tmp_path, adapt={"steps": 5})
    for command in (("render", "--check"), ("stage", "bass")):
        assert "run `rbass render`" in cli(*command, cwd=tmp_path, check=False).stderr
    cli("render", cwd=tmp_path)
    cli("render", "--check", cwd=tmp_path)
    assert (
        "work/adapt_lexical" in read_yaml(tmp_path / "dvc.yaml")["stages"]["gate_lexical"]["deps"]
    )


def test_dvc_notices_audio_that_changes_beside_a_manifest(tmp_path):
    splits = ("train", "val", "test")
    (tmp_path / "clips").mkdir()
    for split in splits:
        noise(tmp_path / "clips" / f"{split}.wav")
    records = [{"audio": f"clips/{split}.wav", "text": "a", "split": split} for split in splits]
    folder = tmp_path / "my project"
    cli("init", folder, "--corpus", write_manifest(tmp_path / "m #1.jsonl", records))
    cli("stage", "corpus", cwd=folder)
    before = (folder / "work/corpus/sha256").read_text()
    with chdir(folder), Repo() as repo:
        repo.commit("corpus", force=True)
        assert not repo.status("corpus")
        noise(tmp_path / "clips/val.wav", seed=1)
        assert repo.status("corpus")
    cli("stage", "corpus", cwd=folder)
    assert (folder / "work/corpus/sha256").read_text() != before


def test_dvc_watches_the_archives_that_a_kaldi_directory_names(tmp_path):
    archive(tmp_path / "fbank/a.scp", {key: matrix(30) for key in "abc"})
    script = (tmp_path / "fbank/a.scp").read_text().replace(" ", " fbank/")
    write(tmp_path / "data/all", {"text": "a one\nb two\nc three", "feats.scp": script})
    cli("init", tmp_path / "exp", "--recipe", "how2", "--corpus", tmp_path / "data")
    watched = read_yaml(tmp_path / "exp/dvc.yaml")["stages"]["corpus"]["deps"]
    assert watched == ["${corpus.path}", str(tmp_path / "fbank/a.ark")]


def test_a_recogniser_that_may_need_torch_gets_the_image_that_has_it(tmp_path):
    for model, extra in ("openai/whisper-base", "pipeline"), ("mine/whisper-hu", "train"):
        params = load(tmp_path, DEMO.replace("corpus:\n", f"corpus:\n  recogniser: {model}\n"))
        assert params.stage("corpus").extra == extra


def test_a_stage_that_neither_trains_nor_fans_out_refuses_several_processes(tmp_path):
    load(tmp_path, DEMO)
    done = cli("stage", "blocks", "--processes", 2, cwd=tmp_path, check=False)
    assert done.stderr == "rbass: blocks: cannot run in several processes\n"
