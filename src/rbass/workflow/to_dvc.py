"""Renders the graph as dvc.yaml."""

import os
from pathlib import Path
from typing import Any

from rbass.storage.yaml_files import to_yaml
from rbass.workflow.pipeline import CORPUS_KEY, Pipeline
from rbass.workflow.stage import CORPUS, REPORT, RESULTS, Stage

HEADER = "# Written by `rbass render` from params.yaml. Do not edit.\n"


def contents(params: Pipeline, project: Path | None = None) -> dict[str, Any]:
    """With `project`, the corpus is read for the media that DVC must watch."""
    graph = params.graph
    stages = {name: _stage(stage, graph, params) for name, stage in graph.items()}
    if project and (media := _media_dependencies(params, project)):
        stages[CORPUS]["deps"] += media
    plots = [*params.plots, *(path for path in stages[REPORT]["outs"] if path.endswith(".png"))]
    return {"stages": stages, "metrics": [(RESULTS / "metrics.json").as_posix()], "plots": plots}


def render(params: Pipeline, project: Path) -> str:
    return to_yaml(contents(params, project))


def portable(path: Path, project: Path) -> str:
    """Relative where it moves with the project, else absolute."""
    path, project = Path(os.path.abspath(path)), Path(os.path.abspath(project))
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()


def _media_dependencies(params: Pipeline, project: Path) -> list[str]:
    """What lies outside `corpus.path`."""
    if not (named := params.user_paths().get(CORPUS_KEY)):
        return []
    project = Path(os.path.abspath(project))
    corpus = Path(os.path.abspath(project / named))
    media = {Path(file) for file, read in params.media_files(corpus) if read}
    if not (outside := sorted(path for path in media if not path.is_relative_to(corpus))):
        return []
    common = Path(os.path.commonpath(outside))
    # A folder that holds the project would change with every run.
    watched = outside if project.is_relative_to(common) else [common]
    return [portable(path, project).replace("${", r"\${") for path in watched]


def _stage(stage: Stage, graph: dict[str, Stage], params: Pipeline) -> dict[str, Any]:
    entry: dict[str, Any] = {"cmd": f"rbass stage {stage.name}"}
    if stage.inputs:
        entry["deps"] = [graph[source].output.as_posix() for source in stage.inputs.values()]
    entry["params"] = list(stage.tracked)
    entry["outs"] = [path.as_posix() for path in stage.outputs]
    if not stage.inputs:
        # DVC would clear it before rbass could refuse a corpus in it. The stage replaces it.
        entry["outs"] = [{path: {"persist": True}} for path in entry["outs"]]
    if paths := [f"${{{key}}}" for key in params.user_paths(stage)]:
        entry["deps"] = entry.get("deps", []) + paths
    return entry
