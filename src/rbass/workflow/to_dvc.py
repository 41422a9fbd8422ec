"""Renders the graph as dvc.yaml."""

import os
from pathlib import Path
from typing import Any

from rbass.data.manifest import read_corpus
from rbass.files import to_yaml
from rbass.params import Params
from rbass.workflow.graph import build_graph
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


def pipeline(params: Params) -> dict[str, Any]:
    """The contents of dvc.yaml, less what only the corpus can tell: where its media lies."""
    graph = build_graph(params)
    stages = {name: _stage(stage, graph) for name, stage in graph.items()}
    if params.corpus.path:
        stages["corpus"]["deps"] = ["${corpus.path}"]
    tradeoff = {"template": "scatter", "x": "dropped_pct", "y": "rouge_l"}
    return {
        "stages": stages,
        "metrics": [_result("metrics.json")],
        "plots": [
            {_result("systems.csv"): tradeoff},
            _result("tradeoff.png"),
            _result("relevance.png"),
        ],
    }


def media_dependencies(params: Params, project: Path) -> list[str]:
    """What DVC must watch, besides `corpus.path`, to notice that a recording has changed."""
    if params.corpus.path is None or params.pretrained:
        return []
    project = Path(os.path.abspath(project))
    corpus = Path(os.path.abspath(project / params.corpus.path))
    media = {Path(recording.media) for recording in read_corpus(corpus, needs_media=True)}
    outside = sorted(path for path in media if not path.is_relative_to(corpus))
    if not outside:
        return []
    common = Path(os.path.commonpath(outside))
    # A folder that holds the project would change with every run.
    watched = outside if project.is_relative_to(common) else [common]
    return [portable(path, project).replace("${", r"\${") for path in watched]


def portable(path: Path, project: Path) -> str:
    """Relative where it moves with the project, else absolute."""
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()


def render(params: Params, project: Path) -> str:
    contents = pipeline(params)
    if media := media_dependencies(params, project):
        contents["stages"]["corpus"]["deps"] += media
    return to_yaml(contents)


def _stage(stage: Stage, graph: dict[str, Stage]) -> dict[str, Any]:
    entry: dict[str, Any] = {"cmd": f"rbass stage {stage.name}"}
    if stage.inputs:
        entry["deps"] = [graph[source].output.as_posix() for source in stage.inputs.values()]
    entry["params"] = list(stage.params)
    # DVC refuses metrics and plots that lie inside an output folder, so the report lists its files.
    files = [_result(name) for name in _REPORT_FILES]
    entry["outs"] = files if stage.output == RESULTS else [stage.output.as_posix()]
    return entry


def _result(name: str) -> str:
    return (RESULTS / name).as_posix()
