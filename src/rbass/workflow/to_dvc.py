"""Renders the graph as dvc.yaml."""

import os
from pathlib import Path
from typing import Any

from rbass.data.manifest import read_corpus
from rbass.storage.files import to_yaml
from rbass.study.corpus import audio_files
from rbass.study.params import StudyParams
from rbass.workflow.graph import build_graph
from rbass.workflow.settings import AnyParams
from rbass.workflow.stage import RESULTS, Stage

HEADER = "# Written by `rbass render` from params.yaml. Do not edit.\n"
_REPORT_FILES = (
    "systems.csv",
    "labels.json",
    "metrics.json",
    "tradeoff.png",
    "relevance.png",
    "report.html",
)
_STUDY_FILES = (
    "systems.csv",
    "study.json",
    "metrics.json",
    "similarity_by_wer.png",
    "similarity_histograms.png",
    "rouge_by_genre.png",
    "rouge_by_document.png",
    "report.html",
)


def pipeline(params: AnyParams) -> dict[str, Any]:
    """The contents of dvc.yaml, less what only the corpus can tell: where its media lies."""
    graph = build_graph(params)
    stages = {name: _stage(stage, graph, params) for name, stage in graph.items()}
    plots: list[Any] = [path for path in stages["report"]["outs"] if path.endswith(".png")]
    if not isinstance(params, StudyParams):
        tradeoff = {"template": "scatter", "x": "dropped_pct", "y": "rouge_l"}
        plots.insert(0, {_result("systems.csv"): tradeoff})
    return {"stages": stages, "metrics": [_result("metrics.json")], "plots": plots}


def media_dependencies(params: AnyParams, project: Path) -> list[str]:
    """What DVC must watch, besides `corpus.path`, to notice that a recording has changed."""
    if params.corpus.path is None:
        return []
    project = Path(os.path.abspath(project))
    corpus = Path(os.path.abspath(project / params.corpus.path))
    outside = sorted(path for path in _media(params, corpus) if not path.is_relative_to(corpus))
    if not outside:
        return []
    common = Path(os.path.commonpath(outside))
    # A folder that holds the project would change with every run.
    watched = outside if project.is_relative_to(common) else [common]
    return [portable(path, project).replace("${", r"\${") for path in watched]


def _media(params: AnyParams, corpus: Path) -> set[Path]:
    if isinstance(params, StudyParams):
        return set(map(Path, audio_files(corpus)))
    listens = params.features is not None
    # Without a transcript, a text recipe reads the audio too.
    heard = (each for each in read_corpus(corpus, listens) if listens or not each.text)
    return {Path(file) for each in heard for file in each.files}


def portable(path: Path, project: Path) -> str:
    """Relative where it moves with the project, else absolute."""
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()


def render(params: AnyParams, project: Path) -> str:
    contents = pipeline(params)
    if media := media_dependencies(params, project):
        contents["stages"]["corpus"]["deps"] += media
    return to_yaml(contents)


def _stage(stage: Stage, graph: dict[str, Stage], params: AnyParams) -> dict[str, Any]:
    entry: dict[str, Any] = {"cmd": f"rbass stage {stage.name}"}
    if stage.inputs:
        entry["deps"] = [graph[source].output.as_posix() for source in stage.inputs.values()]
    entry["params"] = list(stage.tracked)
    entry["outs"] = _outs(stage, params)
    if not stage.inputs:
        # DVC would clear it before rbass could refuse a corpus in it. The stage replaces it.
        entry["outs"] = [{path: {"persist": True}} for path in entry["outs"]]
    if paths := [f"${{{key}}}" for key in stage.path_keys(params)]:
        entry["deps"] = entry.get("deps", []) + paths
    return entry


def outputs(params: AnyParams) -> list[Path]:
    """Every file and folder that a stage replaces."""
    return [Path(path) for stage in build_graph(params).values() for path in _outs(stage, params)]


def _outs(stage: Stage, params: AnyParams) -> list[str]:
    # DVC refuses metrics and plots that lie inside an output folder, so the report lists its files.
    files = list(map(_result, _STUDY_FILES if isinstance(params, StudyParams) else _REPORT_FILES))
    return files if stage.output == RESULTS else [stage.output.as_posix()]


def _result(name: str) -> str:
    return (RESULTS / name).as_posix()
